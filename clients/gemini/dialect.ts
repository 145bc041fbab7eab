import { join } from 'node:path';
import { catchUp, promptSubmit } from '../../hooks/prompt-submit.ts';
import { sessionStart } from '../../hooks/session-start.ts';
import type { Conversation } from '../../hooks/state/conversation.ts';
import { valueAt } from '../../hooks/state/jsonc/parse.ts';
import { anyIsUsers, withContext } from '../answers.ts';
import { type Dialect, type Payload, textOf } from '../run-hook.ts';
import { wasCompacted } from './compaction.ts';
import { geminiHome } from './home.ts';
import { removeTailFile, tailCall } from './tail-call.ts';
import { openResult } from './tools.ts';

function onPrompt(conversation: Conversation, prompt: string): object | undefined {
  const { machine } = conversation;
  if (wasCompacted(conversation)) sessionStart(conversation, { fresh: true });
  // Without a terminal, other tools' start-up context is glued in front of the prompt.
  const text = prompt.replace(/^<hook_context>[^<]*<\/hook_context>/, '');
  const folders = [join(machine.cwd, '.gemini'), geminiHome(machine)];
  const isTaken = (name: string): boolean => anyIsUsers(folders.map((one) => join(one, 'commands', `${name}.toml`)));
  const { reply, context } = promptSubmit(conversation, { text, isTaken });
  return reply ? { decision: 'deny', reason: reply } : withContext('BeforeAgent', context);
}

async function onTool(conversation: Conversation, payload: Payload): Promise<object | undefined> {
  if (payload.original_request_name) {
    removeTailFile(conversation, textOf(valueAt(payload.tool_input, ['file_path'])) ?? '');
  } else {
    const framed = openResult(payload);
    const tailToolCallRequest = framed && (await tailCall(conversation, framed));
    if (tailToolCallRequest) return { hookSpecificOutput: { hookEventName: 'AfterTool', tailToolCallRequest } };
  }
  if (!wasCompacted(conversation)) return undefined;
  sessionStart(conversation, { fresh: true });
  return withContext('AfterTool', catchUp(conversation));
}

export const answer: Dialect = async (payload, machine) => {
  const [id, transcript] = [payload.session_id, payload.transcript_path].map(textOf);
  if (id === undefined) return undefined;
  const conversation: Conversation = { machine, client: 'gemini', id, transcript, standingRules: true };
  switch (payload.hook_event_name) {
    case 'SessionStart':
      // Only for the books. Its context is lost after /clear, and without a terminal it breaks commands and resume.
      sessionStart(conversation, { fresh: payload.source !== 'resume' });
      return undefined;
    case 'BeforeAgent':
      return onPrompt(conversation, textOf(payload.prompt) ?? '');
    case 'AfterTool':
      return onTool(conversation, payload);
    default:
      return undefined;
  }
};
