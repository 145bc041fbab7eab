import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Writable } from 'node:stream';
import { errorCode, errorText } from '../platform/files.ts';
import { memberOf } from '../platform/jsonc/edit.ts';
import { type Node, parseJsonc } from '../platform/jsonc/parse.ts';
import { planLaunch } from '../platform/launch.ts';
import type { Machine } from '../platform/machine.ts';
import { asFields, asText } from '../values.ts';
import { parseLine, splitLines } from './lines.ts';
import { shrinkText } from './shrink-text.ts';

/** The tool calls that the server has yet to answer, by request id. */
type OpenCalls = Map<unknown, { toolName: string; command: string }>;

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

const FORWARDED: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'];

/** Resolves once the bytes are taken, which holds a fast writer back, and says whether anyone is still reading. */
function send(stream: Writable, bytes: Buffer): Promise<boolean> {
  return new Promise((done) => stream.write(bytes, (error) => done(!error)));
}

/** Stands between the client and a stdio server until that ends, and then ends in the same way. */
export async function runProxy(machine: Machine, argv: string[]): Promise<number> {
  const { program, args, options } = planLaunch(machine, argv);
  const server = spawn(program, args, { ...options, stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = new Promise<number | NodeJS.Signals>((done) => {
    server.on('exit', (status, signal) => done(signal ?? status ?? 1));
    server.on('error', (error) => {
      console.error(`tersel: could not start ${argv[0]} (${errorText(error)}). Check the command after "--".`);
      done(errorCode(error) === 'ENOENT' ? 127 : 126);
    });
  });
  const forward = (signal: NodeJS.Signals): void => void server.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  // A server that has stopped reading says the rest with its exit status.
  server.stdin.on('error', () => {});
  const calls: OpenCalls = new Map();
  const closeInput = (): void => void server.stdin.end();
  const relayRequests = async (): Promise<void> => {
    for await (const line of splitLines(process.stdin)) {
      noteRequest(calls, line);
      await send(server.stdin, line);
    }
  };
  relayRequests().then(closeInput, closeInput);
  for await (const line of splitLines(server.stdout)) {
    if (!(await send(process.stdout, await rewriteResponse(machine, calls, line)))) break;
  }
  const end = await ended;
  process.stdin.destroy();
  for (const signal of FORWARDED) process.off(signal, forward);
  if (typeof end === 'number') return end;
  // Node ignores SIGPIPE and takes SIGUSR1 as a call for its debugger. For those, the shell's number has to do.
  if (end !== 'SIGUSR1') process.kill(process.pid, end);
  return 128 + constants.signals[end];
}
