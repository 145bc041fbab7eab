import { errorText } from '../platform/files.ts';
import type { Machine } from '../platform/machine.ts';
import { asFields } from '../values.ts';
import { readBeyond } from './lines.ts';
import { shrinkText } from './shrink-text.ts';
import { type Input, STRING, type Tool, textIn } from './tool.ts';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
const LIMITS = { bytes: 5 * 2 ** 20, ms: 30_000 };

function requestOf(input: Input): [URL, RequestInit] {
  const address = textIn(input, 'url');
  if (!/^https?:\/\/\S/i.test(address)) throw new Error('"url" must start with http:// or https://.');
  const method = textIn(input, 'method').toUpperCase() || 'GET';
  if (!METHODS.includes(method)) throw new Error(`"method" must be one of: ${METHODS.join(', ')}.`);
  const headers = new Headers(asFields(input.headers) as Record<string, string>);
  const isJson = typeof input.body === 'object' && input.body !== null;
  if (isJson && !headers.has('content-type')) headers.set('content-type', 'application/json');
  const body = isJson ? JSON.stringify(input.body) : textIn(input, 'body') || undefined;
  // The user approved this address, with these headers, and not wherever it leads.
  return [new URL(address), { method, headers, body, redirect: 'manual' }];
}

function decode(bytes: Buffer, type: string): string {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]).decode(bytes);
  } catch {
    return bytes.toString();
  }
}

export async function fetchText(machine: Machine, input: Input, limits = LIMITS): Promise<string> {
  const [url, request] = requestOf(input);
  const signal = AbortSignal.timeout(limits.ms);
  try {
    const response = await fetch(url, { ...request, signal });
    const received = await readBeyond(response.body ?? [], limits.bytes);
    const bytes = received.subarray(0, limits.bytes);
    const type = response.headers.get('content-type') ?? '';
    const shown = /HEAD|OPTIONS/.test(request.method ?? '') ? /./ : /^(?:content-type|location|link|retry-after)$/;
    const headers = [...response.headers].filter(([name]) => shown.test(name)).map((pair) => pair.join(': '));
    const output = decode(bytes, type);
    const body = output.includes('\0')
      ? `[tersel: ${bytes.length} bytes of binary data, not shown]`
      : await shrinkText(machine, { kind: 'web', toolName: 'fetch', command: url.href, output });
    const note = received.length > limits.bytes ? [`[tersel: the download was stopped at ${limits.bytes} bytes]`] : [];
    return [`HTTP ${response.status}`, ...headers, '', body, ...note].join('\n');
  } catch (error) {
    const cause = signal.aborted
      ? `no full answer in ${limits.ms / 1000} s`
      : errorText(asFields(error).cause ?? error);
    throw new Error(`The request to ${url.origin} failed: ${cause}.`);
  }
}

export const fetchTool: Tool = {
  name: 'fetch',
  description: 'HTTP request; compressed result.',
  inputSchema: {
    type: 'object',
    properties: { url: STRING, method: STRING, headers: { type: 'object' }, body: STRING },
    required: ['url'],
  },
  run: ({ machine }, input) => fetchText(machine, input),
};
