import { originalNamed } from '../../hooks/compress/eligible.ts';
import { MIN_CHARS } from '../../hooks/compress/options.ts';
import type { ToolResult } from '../../hooks/compress/types.ts';
import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { readLastRecords } from '../../hooks/platform/files.ts';
import { valueAt } from '../../hooks/values.ts';
import { describeCall } from '../shared/claude-style.ts';
import { type Payload, stringOf, textOfBlocks } from '../shared/dialect.ts';
import { handledKindOf } from '../shared/tools.ts';
import { TOOLS } from './tools.ts';

/** Codex cuts the middle out of a hook's text past 10,000 bytes. The rest is room for the exit code's line. */
const LIMIT_BYTES = 9800;
/** What it lets through of an MCP result, which reaches the hook uncut. */
const MCP_BYTES = 40_000;
/** The call's record is near the end of the transcript, unless many calls ran at once. */
const WINDOWS = [256 * 1024, 4 * 2 ** 20];
/** The transcript holds about this much of an output, and the rest is gone. */
const RECORDED_BYTES = 65_000;
const CUT_NOTICE = 'Warning: truncated output';

interface Execution {
  id?: string;
  exit_code?: number;
  aggregated_output?: string;
  duration?: { secs?: number };
}

export function findExecution(transcript: string, callId: string): Execution | undefined {
  for (const bytes of WINDOWS) {
    const records = readLastRecords<{ payload?: { item?: Execution } }>(transcript, bytes);
    const item = records.findLast(({ payload }) => payload?.item?.id === callId && 'exit_code' in payload.item);
    if (item) return item.payload?.item;
  }
  return undefined;
}

export function limitFor(output: string): number {
  return Math.floor((LIMIT_BYTES * output.length) / Math.max(1, Buffer.byteLength(output)));
}

type Call = Pick<ToolResult, 'toolName' | 'command' | 'callId'>;

/** A replacement drops Codex's header, and the hook is not told the exit code. Without it, the original stays. */
function shell(call: Call, sent: string, transcript: string): ResultEnvelope | undefined {
  const { exit_code: exitCode, aggregated_output: whole = '' } = findExecution(transcript, call.callId ?? '') ?? {};
  if (typeof exitCode !== 'number') return undefined;
  const isCut = sent.startsWith(CUT_NOTICE);
  const fuller = isCut && whole.length > sent.length;
  const partial = isCut && (!fuller || Buffer.byteLength(whole) >= RECORDED_BYTES);
  const output = fuller ? whole : sent;
  const baseline = fuller ? sent : undefined;
  return {
    result: { ...call, kind: 'shell', exitCode, output, baseline, partial, limit: limitFor(output) },
    before: `Process exited with code ${exitCode}\n`,
  };
}

function mcp(call: Call, response: unknown): ResultEnvelope | undefined {
  const output = textOfBlocks(valueAt(response, ['content']));
  // With structured content Codex sends that instead of the text.
  if (output === undefined || valueAt(response, ['structuredContent']) || valueAt(response, ['isError']))
    return undefined;
  const baseline =
    output.length > MCP_BYTES ? `${output.slice(0, MCP_BYTES / 2)}…${output.slice(-MCP_BYTES / 2)}` : undefined;
  return { result: { ...call, kind: 'mcp', output, baseline, limit: limitFor(output) } };
}

export function envelopeOf(payload: Payload): ResultEnvelope | undefined {
  const call = describeCall(payload);
  // Inside a code-mode script a replacement is either ignored, or makes the call throw and ends the script.
  if (call.callId === undefined || call.callId.startsWith('exec-')) return undefined;
  const kind = handledKindOf(TOOLS, call.toolName);
  if (kind === 'mcp') return mcp(call, payload.tool_response);
  const sent = stringOf(payload.tool_response) ?? '';
  const transcript = stringOf(payload.transcript_path);
  const worthLooking = sent.length >= MIN_CHARS || originalNamed(call.command);
  return kind === 'shell' && transcript && worthLooking ? shell(call, sent, transcript) : undefined;
}
