import { priceRequest, weighTokens } from '../../../hooks/billing/prices.ts';
import { NO_TOKENS, requestOfSize, type Tokens, writeKind } from '../../../hooks/billing/request.ts';
import { BUILT_IN_FILTERS } from '../../../hooks/compress/filters/built-in.ts';
import type { Filter } from '../../../hooks/compress/filters/schema.ts';
import type { Outcome, ToolResult } from '../../../hooks/compress/types.ts';
import { type Capabilities, USUAL_CAPABILITIES } from '../../../hooks/conversation/capabilities.ts';
import { type Effects, effectText, findEffect } from '../../../hooks/conversation/effects.ts';
import type { ContextUse, Event } from '../../../hooks/conversation/events.ts';
import { roleOf } from '../../../hooks/history/carry/records.ts';
import { roomFor } from '../../../hooks/history/carry/sizes.ts';
import { type Carry, renderCarry } from '../../../hooks/history/carry/text.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import { compactionLimit, PREFIX_KEPT } from '../../../hooks/levers/carry/policy.ts';
import { LEVERS } from '../../../hooks/levers/index.ts';
import type { ExtraRequest, Lever, Setup } from '../../../hooks/levers/lever.ts';
import { defaultSettings } from '../../../hooks/settings/load.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { sumOf } from '../figures.ts';
import type { PricedRequest } from '../spend/steps.ts';
import {
  compressRecorded,
  countDropped,
  rereadAt,
  resultOf,
  SAVED_AT,
  type TakeMissing,
  trackMissing,
} from './output.ts';
import type { Recording, Step } from './recording.ts';

