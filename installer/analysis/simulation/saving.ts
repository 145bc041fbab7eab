import { medianOf, roundDollars, shareOf, sumOf } from '../figures.ts';
import type { Recording } from './recording.ts';
import type { Simulated, Trial } from './run.ts';
import { asRecorded, simulate } from './simulate.ts';

/** What one set of levers came to over some conversations. */
export interface Saving extends Omit<Simulated, 'bill' | 'dollars' | 'rereadingDollars'> {
  /** The share of the recorded cost that it saves. Negative when it costs more. */
  saved: number;
  dollarsSaved: number;
  /** The share saved if the agent reads twice as much again after a carry as was measured, and if it reads nothing again. */
  range: [low: number, high: number];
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

/** Dollars weigh one model against another. Where the user has set the input price to 0, tokens have to do. */
export function amountOf({ dollars, bill }: Simulated): number {
  return dollars || bill;
}

export function shareSaved(pairs: readonly Pair[]): number {
  const recorded = sumOf(pairs, (pair) => amountOf(pair.recorded));
  return shareOf(recorded - sumOf(pairs, (pair) => amountOf(pair.simulated)), recorded);
}

/** Returns a function that tries levers on the recording, as far as its client allows them. */
export function pairsOf(recording: Recording): (trial: Trial) => Pair {
  const { name, subagents } = recording;
  const requests = sumOf([recording, ...subagents], ({ steps }) => sumOf(steps, (step) => step.requests.length));
  const recorded = asRecorded(recording);
  return (trial) => ({ name, requests, recorded, simulated: simulate(recording, trial) });
}

export function rangeOf(saved: number, rereading: number, spent: number): Saving['range'] {
  return [shareOf(saved - rereading, spent), shareOf(saved + rereading, spent)];
}

export function savingOf(pairs: readonly Pair[]): Saving {
  const total = (key: keyof Simulated): number => sumOf(pairs, ({ simulated }) => simulated[key]);
  const each = pairs.map((pair) => ({ name: pair.name, saved: shareSaved([pair]) }));
  const requests = sumOf(pairs, (pair) => pair.requests);
  const recorded = sumOf(pairs, (pair) => pair.recorded.dollars);
  const dollarsSaved = recorded - total('dollars');
  return {
    saved: shareSaved(pairs),
    range: rangeOf(dollarsSaved, total('rereadingDollars'), recorded),
    dollarsSaved: roundDollars(dollarsSaved),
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
