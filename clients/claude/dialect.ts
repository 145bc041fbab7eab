import { join } from 'node:path';
import { compacted } from '../../hooks/compact.ts';
import { catchUp, type PromptAnswer, promptSubmit } from '../../hooks/prompt-submit.ts';
import { sessionStart, subagentStart } from '../../hooks/session-start.ts';
import type { Conversation } from '../../hooks/state/conversation.ts';
import { logError } from '../../hooks/state/errors.ts';
import { errorText } from '../../hooks/state/files.ts';
import { anyIsUsers, withContext } from '../answers.ts';
import { repositoryHasRules } from '../project-rules.ts';
import { type Dialect, type Payload, textOf } from '../run-hook.ts';
import { claudeHome, memoryFiles, PROJECT_RULES } from './home.ts';
import { lookBack } from './look-back.ts';
import { shrinkFailure, shrinkSuccess } from './tools.ts';

const MACHINE_MADE = /^\s*<(?:task-notification|system-reminder|local-command-\w+|teammate-message)[\s>]/;

function onPrompt(conversation: Conversation, payload: Payload): PromptAnswer {
  const { machine } = conversation;
  const text = textOf(payload.prompt) ?? '';
  const folders = [join(machine.env.CLAUDE_PROJECT_DIR ?? machine.cwd, '.claude'), claudeHome(machine)];
  const isTaken = (name: string): boolean =>
    anyIsUsers(folders.flatMap((one) => [join(one, 'commands', `${name}.md`), join(one, 'skills', name, 'SKILL.md')]));
  return promptSubmit(conversation, { text, machineMade: MACHINE_MADE.test(text), isTaken });
}

function onStart(conversation: Conversation, payload: Payload): object | undefined {
  const fresh = payload.source !== 'resume' && payload.source !== 'fork';
  try {
    const rules = sessionStart(conversation, { fresh, lookBack: () => lookBack(conversation.transcript ?? '') });
    // A compaction in the middle of a turn is followed by no prompt that could say that standing rules are off.
    return withContext('SessionStart', rules ?? (payload.source === 'compact' ? catchUp(conversation) : undefined));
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
  const event = payload.hook_event_name;
  const standingRules =
    event !== 'PostToolUse' && repositoryHasRules(machine.cwd, (root) => [PROJECT_RULES, ...memoryFiles(root)]);
  const [agent, transcript] = [textOf(payload.agent_id), textOf(payload.transcript_path)];
  const conversation: Conversation = { machine, client: 'claude', id, agent, transcript, standingRules };
  switch (event) {
    case 'SessionStart':
      return onStart(conversation, payload);
    case 'SubagentStart':
      // A fork starts with its parent's history, rules included.
      return payload.agent_type === 'fork' ? undefined : withContext('SubagentStart', subagentStart(conversation));
    case 'UserPromptSubmit': {
      const { reply, context } = onPrompt(conversation, payload);
      if (!reply) return withContext('UserPromptSubmit', context);
      // A block puts the typed text back in the input box. A stop does not, but the model sees its reason later.
      const isCommand = /^\s*\//.test(String(payload.prompt));
      return isCommand ? { decision: 'block', reason: reply } : { continue: false, stopReason: reply };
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
