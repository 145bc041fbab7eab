import { NO_TOKENS, requestOfSize, type Tokens, writeKind } from '../../../hooks/billing/request.ts';
import { BUILT_IN_FILTERS } from '../../../hooks/compress/filters/built-in.ts';
import type { Filter } from '../../../hooks/compress/filters/schema.ts';
import { type Capabilities, USUAL_CAPABILITIES } from '../../../hooks/conversation/capabilities.ts';
import { effectText, findEffect } from '../../../hooks/conversation/effects.ts';
import type { ContextUse } from '../../../hooks/conversation/events.ts';
import { roomFor } from '../../../hooks/history/carry/sizes.ts';
import { type Carry, renderCarry } from '../../../hooks/history/carry/text.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import { PREFIX_KEPT } from '../../../hooks/levers/carry/policy.ts';
import { LEVERS } from '../../../hooks/levers/index.ts';
import type { Setup } from '../../../hooks/levers/lever.ts';
import { defaultSettings } from '../../../hooks/settings/load.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { sumOf } from '../figures.ts';
import type { PricedRequest } from '../spend/steps.ts';
import { compact, followClient } from './client-history.ts';
import { compressRecorded, countDropped, resultOf, SAVED_AT, trackMissing } from './output.ts';
import type { Recording, Step } from './recording.ts';
import { charge, lookUp, type Run, readAgain, type Simulated, sizeOf, type Trial, tell } from './run.ts';

/** Plays a recorded conversation as its client would: it tells the levers of each event, and does what they decide. */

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
