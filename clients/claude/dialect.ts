import { join } from 'node:path';
import { compacted } from '../../hooks/compact.ts';
import { type PromptAnswer, promptSubmit } from '../../hooks/prompt-submit.ts';
import { sessionStart, subagentStart } from '../../hooks/session-start.ts';
import type { Conversation } from '../../hooks/state/conversation.ts';
import { readText } from '../../hooks/state/encoding.ts';
import { logError } from '../../hooks/state/errors.ts';
import { errorText } from '../../hooks/state/files.ts';
import type { Machine } from '../../hooks/state/machine.ts';
import { TOGGLE_COMMAND } from '../../rules/commands.ts';
import { type Dialect, type Payload, textOf } from '../run-hook.ts';
import { claudeHome } from './home.ts';
import { lookBack } from './look-back.ts';
import { shrinkFailure, shrinkSuccess } from './tools.ts';

const MACHINE_MADE = /^\s*<(?:task-notification|system-reminder|local-command-\w+|teammate-message)[\s>]/;

function withContext(hookEventName: string, additionalContext: string | undefined): object | undefined {
  return additionalContext ? { hookSpecificOutput: { hookEventName, additionalContext } } : undefined;
}

/** Whether `/toggle` is a command or a skill that the user wrote themselves. */
function toggleIsTaken(machine: Machine): boolean {
  return [join(machine.env.CLAUDE_PROJECT_DIR ?? machine.cwd, '.claude'), claudeHome(machine)]
    .flatMap((folder) => [join(folder, 'commands', 'toggle.md'), join(folder, 'skills', 'toggle', 'SKILL.md')])
    .some((path) => readText(path)?.includes(TOGGLE_COMMAND.description) === false);
}

function onPrompt(conversation: Conversation, payload: Payload): PromptAnswer {
  const text = textOf(payload.prompt) ?? '';
  if (/^\s*\/toggle\b/i.test(text) && toggleIsTaken(conversation.machine)) return {};
  return promptSubmit(conversation, { text, machineMade: MACHINE_MADE.test(text) });
}

function onStart(conversation: Conversation, payload: Payload): object | undefined {
  const fresh = payload.source !== 'resume' && payload.source !== 'fork';
  try {
    const transcript = textOf(payload.transcript_path) ?? '';
    return withContext('SessionStart', sessionStart(conversation, { fresh, lookBack: () => lookBack(transcript) }));
  } catch (error) {
    logError(conversation.machine, conversation.client, error);
    // Shown to the user only. Later hooks meet the same error and stay silent.
    return { systemMessage: `tersel is not running: ${errorText(error)}` };
  }
}

/** The events named `tersel.*` come from the hooks module. */
export const answer: Dialect = async (payload, machine) => {
  const id = textOf(payload.session_id);
  // Cursor starts Claude Code's hooks too, and has a rule file and hooks of its own.
  if (id === undefined || 'cursor_version' in payload) return undefined;
  const conversation: Conversation = { machine, client: 'claude', id, agent: textOf(payload.agent_id) };
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return onStart(conversation, payload);
    case 'SubagentStart':
      // A fork starts with its parent's history, rules included.
      return payload.agent_type === 'fork' ? undefined : withContext('SubagentStart', subagentStart(conversation));
    case 'UserPromptSubmit': {
      const { reply, context } = onPrompt(conversation, payload);
      return reply ? { decision: 'block', reason: reply } : withContext('UserPromptSubmit', context);
    }
    case 'PostToolUse': {
      const updatedToolOutput = await shrinkSuccess(conversation, payload);
      return updatedToolOutput
        ? { hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput } }
        : undefined;
    }
    case 'PreCompact':
      compacted(conversation);
      return undefined;
    case 'tersel.command':
      return { text: onPrompt(conversation, payload).reply };
    case 'tersel.failure':
      return { text: await shrinkFailure(conversation, payload) };
    default:
      return undefined;
  }
};
