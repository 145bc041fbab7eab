import { isPriced, pricesOf } from '../../../hooks/billing/prices.ts';
import type { LedgerEntry } from '../../../hooks/ledger/entry.ts';
import { readLedger } from '../../../hooks/ledger/ledger.ts';
import { carry } from '../../../hooks/levers/carry/lever.ts';
import { deferredTools } from '../../../hooks/levers/deferred-tools/lever.ts';
import { LEVERS } from '../../../hooks/levers/index.ts';
import type { Lever } from '../../../hooks/levers/lever.ts';
import { readPauses } from '../../../hooks/levers/pauses.ts';
import { addWorth, noWorth, trackWorth, type Worth } from '../../../hooks/levers/worth.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { allows, entryOf, shareOf, toMicroDollars } from '../figures.ts';
import { type Selection, UNKNOWN } from '../spend/conversations.ts';
import { byGrouping, byName, type Grouping, isPeriod, namesOf, type Place } from '../spend/groups.ts';
import { circumstancesOf, type Matches } from './matches.ts';
import { COST_NAMES, type Report, type Reread } from './report.ts';
import {
  addTo,
  bestFirst,
  countOriginal,
  type Rows,
  rowIn,
  type Sums,
  sumsOf,
  trackOriginals,
  withSpend,
} from './rows.ts';

const OF_CARRIES = ['carry', 'carried', 'look-up', 'refetch'];

const LABELS: Record<string, string> = {
  ...COST_NAMES,
  listing: 'listings',
  notice: 'notices',
  deferred: 'deferred tools',
  'tool-load': 'deferred tools',
  trimmed: 'trim',
};

/** What an entry that names no command is listed under. */
function labelOf(entry: LedgerEntry): string {
  return `(${OF_CARRIES.includes(eventOf(entry)) ? 'carries' : (LABELS[entry.event] ?? 'unnamed')})`;
}

/** What the entries of one event add up to. */
interface EventSum {
  entries: number;
  requests: number;
  saved: number;
}

/** The sums over the selected entries so far. */
interface Tally {
  groups: Record<Grouping | 'command' | 'event', Rows>;
  /** The latest entries, which belong to the same row of every group and have not been added to those yet. */
  stretch?: { place: Place; sums: Sums };
  reducers: Map<string, Reread>;
  byLever: Map<Lever, Worth>;
  byEvent: Map<string, EventSum>;
  /** The models of carries that got the flat prices. */
  unknownModels: Set<string>;
  charsBefore: number;
  charsAfter: number;
  /** In the conversations whose spend is known. */
  dollarsOfMatched: number;
}

/** A ledger that names more unknown models than this is damaged. */
const MAX_MODELS = 20;

const noSum = (): EventSum => ({ entries: 0, requests: 0, saved: 0 });

/** A read that took a request of its own is a look-up after a carry. */
const eventOf = ({ event, requestTokens }: LedgerEntry): string =>
  event === 'reread' && requestTokens !== undefined ? 'look-up' : event;

function addToEvent({ byEvent, unknownModels }: Tally, entry: LedgerEntry, { saved }: Worth): void {
  const { requests = 0, model = '(unnamed)' } = entry;
  const sum = entryOf(byEvent, eventOf(entry), noSum);
  sum.entries++;
  sum.requests += requests;
  sum.saved += saved;
  if (OF_CARRIES.includes(eventOf(entry)) && unknownModels.size < MAX_MODELS && !isPriced(model))
    unknownModels.add(model);
}

function isSamePlace(a: Place, b: Place): boolean {
  const isSameTime = a.day === b.day && a.window === b.window;
  const isSameTalk = a.conversation === b.conversation && a.client === b.client && a.project === b.project;
  return isSameTime && isSameTalk && a.model === b.model;
}

function endStretch({ groups, stretch }: Tally): void {
  if (!stretch) return;
  for (const [grouping, name] of namesOf(stretch.place)) addTo(rowIn(groups[grouping], name), stretch.sums);
}

function addToGroups(tally: Tally, place: Place, sums: Sums): void {
  if (tally.stretch && isSamePlace(tally.stretch.place, place)) addTo(tally.stretch.sums, sums);
  else {
    endStretch(tally);
    tally.stretch = { place, sums };
  }
}

/** The JSON has these two levers in detail. */
function detailsOf({ byEvent, byLever, unknownModels }: Tally): Pick<Report, 'carries' | 'deferred'> {
  const sum = (event: string): EventSum => byEvent.get(event) ?? noSum();
  const totalsOf = (lever: Lever): { tokensSaved: number; dollars: number } => {
    const { saved, dollars } = byLever.get(lever) ?? noWorth();
    return { tokensSaved: saved, dollars: toMicroDollars(dollars) };
  };
  return {
    carries: {
      count: sum('carry').entries,
      requests: sum('carried').requests,
      lookUps: sum('look-up').entries,
      tokensNotSent: sum('carried').saved,
      tokensRewritten: -sum('carry').saved,
      lookUpTokens: -sum('look-up').saved,
      refetchRequests: sum('refetch').requests,
      refetchTokens: -sum('refetch').saved,
      ...totalsOf(carry),
      unknownModels: [...unknownModels],
    },
    deferred: {
      requests: sum('deferred').requests,
      tokensNotSent: sum('deferred').saved,
      loads: sum('tool-load').entries,
      loadTokens: -sum('tool-load').saved,
      ...totalsOf(deferredTools),
    },
  };
}

