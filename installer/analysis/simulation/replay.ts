import { isDeepStrictEqual } from 'node:util';
import { BUILT_IN_FILTERS } from '../../../hooks/compress/filters/built-in.ts';
import { defaultSettings } from '../../../hooks/settings/load.ts';
import { type Levers, leversOf } from './levers.ts';
import { type PricesUsed, trackPrices } from './prices-used.ts';
import { type Pair, pairsOf, roundDollars, type Saving, savingOf, shareSaved, sumOf } from './saving.ts';
import type { Material } from './sources.ts';
import type { RecordedClient } from './types.ts';

export const LEVER_NAMES = {
  output: 'shrinking tool output',
  carry: 'carrying long histories',
  prefix: 'deferring unused tools',
  rules: 'rules, reminders and tools',
  all: 'all four, with your settings',
  defaults: 'all four, by default',
};

export type Lever = keyof typeof LEVER_NAMES;

/** What some conversations cost as recorded, and what each lever would have saved of that. */
export interface Group {
  conversations: number;
  requests: number;
  /** In tokens at the input price of each request's model. */
  bill: number;
  dollars: number;
  levers: Record<Lever, Saving>;
}

export interface Replayed {
  name: string;
  client: string;
  requests: number;
  usageLogged: boolean;
  bill: number;
  dollars: number;
  saved: Record<Lever, number>;
}

export interface Replay extends Group {
  simulated: true;
  prices: PricesUsed;
  /** Facts that the agent wrote soon after a tool showed them, and facts from any earlier record that it wrote. */
  laterUsedFacts: { soon: number; ever: number };
  byClient: (Group & { client: string; name: string; supported: boolean })[];
  each: Replayed[];
}

/** One conversation under every lever. */
interface Tried {
  client: RecordedClient;
  usageLogged: boolean;
  pairs: Record<Lever, Pair>;
}

function byLever<T>(make: (lever: Lever) => T): Record<Lever, T> {
  return Object.fromEntries(Object.keys(LEVER_NAMES).map((lever) => [lever, make(lever as Lever)])) as Record<Lever, T>;
}

function groupOf(tried: readonly Tried[]): Group {
  const pairs = tried.map((one) => one.pairs.all);
  return {
    conversations: pairs.length,
    requests: sumOf(pairs, ({ requests }) => requests),
    bill: sumOf(pairs, ({ recorded }) => Math.round(recorded.bill)),
    dollars: roundDollars(sumOf(pairs, ({ recorded }) => recorded.dollars)),
    levers: byLever((lever) => savingOf(tried.map((one) => one.pairs[lever]))),
  };
}

function groupByClient(tried: readonly Tried[]): Replay['byClient'] {
  const clients = new Map(tried.map(({ client }) => [client.id, client]));
  const groups = [...clients.values()].map(({ id, name, isSupported }) => ({
    client: id,
    name,
    supported: isSupported,
    ...groupOf(tried.filter(({ client }) => client.id === id)),
  }));
  return groups.sort((a, b) => b.dollars - a.dollars);
}

function summarise(one: Tried): Replayed {
  const { requests, bill, dollars } = groupOf([one]);
  const saved = byLever((lever) => shareSaved([one.pairs[lever]]));
  return {
    name: one.pairs.all.name,
    client: one.client.id,
    requests,
    usageLogged: one.usageLogged,
    bill,
    dollars,
    saved,
  };
}

/** Holds one recording at a time. */
export function replayAll({ recordings, settings, filters, pricing }: Material): Replay {
  const all = leversOf(settings, filters);
  const hasDefaults = filters === BUILT_IN_FILTERS && isDeepStrictEqual(settings, defaultSettings());
  const arms: Record<Lever, (client: RecordedClient) => Levers> = {
    output: (client) => ({ shrink: all(client).shrink }),
    carry: (client) => ({ carry: all(client).carry }),
    prefix: (client) => ({ defer: all(client).defer }),
    rules: (client) => ({ rules: all(client).rules }),
    all,
    defaults: hasDefaults ? all : leversOf(defaultSettings(), BUILT_IN_FILTERS),
  };
  const prices = trackPrices(pricing);
  const laterUsedFacts = { soon: 0, ever: 0 };
  const tried: Tried[] = [];
  for (const recording of recordings) {
    const { client, steps, logged } = recording;
    const pairWith = pairsOf(recording);
    const ofAll = pairWith(all);
    const pairs = byLever((lever) => (arms[lever] === all ? ofAll : pairWith(arms[lever])));
    tried.push({ client, usageLogged: logged, pairs });
    prices.add(recording);
    laterUsedFacts.soon += sumOf(steps, ({ entry, used }) => (entry.role === 'tool' ? used.length : 0));
    laterUsedFacts.ever += new Set(steps.flatMap(({ needs }) => needs.map(({ fact }) => fact))).size;
  }
  return {
    simulated: true,
    ...groupOf(tried),
    prices: prices.used(),
    laterUsedFacts,
    byClient: groupByClient(tried),
    each: tried.map(summarise),
  };
}
