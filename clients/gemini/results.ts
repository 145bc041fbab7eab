import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { valueAt } from '../../hooks/values.ts';
import { commandOf, type Payload, stringOf } from '../shared/dialect.ts';
import { handledKindOf } from '../shared/tools.ts';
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

export function envelopeOf(payload: Payload): ResultEnvelope | undefined {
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
