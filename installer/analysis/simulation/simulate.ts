import { cachePricesOf } from '../../../hooks/billing/prices.ts';
import type { Seen } from '../../../hooks/compress/types.ts';
import { roleOf } from '../../../hooks/history/carry/records.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import { isCarryDue, PREFIX_KEPT, prefixOf, removesEnough } from '../../../hooks/levers/carry/policy.ts';
import { definitionTokens, LOAD_CALL_TOKENS, NAME_TOKENS } from '../../../hooks/levers/deferred-tools/sizes.ts';
import { type Carried, carryOf } from './carried.ts';
import type { CarryLever, Levers } from './levers.ts';
import type { Shrinker } from './shrinker.ts';
import type { Recording, Request, Step } from './types.ts';

export interface Simulated {
  /** In tokens at the input price of each request's model. */
  bill: number;
  dollars: number;
  outputsShrunk: number;
  carries: number;
  factsDropped: number;
  /** The extra requests that fetched those facts again. */
  lookUps: number;
}

/** A conversation as it would have gone. Its sizes are in the vendor's tokens. */
interface Run {
  recording: Recording;
  levers: Levers;
  result: Simulated;
  /** The last request as it was recorded, and its context as simulated. */
  last?: Request;
  context: number;
  /** How much smaller than the recorded context the simulated one is. */
  removed: number;
  /** The records as the transcript would have them, with their outputs shrunk. */
  history: Entry[];
  /** The records since the last request. */
  pending: Step[];
  recent: Seen[];
  /** What the rent rule is given. */
  contexts: number[];
  prefixTokens?: number;
  floorTokens?: number;
  carried?: Carried;
  /** The size at which the client will make a compaction that a carry has put off. */
  fullAt?: number;
  /** All the facts that one request lacked are fetched together. */
  hasLookedUp: boolean;
  /** The tools that are deferred and not yet loaded. */
  deferred: string[];
}

/** What the model writes to ask for a record again. */
const LOOK_UP_OUTPUT = 100;
/** A client that compacts a larger context than this is taken to have done so because it was full. */
const FULL_CONTEXT = 140_000;
/** It would not have done so with a context below this share of that size. */
const ROOMY_SHARE = 0.9;

function charge({ result }: Run, { prices }: Request, tokens: number): void {
  result.bill += tokens;
  result.dollars += (tokens * prices.input) / 1e6;
}

function sizeOf({ recording }: Run, steps: readonly Step[]): number {
  return recording.scale * steps.reduce((sum, step) => sum + step.writtenTokens + step.givenTokens, 0);
}

function add(run: Run, estimatedTokens = 0): void {
  run.removed -= run.recording.scale * estimatedTokens;
}

/** Where the vendor's cache missed, the simulated one misses by the same share of the history. */
function cachedPart({ recording: { base }, context }: Run, last: Request, { cached }: Request): number {
  if (cached <= base) return cached;
  if (cached >= last.context) return context + cached - last.context;
  return base + ((cached - base) / (last.context - base)) * (context - base);
}

/** One more request, after which the whole records are in context. */
function lookUp(run: Run, facts: number, tokens: number): void {
  run.removed -= tokens;
  run.result.factsDropped += facts;
  if (run.hasLookedUp || !run.last) return;
  const { cacheRead, output } = run.last.prices;
  charge(run, run.last, cacheRead * run.context + output * LOOK_UP_OUTPUT);
  run.removed -= LOOK_UP_OUTPUT;
  run.hasLookedUp = true;
  run.result.lookUps++;
}

/** How many of the pending records a carry would take in, if the client had a chance to make one. */
function findChance({ pending }: Run, { midTurn }: CarryLever): number | undefined {
  // A turn has also ended where a reply is followed by a prompt that the client wrote, such as a task's report.
  const startsTurn = ({ prompt, entry }: Step, at: number): boolean =>
    prompt || (['user', 'note'].includes(entry.role) && pending[at - 1]?.entry.role === 'assistant');
  const next = pending.findIndex(startsTurn);
  if (next >= 0) return next;
  return midTurn && pending.length > 0 ? pending.length : undefined;
}

/** Makes a carry before the request where the hooks would, and says whether it did. */
function carryIfDue(run: Run, request: Request, lever: CarryLever): boolean {
  const { recording, levers, last, pending, contexts, prefixTokens = 0, floorTokens } = run;
  const taken = findChance(run, lever);
  if (taken === undefined || !last) return false;
  const prices = cachePricesOf(last.prices, last.lifetime);
  const { threshold } = lever;
  if (!isCarryDue({ contexts, prefixTokens, floorTokens, isCold: request.isCold, prices, threshold })) return false;

  const later = pending.slice(taken);
  const carried = carryOf(run.history.slice(0, run.history.length - later.length), (pending[0]?.index ?? 0) + taken);
  const after = recording.base + recording.scale * carried.tokens;
  if (carried.objection || (threshold === 0 && !removesEnough(run.context, prefixTokens + carried.tokens))) {
    run.floorTokens = run.context;
    return false;
  }
  // The last reply goes with its thinking. Whatever else the context grew by since then is taken to stay.
  const results = recording.scale * pending.slice(0, taken).reduce((sum, step) => sum + step.givenTokens, 0);
  const replaced = Math.min(last.context + last.output + results, request.context - sizeOf(run, later));
  Object.assign(run, { removed: replaced - after, carried, recent: [], contexts: [] });
  add(run, levers.rules?.start);
  if (later.length > 0) add(run, levers.rules?.reminder);
  run.result.carries++;
  return true;
}

