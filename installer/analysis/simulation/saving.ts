import type { Levers } from './levers.ts';
import { type Simulated, simulate } from './simulate.ts';
import type { RecordedClient, Recording } from './types.ts';

/** What one set of levers came to over some conversations. */
export interface Saving extends Omit<Simulated, 'bill' | 'dollars'> {
  /** The share of the recorded cost that it saves. Negative when it costs more. */
  saved: number;
  dollarsSaved: number;
  /** The share saved in the median conversation, and in the one in which it did worst. */
  median: number;
  worst: { name: string; saved: number };
  /** The conversations that it made more expensive. */
  dearer: number;
  lookUpsPer100Requests: number;
}

/** One conversation without tersel, and with it. */
export interface Pair {
  name: string;
  requests: number;
  recorded: Simulated;
  simulated: Simulated;
}

export function shareOf(part: number, whole: number): number {
  return whole > 0 ? Math.round((part / whole) * 1e4) / 1e4 : 0;
}

export function sumOf<T>(items: readonly T[], pick: (item: T) => number): number {
  return items.reduce((sum, item) => sum + pick(item), 0);
}

export const roundDollars = (dollars: number): number => Math.round(dollars * 1e4) / 1e4;

/** Dollars weigh one model against another. Where the user has set the input price to 0, tokens have to do. */
export function costOf({ dollars, bill }: Simulated): number {
  return dollars || bill;
}

export function shareSaved(pairs: readonly Pair[]): number {
  const recorded = sumOf(pairs, (pair) => costOf(pair.recorded));
  return shareOf(recorded - sumOf(pairs, (pair) => costOf(pair.simulated)), recorded);
}

/** Returns a function that tries levers on the recording, as far as its client allows them. */
export function pairsOf(recording: Recording): (levers: (client: RecordedClient) => Levers) => Pair {
  const { name, client, steps } = recording;
  const requests = sumOf(steps, (step) => step.requests.length);
  const recorded = simulate(recording, {});
  return (levers) => ({ name, requests, recorded, simulated: simulate(recording, levers(client)) });
}

export function medianOf(shares: readonly number[]): number {
  const middle = [...shares].sort((a, b) => a - b).slice((shares.length - 1) >> 1, (shares.length >> 1) + 1);
  return shareOf(sumOf(middle, Number), middle.length);
}

export function savingOf(pairs: readonly Pair[]): Saving {
  const total = (key: keyof Simulated): number => sumOf(pairs, ({ simulated }) => simulated[key]);
  const each = pairs.map((pair) => ({ name: pair.name, saved: shareSaved([pair]) }));
  const requests = sumOf(pairs, (pair) => pair.requests);
  return {
    saved: shareSaved(pairs),
    dollarsSaved: roundDollars(sumOf(pairs, ({ recorded }) => recorded.dollars) - total('dollars')),
    median: medianOf(each.map(({ saved }) => saved)),
    worst: each.reduce((worst, one) => (one.saved < worst.saved ? one : worst), each[0] ?? { name: '', saved: 0 }),
    dearer: each.filter(({ saved }) => saved < 0).length,
    outputsShrunk: total('outputsShrunk'),
    carries: total('carries'),
    factsDropped: total('factsDropped'),
    lookUps: total('lookUps'),
    lookUpsPer100Requests: shareOf(100 * total('lookUps'), requests),
  };
}
