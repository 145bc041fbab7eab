import { isDeepStrictEqual } from 'node:util';
import { BUILT_IN_FILTERS } from '../../../hooks/compress/filters/built-in.ts';
import { LEVERS } from '../../../hooks/levers/index.ts';
import { defaultSettings } from '../../../hooks/settings/load.ts';
import { roundDollars, sumOf } from '../figures.ts';
import type { RecordedClient } from '../spend/client.ts';
import type { Recording } from './recording.ts';
import type { Trial } from './run.ts';
import { type Pair, pairsOf, type Saving, savingOf, shareSaved } from './saving.ts';
import { trialOf } from './simulate.ts';
import type { Material } from './sources.ts';
import { type PricesUsed, trackPrices } from './sources.ts';

/** The titles of what is tried: each lever alone, and then all of them. */
export const TRIAL_TITLES: Record<string, string> = {
  ...Object.fromEntries(LEVERS.flatMap(({ id, title, decide }) => (decide ? [[id, title]] : []))),
  all: 'all, with your settings',
  defaults: 'all, by default',
};

type ByTrial<T> = Record<string, T> & Record<'all' | 'defaults', T>;

/** What some conversations cost as recorded, and what each lever would have saved of that. */
export interface Group {
  conversations: number;
  requests: number;
  /** In tokens at the input price of each request's model. */
  bill: number;
  dollars: number;
  levers: ByTrial<Saving>;
}

export interface Replayed {
  name: string;
  client: string;
  requests: number;
  usageLogged: boolean;
  bill: number;
  dollars: number;
  saved: ByTrial<number>;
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
  pairs: ByTrial<Pair>;
}

function byTrial<T>(make: (id: string) => T): ByTrial<T> {
  return Object.fromEntries(Object.keys(TRIAL_TITLES).map((id) => [id, make(id)])) as ByTrial<T>;
}

function groupOf(tried: readonly Tried[]): Group {
  const pairs = tried.map((one) => one.pairs.all);
  return {
    conversations: pairs.length,
    requests: sumOf(pairs, ({ requests }) => requests),
    bill: sumOf(pairs, ({ recorded }) => Math.round(recorded.bill)),
    dollars: roundDollars(sumOf(pairs, ({ recorded }) => recorded.dollars)),
    levers: byTrial((id) => savingOf(tried.flatMap((one) => one.pairs[id] ?? []))),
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
  const saved = byTrial((id) => shareSaved([one.pairs[id] ?? []].flat()));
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

/** Holds one recording at a time, and tells `visit` what the defaults and the user's settings did to it. */
export function replayAll(
  { recordings, settings, filters, pricing }: Material,
  visit: (recording: Recording, pairs: ByTrial<Pair>) => void,
  triesEachLever: boolean,
): Replay {
  const all = trialOf(settings, filters);
  const hasDefaults = filters === BUILT_IN_FILTERS && isDeepStrictEqual(settings, defaultSettings());
  const defaults = hasDefaults ? all : trialOf();
  const trialFor = (id: string): Trial => {
    const levers = LEVERS.filter((lever) => lever.id === id);
    if (levers.length > 0) return { ...all, levers: triesEachLever ? levers : [] };
    return id === 'all' ? all : defaults;
  };
  const prices = trackPrices(pricing);
  const laterUsedFacts = { soon: 0, ever: 0 };
  const tried: Tried[] = [];
  for (const recording of recordings) {
    const { client, steps, logged } = recording;
    const pairWith = pairsOf(recording);
    const ofAll = pairWith(all);
    const pairs = byTrial((id) => (trialFor(id) === all ? ofAll : pairWith(trialFor(id))));
    tried.push({ client, usageLogged: logged, pairs });
    visit(recording, pairs);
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