/** From here the context is the recorded one again, with what tersel adds after a compaction. */
function compact(run: Run): void {
  Object.assign(run, { removed: 0, recent: [], contexts: [] });
  Object.assign(run, { carried: undefined, floorTokens: undefined, fullAt: undefined });
  add(run, run.levers.rules?.start);
  add(run, run.levers.rules?.workingState);
}

/** The history stays as it is, without the client's summary. */
function postponeCompaction(run: Run, last: Request, request: Request): void {
  const isOfCompaction = (entry: Entry): boolean => entry.role === 'compact' || roleOf(entry) === 'summary';
  const dropped = new Set(run.pending.map(({ entry }) => entry).filter(isOfCompaction));
  run.history = run.history.filter((entry) => !dropped.has(entry));
  run.pending = run.pending.filter(({ entry }) => !dropped.has(entry));
  run.removed = request.context - run.context - sizeOf(run, run.pending);
  run.fullAt = last.context;
}

/** Follows what the client did to its history before the request. Returns the tokens that are still cached. */
function followClient(run: Run, request: Request): number {
  const { last, pending, context } = run;
  if (!last) return request.cached;
  const compaction = pending.find(({ entry }) => entry.role === 'compact');
  if (!compaction) {
    // What a client drops by itself may be what is gone already.
    if (request.context < last.context && run.removed > 0) run.removed *= request.context / last.context;
    return cachedPart(run, last, request);
  }
  if (compaction.entry.carried || last.context <= FULL_CONTEXT || context >= ROOMY_SHARE * last.context) {
    compact(run);
    return request.cached;
  }
  postponeCompaction(run, last, request);
  return request.isCold ? request.cached : context;
}

/** The definitions come first in a request, so they are read from the cache whenever anything is. */
function leaveOutDeferred(run: Run, request: Request): void {
  const { recording, levers, deferred } = run;
  if (!levers.defer) return;
  const tokens = recording.scale * (definitionTokens(levers.defer, deferred) - NAME_TOKENS * deferred.length);
  const price = request.cached > 0 ? request.prices.cacheRead : request.uncachedPrice;
  charge(run, request, -price * Math.min(tokens, recording.base));
}

/** Before its first call, a deferred tool takes one more request, which writes its definition to the cache. */
function loadIfDeferred(run: Run, tool = ''): void {
  const { recording, levers, deferred, last } = run;
  if (!last || !deferred.includes(tool)) return;
  const { read, write } = cachePricesOf(last.prices, last.lifetime);
  const added = recording.scale * (levers.defer?.[tool] ?? 0) + LOAD_CALL_TOKENS;
  charge(run, last, read * run.context + write * added + last.prices.output * LOAD_CALL_TOKENS);
  run.deferred = deferred.filter((other) => other !== tool);
}

function send(run: Run, request: Request): void {
  const { recording, levers } = run;
  const { base, scale, isFlat } = recording;
  const stillCached = followClient(run, request);
  const isCarried = levers.carry !== undefined && carryIfDue(run, request, levers.carry);
  const isFull = run.removed < 0 && request.context - run.removed > (run.fullAt ?? Number.POSITIVE_INFINITY);
  if (isFull) compact(run);

  const least = run.carried ? base + scale * run.carried.tokens : Math.min(request.context, base);
  const context = Math.max(least, request.context - run.removed);
  // In the flat model the whole prefix stays cached when the history is replaced.
  const prefixKept = isFlat ? base : PREFIX_KEPT * base;
  const cached = Math.min(context, stillCached, isCarried || isFull ? prefixKept : context);
  const { read, write } = cachePricesOf(request.prices, request.lifetime);
  const asRecorded = Math.min(context - cached, request.context - request.cached);
  const input = read * cached + request.uncachedPrice * asRecorded + write * (context - cached - asRecorded);
  charge(run, request, input + request.prices.output * request.output);
  leaveOutDeferred(run, request);

  Object.assign(run, { last: request, context, pending: [], hasLookedUp: false });
  run.prefixTokens ??= prefixOf(context);
  if (isCarried) run.floorTokens = context;
  run.contexts.push(context);
}

/** Returns the record with the output that the model would have seen. */
function shrinkOutput(run: Run, step: Step, shrink: Shrinker): Entry {
  const { outcome, tokensSaved, dropped } = shrink(step, run.recent);
  if (outcome.action === 'keep') return step.entry;
  run.result.outputsShrunk++;
  add(run, -tokensSaved);
  if (dropped > 0) lookUp(run, dropped, run.recording.scale * step.givenTokens);
  return { ...step.entry, output: outcome.text };
}

export function simulate(recording: Recording, levers: Levers): Simulated {
  const { shrink, rules, defer = {} } = levers;
  const run: Run = {
    recording,
    levers,
    result: { bill: 0, dollars: 0, outputsShrunk: 0, carries: 0, factsDropped: 0, lookUps: 0 },
    context: 0,
    removed: 0,
    history: [],
    pending: [],
    recent: [],
    contexts: [],
    hasLookedUp: false,
    deferred: recording.idleTools.filter((tool) => Object.hasOwn(defer, tool)),
  };
  add(run, rules?.start);
  add(run, rules?.memory);
  for (const step of recording.steps) {
    for (const request of step.requests) send(run, request);
    loadIfDeferred(run, step.entry.tool);
    if (step.prompt) add(run, rules?.reminder);
    if (step.prompt && !recording.client.capabilities?.announcesRewinds) run.recent = [];
    const missing = run.carried?.takeMissing(step) ?? [];
    if (missing.length > 0) lookUp(run, missing.length, sizeOf(run, [...new Set(missing.map(({ holder }) => holder))]));
    run.history.push(shrink && step.entry.role === 'tool' ? shrinkOutput(run, step, shrink) : step.entry);
    run.pending.push(step);
  }
  return run.result;
}
