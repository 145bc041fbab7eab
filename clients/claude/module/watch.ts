import { ATTENDED_HOST, AUTOMATIC } from '../marks.ts';
import type { Engine, On } from './api.ts';
import { ask, withoutName } from './ask.ts';
import { carryBeforeNextRequest, restoreThreshold, runCompact } from './carry.ts';
import { agentOf, type Moment, run } from './state.ts';

/** Reports each agent's requests, and starts a carry at the moments when the program asks for one. */

/** So that the cache is certainly cold when the timer fires. */
const MARGIN_MS = 1000;

const MORE_THAN_TEXT = { door: 'tool-result', message: { content: { content: { type: /^(?!text$)/ } } } };

/** Empties the agent's lists. */
function takeNews(agentId?: string): object {
  const { requests, announced, withdrawn } = agentOf(agentId);
  const tools = [...(run.session?.moved ?? [])];
  return {
    agent_id: agentId,
    requests: requests.splice(0),
    deferred: { tools, announced: announced.splice(0), withdrawn: withdrawn.splice(0) },
  };
}

/** A run that the agent starts from an app inherits that app's entry point. */
async function isAttended($: Engine): Promise<boolean> {
  if (run.isInteractive) return true;
  const entryPoint = (await $.env.get('CLAUDE_CODE_ENTRYPOINT')) ?? '';
  return ATTENDED_HOST.test(entryPoint) && !(await $.env.get('CLAUDE_CODE_CHILD_SESSION'));
}

/** Reports on the main agent, and says whether to carry now. */
async function report($: Engine, moment: Moment): Promise<boolean> {
  const { context, promptCache } = await $.session.usage();
  const known = { model: run.model, tokens: context.tokens, window: context.window, cacheLifetime: promptCache?.ttl };
  const headless = !(await isAttended($));
  const answer = await ask($, 'tersel.idle', { ...takeNews(), ...known, headless, ...moment });
  run.watches = answer?.watch === true;
  if (answer?.notice) $.ui.log(withoutName(answer.notice));
  // One interruption delays nothing, but a carry that never ends must not hold up every turn.
  if (!answer?.carry || run.chancesToPass-- > 0) return false;
  run.wasCold = moment.isCold;
  return true;
}

/** What was waiting was meant for the history as it stood. */
function stopWaiting(): void {
  run.coldTimer?.cancel();
  run.waiting = undefined;
}

async function carryWhenCold($: Engine): Promise<void> {
  const { expiresAt = 0 } = (await $.session.usage()).promptCache ?? {};
  const left = expiresAt - (await $.clock.now());
  run.coldTimer?.cancel();
  if (left <= 0) return;
  run.coldTimer = $.clock.after(left + MARGIN_MS, async () => {
    // A request outside a turn may have kept the cache warm.
    if ((await $.session.usage()).promptCache?.isWarm) return carryWhenCold($);
    if (await report($, { isCold: true })) runCompact($, AUTOMATIC);
  });
}

async function onResume($: Engine, moment: Moment): Promise<void> {
  const isDue = await report($, moment);
  if (!run.isInteractive) run.waiting = { ...moment, isDue };
  else if (isDue) run.coldTimer = $.clock.after(0, () => runCompact($, AUTOMATIC));
}

export function registerWatch(on: On): void {
  on('classic.SessionStart', {}, async ($, event, next) => {
    run.hearsScriptEvents = true;
    if (event.agent_id) return next(event);
    const { context_tokens: tokens, prompt_cache_likely_expired: isCold } = event;
    stopWaiting();
    run.model = event.model ?? run.model;
    // This comes before the script, which would otherwise suggest the carry that the module is about to make.
    if (tokens) await onResume($, { tokens, isCold });
    return next(event);
  });

  on('session.load', {}, async (_$, event, next) => {
    stopWaiting();
    return next(event);
  });

  on('prompt.submit', {}, async ($, event, next) => {
    if (!run.waiting || event.turnId || event.attachments) return next(event);
    const { isDue, ...moment } = run.waiting;
    const isCold = moment.isCold || (await $.session.usage()).promptCache?.isWarm === false;
    if ((isDue || isCold) && (await report($, { ...moment, isCold }))) await carryBeforeNextRequest($);
    return next(event);
  });

  on('turn.start', {}, async (_$, event, next) => {
    if (!event.agentId) stopWaiting();
    return next(event);
  });

  on('session.append', MORE_THAN_TEXT, async (_$, event, next) => {
    agentOf(event.agentId).hasUnseenMedia = true;
    return next(event);
  });

  on('turn.step', {}, async function* ($, event, next) {
    // Where automatic compaction is turned off, none has come.
    if (!event.agentId) await restoreThreshold($);
    const agent = agentOf(event.agentId);
    const loads = agent.loads.splice(0);
    agent.hasUnseenMedia = false;
    const result = yield* next(event);
    // The model's own row is now the last.
    agent.delivered = undefined;
    if (result.usage) agent.requests.push({ ...result.usage, loads });
    if (event.agentId) return result;
    // By now no subagent can still be acting on a threshold that has been restored.
    run.isProvoked = run.replaced !== undefined;
    run.model = result.usage?.model ?? run.model;
    return result;
  });

  on('classic.PostToolBatch', {}, async ($, event, next) => {
    // Other hooks go first, so that no process inherits the lowered threshold.
    const result = await next(event);
    if (event.agent_id || run.watches === false || agentOf().hasUnseenMedia) return result;
    if (await report($, { mid_turn: true })) await carryBeforeNextRequest($);
    return result;
  });

  on('turn.complete', {}, async ($, event, next) => {
    if (event.agentId) {
      const news = takeNews(event.agentId);
      // Only deferred tools are credited to a subagent.
      if (run.session?.moved.size) await ask($, 'tersel.idle', news);
      return next(event);
    }
    await restoreThreshold($);
    run.isProvoked = false;
    const result = await next(event);
    // Someone who has interrupted a turn is about to correct or rewind it, so that turn counts as going on.
    const isAnswered = event.reason === 'answer';
    const isDue = (await report($, { mid_turn: !isAnswered })) && isAnswered;
    if (!run.isInteractive) {
      run.waiting = { isDue };
      return result;
    }
    await carryWhenCold($);
    // From a timer the module would not hear this call. A busy client refuses, and the next turn's end is the next chance.
    if (isDue) await $.session.compact({ instructions: AUTOMATIC }).catch(() => {});
    return result;
  });
}
