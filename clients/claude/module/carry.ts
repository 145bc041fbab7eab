import { CARRY_LINE } from '../../../hooks/history/carry/opening.ts';
import { AUTOMATIC, findTold, NOT_NOW, OWN_COMPACTIONS, UNDO } from '../marks.ts';
import type { Engine, On } from './api.ts';
import { ask, withoutName } from './ask.ts';
import { agentOf, run } from './state.ts';

/**
 * A carry is a compaction that the module answers. The client pays for a summary of any compaction that is left
 * unanswered, so every path here ends in an answer.
 */

const ATTACHED_AGAIN = ['nested_memory', 'skill_listing', 'agent_listing_delta'];
const TIMEOUT_MS = 120_000;
const NO_ANSWER = 'tersel kept the history, because it was not packed in time. See: tersel doctor';

/** Not waited for, since the client runs it only once it is idle. */
export function runCompact($: Engine, args: string): void {
  $.command.run({ command: 'compact', args }).catch((error) => $.ui.log(`kept the history: ${error}`));
}

/** Within a turn only a threshold starts a compaction. Call it when no tool is running, since one would inherit it. */
export async function carryBeforeNextRequest($: Engine): Promise<void> {
  run.isProvoked = true;
  run.replaced ??= {
    percent: await $.env.get('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'),
    window: await $.env.get('CLAUDE_CODE_AUTO_COMPACT_WINDOW'),
  };
  // On some models the percentage counts only where a window is set.
  await $.env.set(
    'CLAUDE_CODE_AUTO_COMPACT_WINDOW',
    run.replaced.window ?? String((await $.session.usage()).context.window),
  );
  await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', '0.1');
}

export async function restoreThreshold($: Engine): Promise<void> {
  if (!run.replaced) return;
  await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', run.replaced.percent);
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', run.replaced.window);
  run.replaced = undefined;
}

/** The transcript is written late, so the program waits until it has this row. */
async function lastRow($: Engine, midTurn: boolean): Promise<string | undefined> {
  if (midTurn || !run.isInteractive) return agentOf().delivered ?? (await $.session.messages({ last: 1 }))[0]?.uuid;
  // A rewind leaves no trace in the transcript until another row follows it.
  return (await $.session.append({ message: { type: 'system', name: 'tersel.end', content: [] } })).uuid;
}

async function answerCompaction($: Engine, instructions: string, midTurn: boolean): Promise<object> {
  const { tokens, window } = (await $.session.usage()).context;
  const automatic = instructions === AUTOMATIC;
  const by = instructions === UNDO ? 'undo' : 'carry';
  const moment = { mid_turn: midTurn, isCold: automatic && run.wasCold, last_row: await lastRow($, midTurn) };
  const { messages, reply } =
    (await ask($, `tersel.${by}`, { automatic, tokens, window, ...moment }, TIMEOUT_MS)) ?? {};
  run.failures = reply ? 0 : run.failures + 1;
  run.chancesToPass = run.failures ** 2 - 1;
  if (!messages || !reply) return { skip: reply ?? NO_ANSWER };
  run.answered = { by, line: reply };
  return { messages };
}

/** The plain list of messages also has what earlier compactions took away, and this one does not. */
async function textsInContext($: Engine): Promise<string[]> {
  const history = await $.session.messages({ as: 'api' });
  return history.flatMap(({ content }) => content).map(({ text = '' }) => text);
}

const findCarry = (texts: string[]): string | undefined => texts.find((text) => CARRY_LINE.test(text));

export function registerCarry(on: On): void {
  on('session.compact', { instructions: OWN_COMPACTIONS }, async ($, event) =>
    answerCompaction($, event.instructions ?? '', false),
  ).catch(async () => ({ skip: NO_ANSWER }));

  // This comes only before a summary, so no answer of the module's is about to be stored.
  on('classic.PreCompact', {}, async (_$, event, next) => {
    run.answered = undefined;
    if (!run.replaced && !OWN_COMPACTIONS.includes(event.custom_instructions ?? '')) return next(event);
    run.wasPassedOver = true;
    return { block: NOT_NOW };
  });

  on('session.compact', { trigger: ['auto', 'precompute'] }, async ($, event, next) => {
    if (!run.isProvoked) return next(event);
    // The threshold holds for the whole process. A loop that really lacks room is asked again before its next request.
    if (event.agentId || event.trigger !== 'auto' || !run.replaced) return { skip: NOT_NOW };
    await restoreThreshold($);
    return answerCompaction($, AUTOMATIC, true);
  }).catch(async (_$, event, next) => (run.isProvoked ? { skip: NO_ANSWER } : next(event)));

  on('session.append', { door: 'delivery' }, async (_$, event, next) => {
    agentOf(event.agentId).delivered = event.uuid;
    return next(event);
  });

  on('session.append', { door: 'compaction' }, async ($, event, next) => {
    const stored = await next(event);
    const done = event.agentId ? undefined : run.answered;
    if (!done) return stored;
    run.answered = undefined;
    // A resumed conversation shows nothing from before the new history, so the line comes after it.
    $.ui.log(withoutName(done.line));
    await ask($, 'tersel.replaced', { by: done.by });
    return stored;
  });

  on('session.load', {}, async ($, event, next) => {
    if (!event.id || !event.messages) return next(event);
    const carry = findCarry(await textsInContext($));
    const loaded = await next(event);
    const texts = await textsInContext($);
    const history = texts.join('\n');
    const found = findTold((text) => history.lastIndexOf(text));
    await ask($, 'tersel.replaced', { by: findCarry(texts) === carry ? 'rewind' : 'branch', found });
    return loaded;
  });

  // The client forgets what it has attached, and would send a second copy of what the carry holds.
  on('prompt.attachment', { type: ATTACHED_AGAIN }, async ($, event, next) => {
    const carry = event.agentId ? undefined : findCarry(await textsInContext($));
    const body = event.text.replace(/^Contents of .*:\n/, '').trim();
    return carry?.includes(body) ? { text: null } : next(event);
  });
}
