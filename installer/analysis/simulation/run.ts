import { priceRequest, weighTokens } from '../../../hooks/billing/prices.ts';
import { type Tokens, writeKind } from '../../../hooks/billing/request.ts';
import type { Filter } from '../../../hooks/compress/filters/schema.ts';
import type { Outcome, ToolResult } from '../../../hooks/compress/types.ts';
import type { Capabilities } from '../../../hooks/conversation/capabilities.ts';
import type { Effects } from '../../../hooks/conversation/effects.ts';
import type { Event } from '../../../hooks/conversation/events.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import type { ExtraRequest, Lever, Setup } from '../../../hooks/levers/lever.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { sumOf } from '../figures.ts';
import type { PricedRequest } from '../spend/steps.ts';
import { rereadAt, type TakeMissing } from './output.ts';
import type { Recording, Step } from './recording.ts';

/** The state of one simulation: what the levers have decided, and the bill so far. */

/** With no levers, a simulation gives the bill as recorded. */
export interface Trial {
  levers: readonly Lever[];
  settings: Settings;
  filters: readonly Filter[];
  /** In place of some of the client's own, for an option that the user could take. */
  capabilities?: Partial<Capabilities>;
  /** Is told what the compressor made of each output. */
  observe?: (step: Step, result: ToolResult, outcome: Outcome) => void;
}

export interface Simulated {
  /** In tokens at the input price of each request's model. */
  bill: number;
  dollars: number;
  /** The part of those that the agent's re-reading after carries cost. */
  rereadingDollars: number;
  outputsShrunk: number;
  carries: number;
  factsDropped: number;
  /** The extra requests that fetched those facts again. */
  lookUps: number;
}

/** One agent's conversation as it would have gone. Its sizes are in the vendor's tokens. */
export interface Run {
  recording: Recording;
  trial: Trial;
  setup: Setup;
  /** The levers that are available, each with its state. */
  states: Map<Lever, unknown>;
  result: Simulated;
  /** The last request as it was recorded, and its context as simulated. */
  last?: PricedRequest;
  context: number;
  /** How much smaller than the recorded ones the simulated history and prefix are. */
  removed: number;
  removedFromPrefix: number;
  /** The records as the transcript would have them, with their outputs shrunk. */
  history: Entry[];
  /** The records since the last request. */
  pending: Step[];
  /** The contexts of the requests that the levers have yet to hear of. */
  unreported: number[];
  /** A lever wants to hear of each request, and not only of each turn. */
  isWatched: boolean;
  carried?: { tokens: number; requestsSince: number; reread: number; takeMissing: TakeMissing };
  /** A compaction that has been put off: the size at which the client will make it, and the size that it leaves. */
  postponed?: { from: number; to: number };
  /** All the facts that one request lacked are fetched together. */
  hasLookedUp: boolean;
  /** A lever has made the next request needless. */
  dropsRequest?: boolean;
}

/** What the model writes to ask for a record again. */
const LOOK_UP_OUTPUT = 100;

export function charge({ result }: Run, { prices }: PricedRequest, tokens: Partial<Tokens>): void {
  result.bill += weighTokens(tokens, prices);
  result.dollars += priceRequest(tokens, prices);
}

export function sizeOf({ recording }: Run, steps: readonly Step[]): number {
  return recording.scale * sumOf(steps, (step) => step.writtenTokens + step.givenTokens);
}

function addRequest(run: Run, { written = 0, output, missed = 0 }: ExtraRequest, times = 1): void {
  const { last, context, recording } = run;
  if (!last) return;
  const uncached = recording.scale * written + missed * context;
  const tokens = { cacheRead: times * (1 - missed) * context, output: times * output };
  charge(run, last, { ...tokens, [writeKind(last.cacheLifetime)]: times * uncached });
}

export function tell(run: Run, event: Event, lookedUp?: Partial<Setup>): Effects {
  const { scale } = run.recording;
  const setup = { ...run.setup, ...lookedUp };
  return [...run.states].flatMap(([lever, before]) => {
    const { state = before, effects = [], change = {} } = lever.decide?.(before, event, setup) ?? {};
    const { historyTokens = 0, prefixTokens = 0, extraRequest } = change;
    run.states.set(lever, state);
    run.removed -= scale * historyTokens;
    run.removedFromPrefix -= scale * prefixTokens;
    run.dropsRequest ||= change.dropsRequest;
    if (extraRequest) addRequest(run, extraRequest);
    return effects;
  });
}

/** One more request, after which the whole records are in context. */
export function lookUp(run: Run, facts: number, tokens: number): void {
  run.removed -= tokens;
  run.result.factsDropped += facts;
  if (run.hasLookedUp || !run.last) return;
  addRequest(run, { output: LOOK_UP_OUTPUT });
  run.removed -= LOOK_UP_OUTPUT;
  run.hasLookedUp = true;
  run.result.lookUps++;
}

/** A recording shows an agent that lost nothing. A live one reads files again and repeats commands after a carry. */
export function readAgain(run: Run, { prices, cacheLifetime }: PricedRequest): void {
  const { carried, result } = run;
  if (!carried) return;
  const { tokens, requests } = rereadAt(++carried.requestsSince);
  const before = result.dollars;
  addRequest(run, { output: LOOK_UP_OUTPUT }, requests);
  const held = priceRequest({ cacheRead: carried.reread, [writeKind(cacheLifetime)]: tokens }, prices);
  result.rereadingDollars += result.dollars - before + held;
  carried.reread += tokens;
  run.removed -= tokens;
}
