import { join } from 'node:path';
import { USUAL_CAPABILITIES } from '../../hooks/conversation/capabilities.ts';
import type { Effects } from '../../hooks/conversation/effects.ts';
import type { PromptEvent, ToolResultEvent } from '../../hooks/conversation/events.ts';
import { readLastRecords } from '../../hooks/platform/files.ts';
import { valueAt } from '../../hooks/values.ts';
import {
  answering,
  claudeStyleDialect,
  decodePrompt,
  type Hook,
  hookOutput,
  toolResultEvent,
} from '../shared/claude-style.ts';
import { stringOf } from '../shared/dialect.ts';
import { EXTENSION, geminiHome, INSTALLED_RULES, NATIVE_RULES } from './home.ts';
import { envelopeOf } from './results.ts';
import { forTailCall, ownFolder, removeTailFile, requestTailCall } from './tail-call.ts';
import { TOOLS } from './tools.ts';

const MAX_SCAN_BYTES = 8 * 2 ** 20;

/** No event tells of a compaction: PreCompress fires before every request, and nothing follows a compression. */
function compactedWithin(transcript: string, bytes: number): boolean {
  const records = readLastRecords<{ $patch?: { removeIds?: unknown } }>(transcript, Math.min(bytes, MAX_SCAN_BYTES));
  return records.some(({ $patch }) => $patch?.removeIds !== undefined);
}

/** Without a terminal, other tools' start-up context is glued in front of the prompt. */
function decodeBarePrompt(hook: Hook): PromptEvent {
  const event = decodePrompt(hook);
  return { ...event, text: event.text.replace(/^<hook_context>[^<]*<\/hook_context>/, '') };
}

const isTailCall = ({ payload }: Hook): boolean => Boolean(payload.original_request_name);

function decodeResult(hook: Hook): ToolResultEvent {
  const { payload, conversation } = hook;
  // That is no call of the model's, but it is a chance to add context.
  if (isTailCall(hook)) return { type: 'tool-result' };
  const envelope = envelopeOf(payload);
  const error = stringOf(valueAt(payload.tool_response, ['error', 'message']));
  const event = toolResultEvent(hook, envelope, error === undefined ? {} : { output: error, failed: true });
  return { ...event, envelope: envelope && forTailCall(conversation, envelope) };
}

const encodeReplacement = answering('replace-result', (text, hook) =>
  hookOutput(hook, { tailToolCallRequest: requestTailCall(hook.conversation, text) }),
);

function encodeResult(effects: Effects, hook: Hook): object | undefined {
  if (isTailCall(hook))
    removeTailFile(hook.conversation, stringOf(valueAt(hook.payload.tool_input, ['file_path'])) ?? '');
  return encodeReplacement(effects, hook);
}

export const dialect = claudeStyleDialect({
  id: 'gemini',
  capabilities: {
    ...USUAL_CAPABILITIES,
    // Context from SessionStart is lost after /clear, and without a terminal it breaks commands and resume.
    rules: 'user-file',
    compaction: 'in-transcript',
    // Subagents share their parent's ids, and the client masks old output without a word.
    allowsRepeatPointers: false,
    maxContextChars: Number.POSITIVE_INFINITY,
    listsTools: true,
  },
  tools: TOOLS,
  usage: { marker: '"tokens":{', tokens: ['input'] },
  ruleFiles: (machine) => [INSTALLED_RULES, NATIVE_RULES].map((name) => join(geminiHome(machine), EXTENSION, name)),
  commandFiles: (machine, name) =>
    [join(machine.cwd, '.gemini'), geminiHome(machine)].map((folder) => join(folder, 'commands', `${name}.toml`)),
  adjust: (conversation) => ({
    ...conversation,
    readableFolder: () => ownFolder(conversation),
    compactedWithin: (bytes) => compactedWithin(conversation.transcript ?? '', bytes),
  }),
  events: {
    BeforeAgent: { decode: decodeBarePrompt, encode: answering('reply', (reason) => ({ decision: 'deny', reason })) },
    AfterTool: { decode: decodeResult, encode: encodeResult },
  },
});
