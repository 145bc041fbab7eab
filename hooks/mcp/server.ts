import { errorText } from '../platform/files.ts';
import type { Machine } from '../platform/machine.ts';
import { loadSettings } from '../settings/load.ts';
import { asFields, asText } from '../values.ts';
import { fetchTool } from './fetch-tool.ts';
import { askTool, historyTool } from './history-tool.ts';
import { parseLine, splitLines } from './lines.ts';
import { originalTool } from './original-tool.ts';
import { type Answer, DISCOVERY, failure, handshake, inRequestedRevision, refuseRevision } from './revisions.ts';
import type { Host, Input, Tool } from './tool.ts';

export function toolsFor(machine: Machine): Tool[] {
  const readers = [originalTool, historyTool, askTool].map(
    (tool): Tool => ({ ...tool, annotations: { readOnlyHint: true } }),
  );
  return [...readers, ...(loadSettings(machine)['mcp.fetch'] ? [fetchTool] : [])];
}

interface Server {
  host: Host;
  tools: Tool[];
  version: string;
  /** The requests that have yet to be answered, by id. */
  open: Map<unknown, { cancelled: boolean }>;
}

async function perform({ host, tools, version }: Server, method: string, params: Input): Promise<Answer> {
  if (method === 'initialize') return { result: handshake(params, version) };
  if (method === 'server/discover') return { result: DISCOVERY };
  if (method === 'ping') return { result: {} };
  if (method === 'tools/list') return { result: { tools: tools.map(({ run: _, ...definition }) => definition) } };
  if (method !== 'tools/call') return failure(-32601, `Method not found: ${method}`);
  const tool = tools.find(({ name }) => name === params.name);
  if (!tool) return failure(-32602, `Unknown tool: ${asText(params.name)}`);
  try {
    return { result: { content: [{ type: 'text', text: await tool.run(host, asFields(params.arguments)) }] } };
  } catch (error) {
    return { result: { content: [{ type: 'text', text: errorText(error) }], isError: true } };
  }
}

/** Gives nothing for a request that the client cancelled meanwhile, since that must not be answered. */
async function answerRequest(server: Server, id: unknown, method: string, params: Input): Promise<Answer | undefined> {
  const request = { cancelled: false };
  server.open.set(id, request);
  const answer = refuseRevision(params) ?? (await perform(server, method, params));
  server.open.delete(id);
  return request.cancelled ? undefined : inRequestedRevision(answer, method, params, server.version);
}

async function respond(server: Server, message: unknown): Promise<object | undefined> {
  const { id, method, params, result, error } = asFields(message);
  const withdrawn = method === 'notifications/cancelled' && server.open.get(asFields(params).requestId);
  if (withdrawn) withdrawn.cancelled = true;
  const isRequest = typeof method === 'string';
  if (isRequest ? id === undefined : result !== undefined || error !== undefined) return undefined;
  const fault = message === undefined ? failure(-32700, 'Parse error') : failure(-32600, 'Invalid request');
  const answer = isRequest ? await answerRequest(server, id, method, asFields(params)) : fault;
  return answer && { jsonrpc: '2.0', id: typeof id === 'string' || typeof id === 'number' ? id : null, ...answer };
}

/** Answers requests until the input ends. A slow fetch does not hold up those behind it. */
export async function serve(
  host: Host,
  version: string,
  input: AsyncIterable<Buffer> = process.stdin,
  write = (line: string): unknown => process.stdout.write(line),
): Promise<void> {
  const server: Server = { host, version, tools: toolsFor(host.machine), open: new Map() };
  const handle = async (message: unknown): Promise<void> => {
    const isBatch = Array.isArray(message) && message.length > 0;
    const answers = await Promise.all((isBatch ? message : [message]).map((one) => respond(server, one)));
    const replies = answers.filter(Boolean);
    if (replies.length > 0) write(`${JSON.stringify(isBatch ? replies : replies[0])}\n`);
  };
  const running = new Set<Promise<unknown>>();
  for await (const line of splitLines(input)) {
    if (line.every((byte) => byte <= 32)) continue;
    const work: Promise<unknown> = handle(parseLine(line)).then(() => running.delete(work));
    running.add(work);
  }
  await Promise.all(running);
}
