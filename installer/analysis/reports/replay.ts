import { printable } from '../../../statusline/text.ts';
import { grouped } from '../../cli/terminal.ts';
import type { Answer } from '../advice/answer.ts';
import { CACHE_MISSES, type Cause, type ClientSaving, SUBAGENTS } from '../advice/estimate.ts';
import { listed } from '../advice/next-steps.ts';
import { CAUSES, OLD_THINKING } from '../advice/spending.ts';
import { dollars, percent, shareOf, sumOf } from '../figures.ts';
import { TRIAL_TITLES } from '../simulation/replay.ts';
import { type Grouping, isPeriod } from '../spend/groups.ts';
import type { Spend } from '../spend/spend.ts';
import { counted, periodOf, QUOTA_NOTE, rowName, savingsTable, simulationNote, spendNotes } from './describe.ts';
import { largestBar, type Screen, type Showing, type Table } from './screen.ts';

/** With these limits the screen has at most 38 lines, which leaves two for warnings. */
const LARGEST_CAUSES = 5;
const CLIENT_ROWS = 4;
const GROUP_ROWS = 20;
/** These are shown however small they are, since users look for them. */
const ALWAYS_SHOWN = [OLD_THINKING, CACHE_MISSES, SUBAGENTS];
/** A saving below this share is called little. */
const LITTLE = 0.02;

function verdictOf({ defaultInstall: { dollarsSaved, saved } }: Answer): string {
  const amount = `about ${dollars(Math.abs(dollarsSaved))} (${percent(Math.abs(saved))})`;
  if (dollarsSaved === 0) return 'The default install would have saved nothing.';
  if (dollarsSaved < 0) return `The default install would have saved nothing, and added ${amount}.`;
  return `The default install would have saved ${saved < LITTLE ? 'little: ' : ''}${amount}.`;
}

function causesTable({ spending, spend, conversations }: Answer, isVerbose: boolean): Table {
  const usual = spending.filter(({ name }) => !ALWAYS_SHOWN.includes(name));
  const small = isVerbose ? [] : usual.slice(LARGEST_CAUSES);
  // Where nothing could be simulated, an absent row is not known to be zero.
  const absent = conversations > 0 ? ALWAYS_SHOWN.filter((name) => !spending.some((cause) => cause.name === name)) : [];
  const rows: Omit<Cause, 'share'>[] = [
    ...spending.filter((cause) => !small.includes(cause)),
    ...absent.map((name) => ({ name, dollars: 0 })),
    ...(small.length > 0 ? [{ name: 'everything else', dollars: sumOf(small, (cause) => cause.dollars) }] : []),
  ];
  return {
    head: ['Where the money went', 'spent', 'share'],
    rows: rows.map((row) => ({
      cells: [row.name, dollars(row.dollars), percent(shareOf(row.dollars, spend.dollars))],
      bar: row.dollars,
      cause: row.dollars > 0 ? CAUSES[row.name] : undefined,
    })),
  };
}

function clientsTable(all: readonly ClientSaving[], isVerbose: boolean): Table {
  const rest = isVerbose || all.length <= CLIENT_ROWS ? [] : all.slice(CLIENT_ROWS - 1);
  const others = {
    name: counted(rest.length, 'other'),
    conversations: sumOf(rest, (one) => one.conversations),
    dollars: sumOf(rest, (one) => one.dollars),
    dollarsSaved: sumOf(rest, (one) => one.dollarsSaved),
    median: null,
  };
  const rows = [...all.filter((one) => !rest.includes(one)), ...(rest.length > 0 ? [others] : [])];
  const hasMedians = all.some(({ median }) => median !== null);
  return {
    head: ['By client', 'conversations', 'spent', 'would save', 'share', ...(hasMedians ? ['median'] : [])],
    rows: rows.map((row) => ({
      cells: [
        row.name,
        grouped(row.conversations),
        dollars(row.dollars),
        dollars(row.dollarsSaved),
        percent(shareOf(row.dollarsSaved, row.dollars)),
        ...(hasMedians ? [row.median === null ? '' : percent(row.median)] : []),
      ],
    })),
  };
}

