import { pricesOf } from '../../../hooks/billing/prices.ts';
import type { LedgerEntry } from '../../../hooks/ledger/entry.ts';
import { readLedger } from '../../../hooks/ledger/ledger.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { shareOf, sumOf } from '../simulation/saving.ts';
import { type Selection, UNKNOWN } from '../spend/conversations.ts';
import { byGrouping, GROUPINGS, type Grouping, listPricing, toMicroDollars } from '../spend/spend.ts';
import { addToCarries, isOfCarry, noCarries } from './carries.ts';
import { addToDeferred, isOfDeferred, noDeferred } from './deferred.ts';
import type { Matches } from './matches.ts';
import { countOriginal, trackOriginals } from './originals.ts';
import {
  type Carries,
  COST_NAMES,
  type Deferred,
  LEVER_NAMES,
  type Lever,
  type LeverRow,
  type Report,
  type Reread,
} from './report.ts';
import { addTo, bestFirst, type Rows, withSpend } from './rows.ts';
import { trackWorth, type Worth } from './worth.ts';

const EVENT_NAMES = { ...COST_NAMES, carry: 'carries', deferred: 'deferred tools', 'tool-load': 'deferred tools' };
const EVENT_LABELS = new Map(Object.entries(EVENT_NAMES).map(([event, name]) => [event, `(${name})`]));

/** The sums over the selected entries so far. */
interface Tally {
  groups: Record<Grouping | 'command' | 'event', Rows>;
  reducers: Map<string, Reread>;
  carries: Carries;
  deferred: Deferred;
  worth: Worth[];
  charsBefore: number;
  charsAfter: number;
  /** In the conversations whose spend is known. */
  dollarsOfMatched: number;
}

/** Returns what the entry was worth in dollars. */
function addWorth(tally: Tally, entry: LedgerEntry, worth: readonly Worth[], settings: Settings): number {
  const { carries, deferred } = tally;
  const before = carries.dollars + deferred.dollars;
  if (isOfCarry(entry)) addToCarries(carries, entry, settings);
  if (isOfDeferred(entry)) addToDeferred(deferred, entry, settings);
  for (const one of worth) {
    const total = tally.worth.find(({ lever }) => lever === one.lever);
    if (!total) tally.worth.push({ ...one });
    else for (const key of ['cacheWriteTokens', 'cacheReadTokens', 'dollars'] as const) total[key] += one[key];
  }
  return carries.dollars + deferred.dollars - before + sumOf(worth, ({ dollars }) => dollars);
}

function leversOf({ carries, deferred, worth }: Tally): LeverRow[] {
  const pricedApart: Partial<Record<Lever, Carries | Deferred>> = { carry: carries, prefix: deferred };
  return (Object.keys(LEVER_NAMES) as Lever[]).map((lever) => {
    const own = worth.find((one) => one.lever === lever);
    const apart = pricedApart[lever];
    const dollarsSaved = toMicroDollars(apart?.dollars ?? own?.dollars ?? 0);
    return { lever, netTokensSaved: apart?.tokensSaved ?? own?.cacheWriteTokens ?? 0, dollarsSaved };
  });
}

function reportOf(tally: Tally, { spend }: Matches, settings: Settings): Omit<Report, 'damagedLines' | 'since'> {
  const { groups, reducers, carries, deferred, worth, charsBefore, charsAfter, dollarsOfMatched } = tally;
  const replaced = groups.event.get('replace');
  const spent = Object.keys(COST_NAMES).map((cost) => [cost, groups.event.get(cost)?.tokensSpent ?? 0]);
  const by = byGrouping((grouping) => withSpend(groups[grouping], spend.by[grouping]).sort(bestFirst));
  return {
    calls: replaced?.calls ?? 0,
    charsBefore,
    charsAfter,
    charsSaved: charsBefore - charsAfter,
    tokensSaved: (replaced?.tokensSaved ?? 0) + carries.tokensSaved + deferred.tokensSaved,
    carries: { ...carries, dollars: toMicroDollars(carries.dollars) },
    deferred: { ...deferred, dollars: toMicroDollars(deferred.dollars) },
    tokensSpent: Object.fromEntries(spent),
    netTokensSaved: sumOf([...groups.event.values()], (row) => row.netTokensSaved),
    timezone: spend.timezone,
    estimate: {
      dollars: toMicroDollars(carries.dollars + deferred.dollars + sumOf(worth, (one) => one.dollars)),
      cacheWriteTokens: sumOf(worth, (one) => one.cacheWriteTokens),
      cacheReadTokens: sumOf(worth, (one) => one.cacheReadTokens),
      prices: pricesOf(settings),
    },
    spend,
    ofSpend: {
      dollarsSaved: toMicroDollars(dollarsOfMatched),
      saved: shareOf(dollarsOfMatched, spend.dollars + dollarsOfMatched),
    },
    byLever: leversOf(tally),
    byDay: by.day.sort((a, b) => (a.name < b.name ? -1 : 1)),
    byClient: by.client,
    byProject: by.project,
    byModel: by.model,
    byConversation: by.conversation,
    byCommand: [...groups.command.values()].map(({ dollarsSaved: _, ...row }) => row).sort(bestFirst),
    rereads: [...reducers.values()].filter(({ rereads }) => rereads > 0).sort((a, b) => b.rereads - a.rereads),
  };
}

export function addUp(machine: Machine, { calendar, since }: Selection, matches: Matches, settings: Settings): Report {
  const tally: Tally = {
    groups: { ...byGrouping((): Rows => new Map()), command: new Map(), event: new Map() },
    reducers: new Map(),
    carries: noCarries(),
    deferred: noDeferred(),
    worth: [],
    charsBefore: 0,
    charsAfter: 0,
    dollarsOfMatched: 0,
  };
  const causeOf = trackOriginals();
  const worthOf = trackWorth(listPricing(settings).pricesFor);
  const damagedLines = readLedger(machine, (entry) => {
    const { event, original } = entry;
    const spend = matches.spendFor(entry);
    // Entries that are not selected still say what is in context, and which command made an original.
    const worth = isOfDeferred(entry) ? [] : worthOf(entry, spend);
    const cause = causeOf(entry);
    if (!matches.isSelected(entry)) return;
    const dollars = addWorth(tally, entry, worth, settings);
    const names: Record<Grouping, string> = {
      day: calendar.dayOf(entry.time),
      model: entry.model ?? spend?.model ?? UNKNOWN,
      project: entry.project,
      conversation: spend?.conversation.id ?? UNKNOWN,
      client: entry.client,
    };
    const command = cause?.label ?? EVENT_LABELS.get(isOfCarry(entry) ? 'carry' : event) ?? '(unnamed)';
    for (const grouping of GROUPINGS) addTo(tally.groups[grouping], names[grouping], entry, dollars);
    addTo(tally.groups.command, command, entry);
    addTo(tally.groups.event, event, entry);
    if (spend) tally.dollarsOfMatched += dollars;
    if (original && cause?.steps) countOriginal(tally.reducers, cause.steps, entry);
    if (event !== 'replace') return;
    tally.charsBefore += entry.charsBefore;
    tally.charsAfter += entry.charsAfter;
  });
  return { ...reportOf(tally, matches, settings), damagedLines, since: since ?? null };
}
