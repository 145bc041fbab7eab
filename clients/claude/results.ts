import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolResult } from '../../hooks/compress/types.ts';
import type { LiveConversation } from '../../hooks/conversation/conversation.ts';
import type { ContextUse, ResultEnvelope, ToolResultEvent } from '../../hooks/conversation/events.ts';
import { valueAt } from '../../hooks/values.ts';
import { describeCall, type Hook, hookOutput, toolResultEvent } from '../shared/claude-style.ts';
import { type Payload, stringOf } from '../shared/dialect.ts';
import { kindOf } from '../shared/tools.ts';
import { lastUsage } from '../shared/usage.ts';
import { clientCut } from './limits.ts';
import { parseResponse, TOOLS } from './tools.ts';
import { endsOf, noteReported, takeWholeOutput, watchOutputs } from './whole-failure.ts';

const USAGE = {
  marker: '"usage":{',
  tokens: ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'],
};

const numberAt = (payload: Payload, ...keys: string[]): number | undefined =>
  Number(valueAt(payload, keys)) || undefined;

/** The one folder that the model reads without a prompt and without a permission rule. */
function resultsFolder({ transcript }: LiveConversation): string | undefined {
  return transcript?.endsWith('.jsonl') ? join(transcript.slice(0, -'.jsonl'.length), 'tool-results') : undefined;
}

export function spillFolder(conversation: LiveConversation): string | undefined {
  const folder = resultsFolder(conversation);
  return folder && join(folder, 'tersel');
}

function contextUse({ payload, conversation: { agent, transcript } }: Hook): ContextUse {
  return {
    // A subagent's events name its parent's transcript.
    tokens: agent ? undefined : lastUsage(transcript, USAGE).tokens,
    window: numberAt(payload, 'context_window', 'context_window_size'),
  };
}

function envelopeOf(hook: Hook): ResultEnvelope | undefined {
  const call = describeCall(hook.payload);
  const parsed = parseResponse(call.toolName, hook.payload.tool_response);
  if (!parsed) return undefined;
  const { kind, text, savedAt } = parsed;
  const output = savedAt ? readFileSync(savedAt, 'utf8') : text;
  const result: ToolResult = { ...call, kind, output, exitCode: 0 };
  const path = savedAt ?? join(resultsFolder(hook.conversation) ?? '', `${call.callId}.txt`);
  const cut = clientCut(hook.conversation.machine, result, { path, saved: savedAt !== undefined });
  return { result: { ...result, ...cut }, spillFolder: spillFolder(hook.conversation) };
}

export function decodeSuccess(hook: Hook): ToolResultEvent {
  const durationMs = numberAt(hook.payload, 'duration_ms');
  const agentTokens = numberAt(hook.payload, 'tool_response', 'totalTokens');
  return { ...toolResultEvent(hook, envelopeOf(hook), { durationMs, agentTokens }), context: contextUse(hook) };
}

/** The client ignores a replacement that is not in the shape of the tool's own response. */
export function responseWith(text: string | undefined, { payload }: Hook): unknown {
  if (text === undefined) return undefined;
  return parseResponse(stringOf(payload.tool_name) ?? '', payload.tool_response)?.withText(text);
}

export function encodeReplacement(text: string, hook: Hook): object | undefined {
  const updatedToolOutput = responseWith(text, hook);
  return updatedToolOutput ? hookOutput(hook, { updatedToolOutput }) : undefined;
}

/** A script cannot replace the text, and is there for the nudges. */
export function decodeFailure(hook: Hook, envelope?: ResultEnvelope): ToolResultEvent | undefined {
  const { payload } = hook;
  if (payload.is_interrupt) return undefined;
  const outcome = { durationMs: numberAt(payload, 'duration_ms'), output: stringOf(payload.error), failed: true };
  return { ...toolResultEvent(hook, envelope, outcome), context: contextUse(hook) };
}

/** Above this many characters the client cuts a failure. */
export const FAILURE_LIMIT = 11_000;

/** The client may have cut `sent`. Then the whole takes its place, if that can be had. */
function failureOutput(
  sent: string,
  durationMs?: number,
): Pick<ToolResult, 'output' | 'baseline' | 'isOnlyCopy' | 'limit' | 'partial'> {
  const ends = endsOf(sent);
  const whole = ends && takeWholeOutput(ends, durationMs);
  return whole
    ? { output: whole, baseline: sent, isOnlyCopy: true, limit: FAILURE_LIMIT }
    : { output: sent, partial: ends !== undefined };
}

/** The text of a failed command starts with its exit code, and then says if the client has ended it. */
function failureEnvelope({ payload, conversation }: Hook): ResultEnvelope | undefined {
  const call = describeCall(payload);
  const error = stringOf(payload.error) ?? '';
  const [header, code] = /^Exit code (\d+)\n(?:Command timed out after .{1,30}\n)?/.exec(error) ?? [];
  if (!header || kindOf(TOOLS, call.toolName) !== 'shell') return undefined;
  const output = failureOutput(error.slice(header.length), numberAt(payload, 'duration_ms'));
  const result: ToolResult = { ...call, kind: 'shell', ...output, exitCode: Number(code) };
  return { result, before: header, spillFolder: spillFolder(conversation) };
}

export function decodeModuleFailure(hook: Hook): ToolResultEvent | undefined {
  watchOutputs(hook.conversation);
  return decodeFailure(hook, failureEnvelope(hook));
}

export function decodeModuleSuccess(hook: Hook): ToolResultEvent {
  watchOutputs(hook.conversation);
  const event = decodeSuccess(hook);
  if (event.envelope?.result.kind === 'shell') noteReported(event.envelope.result.output);
  return event;
}
