import { join } from 'node:path';
import type { ToolResult } from '../../hooks/compress/types.ts';
import type { Conversation } from '../../hooks/state/conversation.ts';
import { valueAt } from '../../hooks/state/jsonc/parse.ts';
import { commandOf, replacementOf } from '../results.ts';
import { type Payload, textOf } from '../run-hook.ts';
import { clientCut } from './limits.ts';
import { openResponse } from './shapes.ts';

/** The one folder that the model reads without a prompt and without a permission rule. */
function resultsFolder(payload: Payload): string | undefined {
  const transcript = textOf(payload.transcript_path);
  return transcript?.endsWith('.jsonl') ? join(transcript.slice(0, -'.jsonl'.length), 'tool-results') : undefined;
}

function describeCall(payload: Payload): Pick<ToolResult, 'toolName' | 'command' | 'callId'> {
  const command = commandOf(payload.tool_input);
  return { toolName: textOf(payload.tool_name) ?? '', command, callId: textOf(payload.tool_use_id) };
}

function spillFolder(payload: Payload): string | undefined {
  const folder = resultsFolder(payload);
  return folder && join(folder, 'tersel');
}

/** PostToolUse: the new `tool_response`, if there is one. */
export async function shrinkSuccess(conversation: Conversation, payload: Payload): Promise<unknown> {
  const call = describeCall(payload);
  const opened = openResponse(call.toolName, payload.tool_response);
  if (!opened) return undefined;
  const result: ToolResult = { ...call, kind: opened.kind, output: opened.text, exitCode: 0 };
  const saved = textOf(valueAt(payload.tool_response, ['persistedOutputPath']));
  const path = saved ?? join(resultsFolder(payload) ?? '', `${call.callId}.txt`);
  const cut = clientCut(conversation.machine, result, { path, saved: saved !== undefined });
  const text = await replacementOf(
    conversation,
    { result: { ...result, ...cut } },
    { spillFolder: spillFolder(payload) },
  );
  return text === undefined ? undefined : opened.withText(text);
}

/** A failed command, from the hooks module. Its text is already cut by the client, and starts with the exit code. */
export async function shrinkFailure(conversation: Conversation, payload: Payload): Promise<string | undefined> {
  const error = textOf(payload.error) ?? '';
  const [header, code] = /^Exit code (\d+)\n/.exec(error) ?? [];
  if (!header) return undefined;
  const result: ToolResult = {
    ...describeCall(payload),
    kind: 'shell',
    output: error.slice(header.length),
    exitCode: Number(code),
  };
  return replacementOf(conversation, { result, before: header }, { spillFolder: spillFolder(payload) });
}
