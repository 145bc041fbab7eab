import type { Engine, ModuleAnswers, On, Timer } from './api.ts';
import { ask, run, withoutName } from './ask.ts';
import {
  carryAfterTurn,
  carryBeforeNextRequest,
  carryWhenIdle,
  forgetDelivered,
  mayTryAgain,
  restoreThreshold,
  stopAnswering,
} from './carry.ts';

/** Reports the main agent's requests, and starts a carry at the moments when the program asks for one. */

/** So that the cache is certainly cold when the timer fires. */
const MARGIN_MS = 1000;

const MORE_THAN_TEXT = { door: 'tool-result', message: { content: { content: { type: /^(?!text$)/ } } } };

interface Moment {
  cold?: boolean;
  mid_turn?: boolean;
  tokens?: number;
}

let model: string | undefined;
let unreported: number[] = [];
/** Whether the program wants to hear of each request. Until it has said, the first batch of tools asks. */
let watches: boolean | undefined;
/** Without a terminal a carry can be made only within a turn, so this is reported when the next one starts. */
let waiting: Moment | undefined;
/** A carry is text, so it must wait until the model has seen an image, a document or a loaded tool. */
let hasUnseenMedia = false;
let coldTimer: Timer | undefined;

/** A command may have changed them. */
export function forgetSettings(): void {
  watches = undefined;
}

/** Whether to carry now. If the program does not answer, the history stays. */
async function report($: Engine, moment: Moment): Promise<boolean> {
  const { context, promptCache } = await $.session.usage();
  const requests = unreported;
  unreported = [];
  const known = { requests, model, tokens: context.tokens, window: context.window, cache_lifetime: promptCache?.ttl };
  const asked = ask($, 'tersel.idle', { ...known, headless: !run.isInteractive, ...moment });
  const answer = await asked.catch((): ModuleAnswers['tersel.idle'] => ({}));
  watches = answer.watch === true;
  if (answer.notice) $.ui.log(withoutName(answer.notice));
  return answer.carry === true && mayTryAgain();
}

async function carryWhenCold($: Engine): Promise<void> {
  const { expiresAt = 0 } = (await $.session.usage()).promptCache ?? {};
  const left = expiresAt - (await $.clock.now());
  coldTimer?.cancel();
  if (left <= 0) return;
  coldTimer = $.clock.after(left + MARGIN_MS, async () => {
    // A request outside a turn may have kept the cache warm.
    if ((await $.session.usage()).promptCache?.isWarm) return carryWhenCold($);
    if (await report($, { cold: true })) carryWhenIdle($, true);
  });
}

async function onResume($: Engine, moment: Moment): Promise<void> {
  if (!run.isInteractive) waiting = moment;
  else if (await report($, moment)) coldTimer = $.clock.after(0, () => carryWhenIdle($, moment.cold === true));
}

export function registerWatch(on: On): void {
  on('classic.SessionStart', {}, async ($, event, next) => {
    run.hearsScriptEvents = true;
    if (event.agent_id) return next(event);
    const { context_tokens: tokens, prompt_cache_likely_expired: cold } = event;
    coldTimer?.cancel();
    waiting = undefined;
    model = event.model ?? model;
    // This comes before the script, which would otherwise suggest the carry that the module is about to make.
    if (tokens) await onResume($, { tokens, cold });
    return next(event);
  });

  on('session.load', {}, async (_$, event, next) => {
    // What was waiting was meant for the history as it stood.
    coldTimer?.cancel();
    waiting = undefined;
    return next(event);
  });

  on('prompt.submit', {}, async ($, event, next) => {
    const moment = waiting;
    if (!moment || event.turnId || event.attachments) return next(event);
    if (await report($, moment)) await carryBeforeNextRequest($, moment.cold === true);
    return next(event);
  });

  on('turn.start', {}, async (_$, event, next) => {
    if (event.agentId) return next(event);
    coldTimer?.cancel();
    waiting = undefined;
    return next(event);
  });

  on('session.append', MORE_THAN_TEXT, async (_$, event, next) => {
    if (!event.agentId) hasUnseenMedia = true;
    return next(event);
  });

  on('turn.step', {}, async function* ($, event, next) {
    if (event.agentId) return yield* next(event);
    // Where automatic compaction is turned off, none has come.
    await restoreThreshold($);
    hasUnseenMedia = false;
    const result = yield* next(event);
    stopAnswering();
    forgetDelivered();
    if (result.usage) {
      const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = result.usage;
      unreported.push(input_tokens + cache_read_input_tokens + cache_creation_input_tokens);
      model = result.usage.model;
    }
    return result;
  });

  on('classic.PostToolBatch', {}, async ($, event, next) => {
    // Other hooks go first, so that no process inherits the lowered threshold.
    const result = await next(event);
    if (event.agent_id || watches === false || hasUnseenMedia) return result;
    if (await report($, { mid_turn: true })) await carryBeforeNextRequest($, false);
    return result;
  });

  on('turn.complete', {}, async ($, event, next) => {
    if (event.agentId) return next(event);
    await restoreThreshold($);
    stopAnswering();
    const result = await next(event);
    // Someone who has interrupted a turn is about to correct or rewind it, so that turn counts as going on.
    const isAnswered = event.reason === 'answer';
    const isDue = (await report($, { mid_turn: !isAnswered })) && isAnswered;
    if (run.isInteractive) await carryWhenCold($);
    if (isDue && run.isInteractive) await carryAfterTurn($);
    else if (isDue) waiting = {};
    return result;
  });
}
