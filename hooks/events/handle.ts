import { answerCommand } from '../commands/answer.ts';
import type { LiveConversation } from '../conversation/conversation.ts';
import type { Effects } from '../conversation/effects.ts';
import { findEffect } from '../conversation/effects.ts';
import type { Event } from '../conversation/events.ts';
import { leaveSignOfLife } from '../conversation/heard.ts';
import { currentMode } from '../conversation/state.ts';
import { LEVERS } from '../levers/index.ts';
import type { Handler } from '../levers/lever.ts';
import { forgetRecent } from '../levers/output/recent.ts';
import { isReviewDue } from '../levers/pauses.ts';
import { attempt, logError } from '../platform/error-log.ts';
import { sweepIfDue } from '../storage/due.ts';
import { onHistoryReplaced, packAtCompaction } from './compaction.ts';
import { onEnd } from './end.ts';
import { onPrompt } from './prompt.ts';
import { onStart, onSubagentStart } from './start.ts';
import { onToolResult } from './tool-result.ts';

/** The build makes each `import()` a bundle of its own, so the common events never load the code of the rare ones. */
async function dispatch(conversation: LiveConversation, event: Event): Promise<Effects> {
  switch (event.type) {
    case 'start':
      return onStart(conversation, event);
    case 'subagent-start':
      return onSubagentStart(conversation, event);
    case 'prompt':
      return onPrompt(conversation, event);
    case 'command':
      return answerCommand(conversation, event);
    case 'tool-call':
      return (await import('./tool-call.ts')).onToolCall(conversation, event);
    case 'tool-result':
      return onToolResult(conversation, event);
    case 'before-compaction':
      await packAtCompaction(conversation);
      return [];
    case 'history-replaced':
      return onHistoryReplaced(conversation, event);
    case 'output-dropped':
      forgetRecent(conversation);
      return [];
    case 'carry': {
      const effects = await (await import('../levers/carry/carry.ts')).carryInPlace(conversation, event);
      // A pointer to text that is about to be folded would be wrong, and a missed one costs little.
      if (findEffect(effects, 'replace-history')) forgetRecent(conversation);
      return effects;
    }
    case 'undo':
      return (await import('../levers/carry/undo.ts')).rebuildHistory(conversation, event);
    case 'end':
      return onEnd(conversation, event);
    case 'list-tools':
      return (await import('./own-tools.ts')).listTools(conversation);
    case 'use-tool':
      return (await import('./own-tools.ts')).useTool(conversation, event.name, event.input);
    default:
      return [];
  }
}

async function askLevers(conversation: LiveConversation, event: Event): Promise<Effects> {
  const effects: Effects = [];
  for (const { on } of LEVERS) {
    const handler = on?.[event.type] as Handler | undefined;
    if (handler) effects.push(...(await handler(conversation, event)));
  }
  return effects;
}

/** What is done about once a day. */
async function doChores(conversation: LiveConversation): Promise<void> {
  await sweepIfDue(conversation);
  try {
    if (isReviewDue(conversation.machine)) (await import('../levers/review.ts')).reviewLevers(conversation.machine);
  } catch (error) {
    logError(conversation.machine, conversation.client, error);
  }
}

const TOOL_EVENTS: Event['type'][] = ['tool-call', 'tool-result', 'list-tools', 'use-tool'];

/** The other events can come from a part of the client, such as its badge, that loads when the rest does not. */
const SIGNS_OF_LIFE: Event['type'][] = ['start', 'prompt', 'tool-result'];

/** A command may have worked the switch, and a plugin redraws its badge from every answer that is not about a tool. */
function reportsMode({ capabilities }: LiveConversation, { type }: Event, effects: Effects): boolean {
  if (type === 'command' && effects.length > 0) return true;
  return capabilities.badge === 'plugin' && !TOOL_EVENTS.includes(type);
}

/** Does all that tersel does about an event. If it throws, the caller must let the client carry on unchanged. */
export async function handle(conversation: LiveConversation, event: Event): Promise<Effects> {
  if (SIGNS_OF_LIFE.includes(event.type)) attempt(conversation, () => leaveSignOfLife(conversation));
  if (event.type === 'start' || event.type === 'prompt') await doChores(conversation);
  const effects = [...(await dispatch(conversation, event)), ...(await askLevers(conversation, event))];
  if (reportsMode(conversation, event, effects)) {
    // Broken settings must not take away the reply that explains them.
    attempt(conversation, () => effects.push({ type: 'mode', mode: currentMode(conversation) }));
  }
  return effects;
}