type Remarks = Pick<Report, 'paused' | 'damagedLines' | 'since'>;

function reportOf(tally: Tally, { spend }: Matches, settings: Settings, remarks: Remarks): Report {
  const { groups, reducers, byLever, charsBefore, charsAfter, dollarsOfMatched } = tally;
  const total = [...byLever.values()].reduce(addWorth, noWorth());
  const spent = Object.keys(COST_NAMES).map((cost) => [cost, groups.event.get(cost)?.tokensSpent ?? 0]);
  const by = byGrouping((grouping) =>
    withSpend(groups[grouping], spend.by[grouping]).sort(isPeriod(grouping) ? byName : bestFirst),
  );
  return {
    calls: groups.event.get('replace')?.calls ?? 0,
    charsBefore,
    charsAfter,
    charsSaved: charsBefore - charsAfter,
    tokensSaved: total.saved,
    ...detailsOf(tally),
    tokensSpent: Object.fromEntries(spent),
    netTokensSaved: total.saved - total.spent,
    ...remarks,
    get timezone() {
      return spend.timezone;
    },
    estimate: {
      dollars: toMicroDollars(total.dollars),
      cacheWriteTokens: total.cacheWriteTokens,
      cacheReadTokens: total.cacheReadTokens,
      prices: pricesOf(settings),
    },
    spend,
    ofSpend: {
      dollarsSaved: toMicroDollars(dollarsOfMatched),
      saved: shareOf(dollarsOfMatched, spend.dollars + dollarsOfMatched),
    },
    byLever: LEVERS.map((lever) => {
      const { saved, spent, dollars } = byLever.get(lever) ?? noWorth();
      return { lever: lever.id, netTokensSaved: saved - spent, dollarsSaved: toMicroDollars(dollars) };
    }),
    byDay: by.day,
    byWeek: by.week,
    byMonth: by.month,
    byWindow: by.window,
    byClient: by.client,
    byProject: by.project,
    byModel: by.model,
    byConversation: by.conversation,
    byCommand: [...groups.command.values()].map(({ dollarsSaved: _, ...row }) => row).sort(bestFirst),
    rereads: [...reducers.values()].filter(({ rereads }) => rereads > 0).sort((a, b) => b.rereads - a.rereads),
  };
}

export function addUp(
  machine: Machine,
  { calendar, since, clients }: Selection,
  matches: Matches,
  settings: Settings,
): Report {
  const tally: Tally = {
    groups: { ...byGrouping((): Rows => new Map()), command: new Map(), event: new Map() },
    reducers: new Map(),
    byLever: new Map(),
    byEvent: new Map(),
    unknownModels: new Set(),
    charsBefore: 0,
    charsAfter: 0,
    dollarsOfMatched: 0,
  };
  const causeOf = trackOriginals();
  const worthOf = trackWorth(settings);
  const damagedLines = readLedger(machine, (entry) => {
    const { event, original } = entry;
    // A later version may have written it.
    if (!LEVERS.some(({ events }) => events.includes(event))) return;
    const spend = matches.spendFor(entry);
    // Entries that are not selected still say what is in context, and which command made an original.
    const worths = worthOf(entry, circumstancesOf(entry, spend));
    const cause = causeOf(entry);
    if (!matches.isSelected(entry)) return;
    for (const [lever, one] of worths) addWorth(entryOf(tally.byLever, lever, noWorth), one);
    const worth = [...worths.values()].reduce(addWorth, noWorth());
    addToEvent(tally, entry, worth);
    const place: Place = {
      day: calendar.dayOf(entry.time),
      window: matches.windowOf?.(entry.client, entry.time),
      model: entry.model ?? spend?.model ?? UNKNOWN,
      project: entry.project,
      conversation: spend?.conversation.id ?? UNKNOWN,
      client: entry.client,
    };
    const sums = sumsOf(entry, worth);
    addTo(rowIn(tally.groups.command, cause?.label ?? labelOf(entry)), sums);
    addTo(rowIn(tally.groups.event, event), sums);
    addToGroups(tally, place, sums);
    if (spend) tally.dollarsOfMatched += worth.dollars;
    if (original && cause?.steps) countOriginal(tally.reducers, cause.steps, entry);
    if (event !== 'replace') return;
    tally.charsBefore += entry.charsBefore;
    tally.charsAfter += entry.charsAfter;
  });
  endStretch(tally);
  const paused = readPauses(machine, settings).filter(({ client }) => allows(clients, client));
  return reportOf(tally, matches, settings, { paused, damagedLines, since: since ?? null });
}