function groupTable({ by }: Spend, grouping: Grouping, showing: Showing): Table {
  const all = by[grouping];
  const rows = showing.isVerbose || isPeriod(grouping) ? all : all.slice(0, GROUP_ROWS);
  return {
    head: [`By ${grouping}`, 'input', 'cache writes', 'cache reads', 'output', 'spent'],
    rows: rows.map(({ name, tokens, dollars: spent }) => {
      const counts = [tokens.input, tokens.cacheWrite5m + tokens.cacheWrite1h, tokens.cacheRead, tokens.output];
      return { cells: [rowName(name, grouping, all, showing), ...counts.map(grouped), dollars(spent)], bar: spent };
    }),
    note: rows.length < all.length ? `--verbose shows the other ${grouped(all.length - rows.length)}.` : undefined,
  };
}

function methodTables({ levers, byClient }: Answer): Table[] {
  return [
    savingsTable(
      'Lever, in the simulated conversations',
      Object.entries(levers).map(([lever, saving]) => [TRIAL_TITLES[lever] ?? lever, saving]),
    ),
    savingsTable(
      'The defaults, in the same conversations',
      byClient.map((group) => [`${group.name} (${group.conversations})`, group.levers.defaults]),
    ),
  ];
}

function methodNotes({ byClient, levers, prices, sampled }: Answer): string[] {
  const unsupported = byClient.filter(({ supported }) => !supported).map(({ name }) => printable(name));
  const { outputsShrunk, carries } = levers.all;
  return [
    'The spend is the usage that the transcripts record. A request that a fork copied counts once.',
    'The last two tables give shares of what was simulated, which lacks advisors, rewound turns and some subagents.',
    'Cache misses and subagents are counted. The other rows are estimated from the simulated conversations.',
    ...(sampled
      ? ['Carries are forecast for every conversation, and the sample corrects that. --limit takes the newest instead.']
      : []),
    `With your settings, outputs shrunk: ${grouped(outputsShrunk)}. Carries: ${grouped(carries)}.`,
    'Each conversation gets only the levers that its client allows. A subagent counts if it has a transcript.',
    ...(unsupported.length > 0 ? [`tersel does not support ${listed(unsupported)}, so nothing changes there.`] : []),
    'The rules count only as a cost: what shorter replies save is not measured.',
    ...simulationNote(prices),
  ];
}

function rangeNote({ defaultInstall: { range } }: Answer): string[] {
  const [low, high] = range.map(percent);
  return low === high
    ? []
    : [`The saving is ${low} if the agent re-reads twice as much as usual, and ${high} if nothing.`];
}

function notesOf(answer: Answer, { program, isVerbose }: Showing): string[] {
  const { spend, sampled, conversations, installedIn, nextSteps } = answer;
  const sample = conversations > 0 ? ` on a sample of ${counted(conversations, 'conversation')}` : ' from token counts';
  const basis = sampled ? sample : '';
  return [
    ...(nextSteps.length === 0
      ? [`No change is worth making. To see what each request pays for: ${program} context`]
      : []),
    ...(installedIn.length > 0
      ? [`tersel is installed. For what it has saved, which is not counted here: ${program} stats`]
      : []),
    ...rangeNote(answer),
    ...answer.policies,
    ...spendNotes(spend, isVerbose),
    `The savings are simulated${basis}.${isVerbose ? '' : ' --verbose gives the method.'}`,
    ...(isVerbose ? methodNotes(answer) : []),
  ];
}

export function replayScreen(answer: Answer, showing: Showing): Screen {
  const { spend, defaultInstall, nextSteps, prices } = answer;
  const { groupings, isVerbose } = showing;
  const { byClient } = defaultInstall;
  const tables = [
    causesTable(answer, isVerbose),
    clientsTable(byClient, isVerbose),
    ...groupings.map((grouping) => groupTable(spend, grouping, showing)),
    ...(isVerbose ? methodTables(answer) : []),
  ];
  const usual = prices.kind === 'flat' ? 'flat' : 'list';
  const kind = showing.hasOwnPrices ? 'your own' : usual;
  const conversations = counted(spend.conversations, 'conversation');
  return {
    title: 'What you spent, and what tersel would save',
    opening: [`${periodOf(spend)} you spent ${dollars(spend.dollars)} at ${kind} prices, in ${conversations}.`],
    verdict: verdictOf(answer),
    tables,
    steps: nextSteps.map(({ action, dollars: saved, command }) => ({
      text: `${action}, to save about ${dollars(saved)}:`,
      command,
    })),
    notes: [QUOTA_NOTE, ...notesOf(answer, showing)],
    scale: largestBar(tables),
  };
}
