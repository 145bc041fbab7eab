import { memberOf } from '../platform/jsonc/edit.ts';
import { type Node, parseJsonc } from '../platform/jsonc/parse.ts';
import type { Machine } from '../platform/machine.ts';
import { asFields, asText } from '../values.ts';
import { parseLine } from './lines.ts';
import { shrinkText } from './shrink-text.ts';

/** The tool calls that the server has yet to answer, by request id. */
export type OpenCalls = Map<unknown, { toolName: string; command: string }>;

export function noteRequest(calls: OpenCalls, line: Buffer): void {
  const { id, method, params } = asFields(parseLine(line));
  const { name, arguments: input, requestId } = asFields(params);
  if (method === 'notifications/cancelled') calls.delete(requestId);
  if (method !== 'tools/call' || id === undefined) return;
  try {
    calls.set(id, { toolName: asText(name), command: JSON.stringify(input ?? {}) });
  } catch {
    // Nested too deeply to be written out. The call goes on, and its result is left as it is.
  }
}

const member = (node: Node | undefined, key: string): Node | undefined => memberOf(node, key)?.node;

function textNodes(text: string): Node[] {
  try {
    const result = member(parseJsonc(text), 'result');
    // Beside structured content, some clients ignore the text, and others send both once the two differ.
    if (member(result, 'structuredContent')) return [];
    const blocks = member(result, 'content')?.members ?? [];
    return blocks.flatMap(({ node }) => (member(node, 'type')?.value === 'text' && member(node, 'text')) || []);
  } catch {
    // Nested too deeply for the parser, which is a reason to pass it on as it is.
    return [];
  }
}

/** Replaces a tool result's texts by offsets, so that all else in the line keeps its bytes, large numbers included. */
export async function rewriteResponse(machine: Machine, calls: OpenCalls, line: Buffer): Promise<Buffer> {
  const { id, method } = asFields(calls.size > 0 && parseLine(line));
  // The server numbers its own requests, so one of those can have the id of an open call.
  const call = method === undefined ? calls.get(id) : undefined;
  if (!call) return line;
  calls.delete(id);
  const text = line.toString();
  if (!Buffer.from(text).equals(line)) return line;
  let rewritten = '';
  let from = 0;
  for (const { value: output, start, end } of textNodes(text)) {
    const shrunk = typeof output === 'string' ? await shrinkText(machine, { kind: 'mcp', ...call, output }) : output;
    if (shrunk !== output) [rewritten, from] = [rewritten + text.slice(from, start) + JSON.stringify(shrunk), end];
  }
  return from === 0 ? line : Buffer.from(rewritten + text.slice(from));
}
