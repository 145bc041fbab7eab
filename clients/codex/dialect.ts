import { join } from 'node:path';
import { compacted } from '../../hooks/compact.ts';
import { catchUp, promptSubmit } from '../../hooks/prompt-submit.ts';
import { sessionStart, subagentStart } from '../../hooks/session-start.ts';
import type { Conversation } from '../../hooks/state/conversation.ts';
import { anyIsUsers, withContext } from '../answers.ts';
import { replacementOf } from '../results.ts';
import { type Dialect, textOf } from '../run-hook.ts';
import { codexHome } from './home.ts';
import { openResult } from './tools.ts';

/** Codex has no custom slash commands, so they are skills, which are called with a dollar sign. */
function onPrompt(conversation: Conversation, prompt: string): object | undefined {
  const { machine } = conversation;
  const folders = [codexHome(machine), join(machine.home, '.agents'), join(machine.cwd, '.agents')];
  const isTaken = (name: string): boolean => anyIsUsers(folders.map((one) => join(one, 'skills', name, 'SKILL.md')));
  const { reply, context } = promptSubmit(conversation, { text: prompt.replace(/^\s*\$/, '/'), isTaken });
  if (!reply) return withContext('UserPromptSubmit', context);
  return { decision: 'block', reason: reply.replace(/(?<= )\/(?=[a-z]+[ ,.])/g, '$$') };
}

export const answer: Dialect = async (payload, machine) => {
  const [id, agent, transcript] = [payload.session_id, payload.agent_id, payload.transcript_path].map(textOf);
  if (id === undefined) return undefined;
  const conversation: Conversation = { machine, client: 'codex', id, agent, transcript, standingRules: true };
  switch (payload.hook_event_name) {
    case 'SessionStart':
      sessionStart(conversation, { fresh: payload.source !== 'resume' && payload.source !== 'fork' });
      // A compaction in the middle of a turn is followed by no prompt.
      return payload.source === 'compact' ? withContext('SessionStart', catchUp(conversation)) : undefined;
    case 'SubagentStart':
      return withContext('SubagentStart', subagentStart(conversation));
    case 'PreCompact':
      // A subagent's compaction starts no session, so this is all that is heard of it.
      compacted(conversation);
      return undefined;
    case 'UserPromptSubmit':
      return agent ? undefined : onPrompt(conversation, textOf(payload.prompt) ?? '');
    case 'PostToolUse': {
      const reason = await replacementOf(conversation, openResult(payload));
      return reason === undefined ? undefined : { continue: false, stopReason: 'tersel shortened this output', reason };
    }
    default:
      return undefined;
  }
};
