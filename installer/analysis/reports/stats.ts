import { PRICES_DATE } from '../../../hooks/billing/prices.ts';
import { LEVERS } from '../../../hooks/levers/index.ts';
import { describePause } from '../../../hooks/levers/pauses.ts';
import { grouped } from '../../cli/terminal.ts';
import { dollars, percent, shareOf } from '../figures.ts';
import { clientNamed } from '../spend/client.ts';
import { type Grouping, isPeriod, UNDATED } from '../spend/groups.ts';
import { COST_NAMES, groupsOf, type Report, type Row } from '../stats/report.ts';
import { counted, periodOf, QUOTA_NOTE, rowName, spendNotes } from './describe.ts';
import { largestBar, type Screen, type Showing, type Table } from './screen.ts';

const ROWS = 7;
const ASKED_ROWS = 31;
/** A bar is full at no less than this share of the spend, and no less than this many dollars. */
const LEAST_SCALE = { share: 0.05, dollars: 0.25 };

function timesUsed({ calls, carries, deferred, byDay }: Report): Record<string, string> {
  const rereads = byDay.reduce((sum, day) => sum + day.rereads, 0);
  return {
    output: counted(calls, 'call'),
    carry: `${grouped(carries.count)} ${carries.count === 1 ? 'carry' : 'carries'}`,
    prefix: counted(deferred.requests, 'request'),
    reread: counted(rereads, 'time'),
  };
}

function leversTable(report: Report): Table {
  const times = timesUsed(report);
  const used = report.byLever.filter(({ netTokensSaved, dollarsSaved }) => netTokensSaved !== 0 || dollarsSaved !== 0);
  const rows = used.map(({ lever, netTokensSaved, dollarsSaved }) => ({
    cells: [
      LEVERS.find(({ id }) => id === lever)?.title ?? lever,
      times[lever] ?? '',
      grouped(netTokensSaved),
      dollars(dollarsSaved),
    ],
    bar: dollarsSaved,
  }));
  const net = { cells: ['net', '', grouped(report.netTokensSaved), dollars(report.estimate.dollars)] };
  return { head: ['By lever', 'used', 'tokens saved', 'saved'], rows: rows.length > 0 ? [...rows, net] : [] };
}

/** Keeps the largest gains and losses, and always the last row if that is a loss. */
function largest<T extends Row>(rows: readonly T[], limit: number): T[] {
  const bySize = [...rows].sort((a, b) => Math.abs(b.netTokensSaved) - Math.abs(a.netTokensSaved));
  const kept = new Set(bySize.slice(0, limit));
  return rows.filter((row, at) => kept.has(row) || (at === rows.length - 1 && row.netTokensSaved < 0));
}

function leftOut(shown: readonly Row[], all: readonly Row[]): string | undefined {
  return shown.length < all.length ? `--verbose shows the other ${grouped(all.length - shown.length)}.` : undefined;
}

function groupTable(report: Report, grouping: Grouping, limit: number, showing: Showing): Table {
  const all = groupsOf(report)[grouping];
  const rows = isPeriod(grouping) ? all.slice(-limit) : largest(all, limit);
  return {
    head: [`By ${grouping}`, 'spent', 'tokens saved', 'saved'],
    rows: rows.map(({ name, dollarsSpent, netTokensSaved, dollarsSaved }) => ({
      cells: [
        rowName(name, grouping, all, showing),
        dollarsSpent === null ? '' : dollars(dollarsSpent),
        grouped(netTokensSaved),
        dollars(dollarsSaved),
      ],
      bar: dollarsSaved,
    })),
    note: leftOut(rows, all),
  };
}

function commandsTable({ byCommand }: Report, limit: number): Table {
  const all = byCommand.filter(({ calls }) => calls > 0);
  const rows = largest(all, limit);
  return {
    head: ['By command', 'shrunk', 'read back', 'tokens saved'],
    rows: rows.map((row) => ({ cells: [row.name, ...[row.calls, row.rereads, row.netTokensSaved].map(grouped)] })),
    note: leftOut(rows, all),
  };
}

function detailsTable({ tokensSpent, carries, deferred }: Report): Table {
  const rows: [name: string, tokens: number][] = [
    ['not sent after carries', carries.tokensNotSent],
    ['cache rewrites after carries', -carries.tokensRewritten],
    ['look-ups after carries', -carries.lookUpTokens],
    ['fetched again after carries', -carries.refetchTokens],
    ['not sent of deferred tools', deferred.tokensNotSent],
    ['loading deferred tools', -deferred.loadTokens],
    ...Object.entries(COST_NAMES).map(([cost, name]): [string, number] => [
      name,
      -tokensSpent[cost as keyof typeof COST_NAMES],
    ]),
  ];
  const used = rows.filter(([, tokens]) => tokens !== 0);
  return {
    head: ['In detail', 'tokens saved'],
    rows: used.map(([name, tokens]) => ({ cells: [name, grouped(tokens)] })),
  };
}

