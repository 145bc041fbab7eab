import { dirname, join } from 'node:path';
import { USUAL_CAPABILITIES } from '../../hooks/conversation/capabilities.ts';
import type { Effects } from '../../hooks/conversation/effects.ts';
import type { PromptEvent, ResultEnvelope, ToolResultEvent } from '../../hooks/conversation/events.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { readLastRecords } from '../../hooks/platform/files.ts';
import { readFirstRow } from '../../hooks/platform/json-lines.ts';
import { asRows, asText, valueAt } from '../../hooks/values.ts';
import {
  answering,
  claudeStyleDialect,
  decodePrompt,
  type Hook,
  hookOutput,
  toolResultEvent,
} from '../shared/claude-style.ts';
import { commandOf, type Payload, stringOf } from '../shared/dialect.ts';
import { handledKindOf } from '../shared/tools.ts';
import { parsedIfJson } from '../shared/transcripts/reader.ts';
import { EXTENSION, geminiHome, INSTALLED_RULES, NATIVE_RULES } from './home.ts';
import { forTailCall, ownFolder, removeTailFile, requestTailCall } from './tail-call.ts';
import { TOOLS } from './tools.ts';

/** The client's check for prompt injection reads this wrapper, so a replacement keeps it. */
const OPENER = /^<untrusted_context(?: [^>\n]*)?>\n/;
const CLOSER = '\n</untrusted_context>';
const SHELL_HEADER = 'Output: ';
const SHELL_TRAILER =
  /(?:\nExit Code: (-?\d+))?(?:\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?(?:\nProcess Group PGID: \d+)?$/;
const TRAILER_CHARS = 1000;

function textOfContent(content: unknown): string | undefined {
  if (!Array.isArray(content)) return stringOf(content);
  return content.length === 1 ? stringOf(content[0]?.text) : undefined;
}

function envelopeOf(payload: Payload): ResultEnvelope | undefined {
  const toolName = stringOf(payload.tool_name) ?? '';
  const kind = payload.mcp_context ? 'mcp' : handledKindOf(TOOLS, toolName);
  const sent = textOfContent(valueAt(payload.tool_response, ['llmContent']));
  // Through the tail call, an error would be handed to the model as a success.
  if (!kind || sent === undefined || valueAt(payload.tool_response, ['error'])) return undefined;
  const call = { kind, toolName, command: commandOf(payload.tool_input) };
  const opener = (sent.endsWith(CLOSER) && OPENER.exec(sent)?.[0]) || '';
  const closer = opener && CLOSER;
  const inner = sent.slice(opener.length, sent.length - closer.length);
  // Any other use of the wrapper is a shape that is not known.
  if (kind !== 'read' && inner.includes('</untrusted_context>')) return undefined;
  if (kind !== 'shell') return { result: { ...call, output: inner }, before: opener, after: closer };
  // Without this header the command was cancelled or is still running.
  if (!inner.startsWith(SHELL_HEADER)) return undefined;
  const [trailer = '', code = '0'] = SHELL_TRAILER.exec(inner.slice(-TRAILER_CHARS)) ?? [];
  const output = inner.slice(SHELL_HEADER.length, inner.length - trailer.length);
  const exitCode = trailer.includes('Signal') && code === '0' ? undefined : Number(code);
  return { result: { ...call, output, exitCode }, before: opener + SHELL_HEADER, after: trailer + closer };
}

const MAX_SCAN_BYTES = 8 * 2 ** 20;

/** No event tells of a compaction: PreCompress fires before every request, and nothing follows a compression. */
function compactedWithin(transcript: string, bytes: number): boolean {
  const records = readLastRecords<{ $patch?: { removeIds?: unknown } }>(transcript, Math.min(bytes, MAX_SCAN_BYTES));
  return records.some(({ $patch }) => $patch?.removeIds !== undefined);
}

/**
 * A hook gets the same input with and without a terminal, but only the terminal logs each prompt for its input history.
 * After /clear it logs them under the old conversation's id, so a prompt is known by its time and its words.
 */
function wasTyped(transcript: string, prompt: string): boolean {
  const started = Date.parse(asText(readFirstRow(transcript)?.startTime));
  const logged = asRows(parsedIfJson(readText(join(dirname(transcript), '..', 'logs.json'))));
  return logged.some(({ timestamp, message }) => {
    // The hook sees a command and the name of a file only after the client has expanded them.
    const [unexpanded = ''] = asText(message).split(/^\/|@/);
    return Date.parse(asText(timestamp)) >= started && prompt.includes(unexpanded.trim());
  });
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
  adjust: (conversation, { prompt }) => ({
    ...conversation,
    isAttended: () => wasTyped(conversation.transcript ?? '', asText(prompt)),
    readableFolder: () => ownFolder(conversation),
    compactedWithin: (bytes) => compactedWithin(conversation.transcript ?? '', bytes),
  }),
  events: {
    BeforeAgent: { decode: decodeBarePrompt, encode: answering('reply', (reason) => ({ decision: 'deny', reason })) },
    AfterTool: { decode: decodeResult, encode: encodeResult },
  },
});