/** Plays a recorded conversation as its client would: it tells the levers of each event, and does what they decide. */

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
interface Run {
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

/** A client without hooks gets the rules from a file, and nothing else. */
const RULE_FILE_ONLY: Capabilities = {
  ...USUAL_CAPABILITIES,
  rules: 'user-file',
  promptContext: 'none',
  replacingIsOptIn: true,
  carry: 'none',
};

/** About what the user's messages, the attached files and the look-ups add to a carry. */
const USUAL_ESSENTIALS = 8000;
/** What the model writes to ask for a record again. */
const LOOK_UP_OUTPUT = 100;
/** A client counts as full above this share of the size at which it compacts, and as having room below it. */
const FULL_SHARE = 0.9;

function charge({ result }: Run, { prices }: PricedRequest, tokens: Partial<Tokens>): void {
  result.bill += weighTokens(tokens, prices);
  result.dollars += priceRequest(tokens, prices);
}

function sizeOf({ recording }: Run, steps: readonly Step[]): number {
  return recording.scale * sumOf(steps, (step) => step.writtenTokens + step.givenTokens);
}

function addRequest(run: Run, { written = 0, output, missed = 0 }: ExtraRequest, times = 1): void {
  const { last, context, recording } = run;
  if (!last) return;
  const uncached = recording.scale * written + missed * context;
  const tokens = { cacheRead: times * (1 - missed) * context, output: times * output };
  charge(run, last, { ...tokens, [writeKind(last.cacheLifetime)]: times * uncached });
}

function tell(run: Run, event: Event, lookedUp?: Partial<Setup>): Effects {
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
function lookUp(run: Run, facts: number, tokens: number): void {
  run.removed -= tokens;
  run.result.factsDropped += facts;
  if (run.hasLookedUp || !run.last) return;
  addRequest(run, { output: LOOK_UP_OUTPUT });
  run.removed -= LOOK_UP_OUTPUT;
  run.hasLookedUp = true;
  run.result.lookUps++;
}

/** A recording shows an agent that lost nothing. A live one reads files again and repeats commands after a carry. */
function readAgain(run: Run, { prices, cacheLifetime }: PricedRequest): void {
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

/** The place among the pending records at which a turn starts, or -1. */
function findNewTurn({ pending }: Run): number {
  // A turn has also ended where a reply is followed by a prompt that the client wrote, such as a task's report.
  const startsTurn = ({ prompt, entry }: Step, at: number): boolean =>
    prompt || (['user', 'note'].includes(entry.role) && pending[at - 1]?.entry.role === 'assistant');
  return pending.findIndex(startsTurn);
}

/** An outline has no text to carry, so its carry is taken to fill the room. */
function carryOf({ recording, context }: Run, history: Entry[]): Carry {
  if (!recording.isOutline)
    return renderCarry(history, { id: 'replayed', project: recording.cwd ?? '', historyFile: SAVED_AT });
  const tokensBefore = context - recording.base;
  return { text: '', tokensBefore, tokensAfter: roomFor(tokensBefore) + USUAL_ESSENTIALS };
}

/** Offers the text of a real carry for all but the `later` records, and says whether it was taken. */
function replaceHistory(run: Run, request: PricedRequest, context: ContextUse, later: Step[]): boolean {
  const { recording, last = request, pending } = run;
  const history = run.history.slice(0, run.history.length - later.length);
  const carry = carryOf(run, history);
  const draft = { ...carry, firstContext: run.context, lastContext: run.context };
  if (!findEffect(tell(run, { type: 'carry', automatic: true, context }, { draft }), 'replace-history')) return false;

  // The last reply goes with its thinking. Whatever else the context grew by since then is taken to stay.
  const taken = pending.slice(0, pending.length - later.length);
  const results = recording.scale * sumOf(taken, (step) => step.givenTokens);
  const replaced = Math.min(last.context + last.tokens.output + results, request.context - sizeOf(run, later));
  const tokens = recording.scale * carry.tokensAfter;
  run.removed = replaced - recording.base - tokens;
  run.carried = {
    tokens,
    requestsSince: 0,
    reread: 0,
    takeMissing: trackMissing(carry.text, (pending[0]?.index ?? 0) + taken.length),
  };
  run.result.carries++;
  tell(run, { type: 'history-replaced', by: 'carry' });
  if (later.length > 0) tell(run, { type: 'prompt', text: '' });
  return true;
}

/** Reports the requests so far where a plugin would, and says whether the history was then replaced. */
function idleBefore(run: Run, request: PricedRequest): boolean {
  const { last, pending, recording } = run;
  const newTurn = findNewTurn(run);
  const midTurn = newTurn < 0;
  if (!last || pending.length === 0 || (midTurn && !run.isWatched)) return false;
  const { model, cacheLifetime } = last;
  const context = { tokens: run.context, window: recording.window, isCold: request.isCold, model, cacheLifetime };
  const requests = run.unreported.splice(0).map(requestOfSize);
  const effects = tell(run, {
    type: 'idle',
    context,
    requests,
    midTurn,
    headless: recording.isHeadless,
  });
  run.isWatched = findEffect(effects, 'watch-requests')?.wanted === true;
  if (!findEffect(effects, 'request-carry')) return false;
  return replaceHistory(run, request, context, midTurn ? [] : pending.slice(newTurn));
}

function compact(run: Run, removed = 0): void {
  run.removed = removed;
  run.unreported = [];
  run.carried = undefined;
  run.postponed = undefined;
  tell(run, { type: 'history-replaced', by: 'summary' });
}

/** The history stays as it is, without the client's summary. */
function postponeCompaction(run: Run, last: PricedRequest, request: PricedRequest): void {
  const isOfCompaction = (entry: Entry): boolean => entry.role === 'compact' || roleOf(entry) === 'summary';
  const dropped = new Set(run.pending.map(({ entry }) => entry).filter(isOfCompaction));
  run.history = run.history.filter((entry) => !dropped.has(entry));
  run.pending = run.pending.filter(({ entry }) => !dropped.has(entry));
  run.removed = request.context - run.context - sizeOf(run, run.pending);
  run.postponed = { from: last.context, to: request.context };
}

/** Where the vendor's cache missed, the simulated one misses by the same share of the history. */
function cachedPart({ recording: { base }, context }: Run, last: PricedRequest, cached: number): number {
  if (cached <= base) return cached;
  if (cached >= last.context) return context + cached - last.context;
  return base + ((cached - base) / (last.context - base)) * (context - base);
}

/** Follows what the client did to its history before the request. Returns the tokens that are still cached. */
function followClient(run: Run, request: PricedRequest): number {
  const { last, pending, context } = run;
  const cached = request.tokens.cacheRead;
  if (!last) return cached;
  const compaction = pending.find(({ entry }) => entry.role === 'compact');
  if (!compaction) {
    // What a client drops by itself may be what is gone already.
    if (request.context < last.context && run.removed > 0) run.removed *= request.context / last.context;
    return cachedPart(run, last, cached);
  }
  const wasFull = !compaction.entry.carried && last.context > FULL_SHARE * compactionLimit(run.recording.window);
  if (!wasFull || context >= FULL_SHARE * last.context) {
    compact(run);
    return cached;
  }
  postponeCompaction(run, last, request);
  return request.isCold ? cached : context;
}

/** As many uncached tokens as were recorded are of the recorded kinds, and any more are written to the cache. */
function splitUncached({ tokens, context, cacheLifetime }: PricedRequest, uncached: number): Tokens {
  const recorded = context - tokens.cacheRead;
  const share = recorded > 0 ? Math.min(1, uncached / recorded) : 0;
  const split = {
    ...NO_TOKENS,
    input: share * tokens.input,
    cacheWrite5m: share * tokens.cacheWrite5m,
    cacheWrite1h: share * tokens.cacheWrite1h,
  };
  split[writeKind(cacheLifetime)] += uncached - share * recorded;
  return split;
}

function send(run: Run, request: PricedRequest): void {
  const { base, isFlat } = run.recording;
  const stillCached = followClient(run, request);
  const isCarried = idleBefore(run, request);
  const { postponed } = run;
  const isFull = postponed !== undefined && run.removed < 0 && request.context - run.removed > postponed.from;
  if (isFull) compact(run, Math.max(0, request.context - postponed.to));

  const least = run.carried ? base + run.carried.tokens : Math.min(request.context, base);
  const context = Math.max(least, request.context - run.removed);
  // In the flat model the whole prefix stays cached when the history is replaced.
  const prefixKept = isFlat ? base : PREFIX_KEPT * base;
  const cached = Math.min(context, stillCached, isCarried || isFull ? prefixKept : context);
  // The prefix comes first in a request, so it is read from the cache whenever anything is.
  const leftOut = Math.min(run.removedFromPrefix, base);
  const notRead = cached > 0 ? Math.min(leftOut, cached) : 0;
  const uncached = splitUncached(request, context - cached - (leftOut - notRead));
  const readAndWritten = { cacheRead: cached - notRead, output: request.tokens.output };
  // What was new in a dropped request is new in the next one, so it is still paid for.
  charge(run, request, run.dropsRequest ? uncached : { ...uncached, ...readAndWritten });

  run.last = request;
  run.context = context;
  run.pending = [];
  run.hasLookedUp = false;
  run.dropsRequest = false;
  run.unreported.push(context);
  readAgain(run, request);
}

/** Returns the record with the output that the model would have seen. */
function giveResult(run: Run, step: Step): Entry {
  const { settings, filters, observe } = run.trial;
  const savedAt = settings['compress.spill'] ? SAVED_AT : undefined;
  const compress: Setup['compress'] = (result, context) => {
    const outcome = compressRecorded(step, result, { ...context, filters, savedAt });
    observe?.(step, result, outcome);
    return outcome;
  };
  const result = resultOf(step);
  const context = { tokens: run.context, window: run.recording.window };
  const output = effectText(
    tell(run, { type: 'tool-result', envelope: { result }, context }, { compress }),
    'replace-result',
  );
  if (output === undefined) return step.entry;
  run.result.outputsShrunk++;
  const dropped = countDropped(step, result.output, output);
  if (dropped > 0) lookUp(run, dropped, run.recording.scale * step.givenTokens);
  return { ...step.entry, output };
}

function startRun(recording: Recording, trial: Trial, result: Simulated, agent?: string): Run {
  const { capabilities = RULE_FILE_ONLY, isSupported, isBarred } = recording.client;
  // Whoever sets `suggest` is taken to follow every suggestion.
  const settings: Settings = trial.settings.carry === 'suggest' ? { ...trial.settings, carry: 'auto' } : trial.settings;
  const setup: Setup = {
    settings,
    capabilities: { ...capabilities, ...trial.capabilities },
    conversation: { mode: 'on' },
    agent,
    idleTools: recording.idleTools,
    recentlyUsed: recording.recentlyUsed,
  };
  const levers = isSupported && !isBarred ? trial.levers.filter((lever) => lever.isAvailable?.(setup)) : [];
  return {
    recording,
    trial,
    setup,
    states: new Map(levers.map((lever) => [lever, undefined])),
    result,
    context: 0,
    removed: 0,
    removedFromPrefix: 0,
    history: [],
    pending: [],
    unreported: [],
    isWatched: true,
    hasLookedUp: false,
  };
}

function play(run: Run): void {
  tell(run, run.setup.agent ? { type: 'subagent-start' } : { type: 'start', source: 'new' });
  tell(run, { type: 'choose-tools', findRecentlyCalled: async () => undefined });
  const texts = [...(run.recording.clientTexts ?? [])];
  for (const step of run.recording.steps) {
    const due = texts.splice(0, texts.findLastIndex(({ req }) => req <= (step.entry.req ?? -1)) + 1);
    for (const text of due) tell(run, { type: 'client-text', ...text, findRecentlyUsed: async () => undefined });
    if (step.poll) tell(run, step.poll);
    for (const request of step.requests) send(run, request);
    if (step.prompt) tell(run, { type: 'prompt', text: step.given });
    const missing = run.carried?.takeMissing(step) ?? [];
    if (missing.length > 0) lookUp(run, missing.length, sizeOf(run, [...new Set(missing.map(({ holder }) => holder))]));
    run.history.push(step.entry.role === 'tool' && run.states.size > 0 ? giveResult(run, step) : step.entry);
    run.pending.push(step);
  }
}

export function simulate(recording: Recording, trial: Trial): Simulated {
  const result = {
    bill: 0,
    dollars: 0,
    rereadingDollars: 0,
    outputsShrunk: 0,
    carries: 0,
    factsDropped: 0,
    lookUps: 0,
  };
  play(startRun(recording, trial, result));
  for (const subagent of recording.subagents) play(startRun(subagent, trial, result, subagent.name));
  return result;
}

/** Every lever, with these settings and filters. */
export function trialOf(settings: Settings = defaultSettings(), filters: readonly Filter[] = BUILT_IN_FILTERS): Trial {
  return { levers: LEVERS, settings, filters };
}

export function asRecorded(recording: Recording): Simulated {
  return simulate(recording, { ...trialOf(), levers: [] });
}