function openingOf({ byDay, spend }: Report, { hasOwnPrices }: Showing): string[] {
  const days = byDay.map(({ name }) => name).filter((name) => name !== UNDATED);
  const period = periodOf({ from: days[0] ?? null, to: days.at(-1) ?? null });
  if (byDay.length === 0) return [];
  if (spend.conversations === 0)
    return [`${period} tersel was in use. No transcript was found to tell what you spent.`];
  const prices = hasOwnPrices ? 'your own prices' : 'list prices';
  const conversations = counted(spend.conversations, 'conversation');
  return [`${period} you spent ${dollars(spend.dollars)} at ${prices}, in ${conversations} with tersel.`];
}

function verdictOf({ byDay, spend, ofSpend, estimate }: Report): string {
  if (byDay.length === 0) return 'Nothing is counted yet.';
  const saved = spend.conversations > 0 ? ofSpend.dollarsSaved : estimate.dollars;
  const amount = `${saved < 0 ? 'has saved nothing so far, and added' : 'saved'} about ${dollars(Math.abs(saved))}`;
  // What tersel added is an estimate, which can exceed the spend of a short conversation.
  if (spend.conversations === 0 || spend.dollars + saved <= 0) return `tersel ${amount}.`;
  const share = percent(shareOf(Math.abs(saved), spend.dollars + saved));
  return `tersel ${amount}: ${share} of the ${dollars(spend.dollars + saved)} that they would have cost.`;
}

function methodNotes({ estimate }: Report): string[] {
  const { input, cacheWrite, cacheRead } = estimate.prices;
  return [
    `The prices are each model's list prices of ${PRICES_DATE}, under any that you have set.`,
    `Where the model is not known, a million tokens cost $${input}, times ${cacheWrite} to write the cache and ${cacheRead} to read it.`,
    'Tokens are estimated, against what the client would have sent. Shorter replies are not measured.',
    'Carries and deferred tools count their tokens for every request, so compare the levers in dollars.',
  ];
}

function notesOf(report: Report, { program, isVerbose }: Showing): string[] {
  const { byDay, spend, ofSpend, estimate, carries, damagedLines } = report;
  if (byDay.length === 0) return [`To see what tersel would save in your past conversations: ${program} replay`];
  const unmatched = estimate.dollars - ofSpend.dollarsSaved;
  const unknown = carries.unknownModels.filter((model) => !spend.unknownModels.some(({ name }) => name === model));
  const notes = [
    spend.conversations > 0 &&
      Math.abs(unmatched) >= 0.0001 &&
      `The tables also hold ${dollars(unmatched)} of savings from conversations whose spend is not counted.`,
    QUOTA_NOTE,
    ...spendNotes(spend, isVerbose),
    unknown.length > 0 && `These models are unknown, and got the flat prices: ${unknown.join(', ')}.`,
    damagedLines > 0 && `${counted(damagedLines, 'line')} of the ledger could not be read.`,
    `The savings are estimates.${isVerbose ? '' : ' --verbose gives the method.'}`,
    ...(isVerbose ? methodNotes(report) : []),
  ];
  return notes.filter((note) => note !== false);
}

function pauseNotes({ paused }: Report, { program }: Showing): string[] {
  return paused.flatMap((pause) =>
    describePause({ ...pause, title: `${pause.title} in ${clientNamed(pause.client).name}` }, program),
  );
}

export function statsScreen(report: Report, showing: Showing): Screen {
  const { groupings, isVerbose } = showing;
  const usualRows = groupings.length > 0 ? ASKED_ROWS : ROWS;
  const limit = isVerbose ? Number.POSITIVE_INFINITY : usualRows;
  // A table of one row would only repeat the total.
  const usual = (['day', 'client', 'project'] as const).filter((grouping) => groupsOf(report)[grouping].length > 1);
  const tables = [
    leversTable(report),
    ...(isVerbose ? [detailsTable(report)] : []),
    ...(groupings.length > 0 ? groupings : usual).map((grouping) => groupTable(report, grouping, limit, showing)),
    ...(groupings.length > 0 ? [] : [commandsTable(report, limit)]),
  ];
  return {
    title: 'What tersel saved',
    opening: openingOf(report, showing),
    verdict: verdictOf(report),
    tables,
    steps: [],
    notes: [...pauseNotes(report, showing), ...notesOf(report, showing)],
    scale: Math.max(largestBar(tables), LEAST_SCALE.share * report.spend.dollars, LEAST_SCALE.dollars),
  };
}
