import { join } from 'node:path';
import { compacted } from '../../hooks/compact.ts';
import { catchUp, promptSubmit } from '../../hooks/prompt-submit.ts';
import { sessionStart, subagentStart } from '../../hooks/session-start.ts';
import { type Conversation, fileName, readState, updateState } from '../../hooks/state/conversation.ts';
import type { Machine } from '../../hooks/state/machine.ts';
import { UNANSWERED } from '../../rules/commands.ts';
import { anyIsUsers } from '../answers.ts';
import { replacementOf } from '../results.ts';
import { type Dialect, type Payload, textOf } from '../run-hook.ts';
import { copilotHome } from './home.ts';
import { openResult } from './tools.ts';

function sessionFolder(machine: Machine, id: string): string {
  return join(copilotHome(machine), 'session-state', fileName(id));
}

/** A subagent's events carry its own id as the session's. Its parent was noted when it started. */
function conversationOf(machine: Machine, sessionId: string): Conversation {
  const own: Conversation = { machine, client: 'copilot-cli', id: sessionId, standingRules: true };
  const { parent } = readState(own);
  const id = parent ?? sessionId;
  return { ...own, id, agent: parent && sessionId, transcript: join(sessionFolder(machine, id), 'events.jsonl') };
}

/** In the terminal the hook sees a skill's expanded text, and gets the command back from that. */
function asTyped(prompt: string): string {
  const name = /^The user explicitly invoked the "\/([\w-]+)" skill/.exec(prompt)?.[1];
  if (!name || !prompt.includes(UNANSWERED)) return prompt;
  return `/tersel:${name} ${/^ARGUMENTS: (.*)$/m.exec(prompt)?.[1] ?? ''}`;
}

function onPrompt(conversation: Conversation, prompt: string): object {
  const { machine } = conversation;
  const folders = [copilotHome(machine), join(machine.cwd, '.github')];
  const isTaken = (name: string): boolean => anyIsUsers(folders.map((one) => join(one, 'skills', name, 'SKILL.md')));
  const machineMade = /^\s*<system_notification>/.test(prompt);
  const { reply, context } = promptSubmit(conversation, { text: asTyped(prompt), machineMade, isTaken });
  return reply ? { handled: true, responseContent: reply } : { additionalContext: context };
}

async function onTool(conversation: Conversation, payload: Payload): Promise<object> {
  // The one folder outside the project that the model reads without asking.
  const spillFolder = join(sessionFolder(conversation.machine, conversation.id), 'files', 'tersel');
  const textResultForLlm = await replacementOf(conversation, openResult(payload), { spillFolder });
  if (textResultForLlm !== undefined) return { modifiedResult: { resultType: 'success', textResultForLlm } };
  // No event follows a compaction, so a tool's result is the first chance to say again that tersel is off.
  return { additionalContext: conversation.agent ? undefined : catchUp(conversation) };
}

export const answer: Dialect = async (payload, machine, [event] = []) => {
  const sessionId = textOf(payload.sessionId);
  // VS Code runs the hooks of the same folder. It names the event in the payload, and takes none of these answers.
  if (sessionId === undefined || 'hookEventName' in payload || 'hook_event_name' in payload) return undefined;
  const conversation = conversationOf(machine, sessionId);
  const agent = textOf(payload.agentId) ?? conversation.agent;
  switch (event) {
    case 'sessionStart':
      // Only for the books: this event's context is not stored, so using it would change the prompt's prefix.
      sessionStart(conversation, { fresh: payload.source !== 'resume' });
      return undefined;
    case 'preCompact':
      if (agent) compacted(conversation);
      else sessionStart(conversation, { fresh: true });
      return undefined;
    case 'subagentStart':
      if (agent) updateState({ ...conversation, id: agent }, { parent: conversation.id });
      return { additionalContext: subagentStart({ ...conversation, agent }) };
    case 'userPromptSubmitted':
      return agent ? undefined : onPrompt(conversation, textOf(payload.prompt) ?? '');
    case 'postToolUse':
      return onTool({ ...conversation, agent }, payload);
    default:
      return undefined;
  }
};
