import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Call {
  tool: string;
  input: unknown;
  /** The size that the model reports for the request. A large one makes the client compact. */
  inputTokens?: number;
  /** What the model thinks before the call, in the protocols that can say so. */
  thinking?: string;
  /** More calls in the same reply, in the protocols that can say so. */
  alongside?: Call[];
}

export interface Result {
  text: string;
  isError?: boolean;
}

/** What the model does at one request: call a tool, or end its turn with a text. */
export type Move = Call | string;
/** The client waits for a step that is a promise, so a test can act in the middle of a turn. */
export type Step = Move | ((results: Result[]) => Move | Promise<Move>);

/** One request to the model, in no vendor's format. */
export interface ModelRequest {
  /** It belongs to the conversation, and is not a title, summary or other side request. */
  main: boolean;
  /** All the text that the model was sent, apart from tool definitions. */
  text: string;
  /** The tool results in it, oldest first. */
  results: Result[];
  body: unknown;
}

export interface Reply {
  contentType: string;
  body: string;
}

/** A vendor's wire format. */
export interface Protocol {
  /** `undefined` for a request that asks the model nothing. */
  read(url: string, body: unknown): Omit<ModelRequest, 'body'> | undefined;
  /** `tokens` is the size to report for the request, unless the move has its own. */
  answer(move: Move, body: unknown, url: string, tokens?: number): Reply;
}

export interface Model {
  url: string;
  requests: ModelRequest[];
  /** The steps that are yet to be played. A test may add to them. */
  script: Step[];
  close(): void;
}

export function inputTokens(move: Move, tokens = 1000): number {
  return (typeof move === 'string' ? undefined : move.inputTokens) ?? tokens;
}

/** Every string inside a value, in order. */
export function allText(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'object' && value !== null
    ? Object.values(value).map(allText).filter(Boolean).join('\n')
    : '';
}

export function eventStream(events: readonly object[]): Reply {
  const frame = (event: object): string =>
    `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  return { contentType: 'text/event-stream', body: events.map(frame).join('') };
}

async function readBody(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  for await (const chunk of request) chunks.push(chunk);
  return chunks.length > 0 ? JSON.parse(Buffer.concat(chunks).toString()) : undefined;
}

export const CHARS_PER_TOKEN = 4;

/**
 * A model on loopback that plays `steps`, one for each main request, and records what it was sent. With `measures` it
 * reports each request at about its real size.
 */
export async function startModel(
  protocol: Protocol,
  steps: readonly Step[],
  { measures = false } = {},
): Promise<Model> {
  const requests: ModelRequest[] = [];
  const script = [...steps];
  const server = createServer(async (request, response) => {
    try {
      const body = await readBody(request);
      const seen = protocol.read(request.url ?? '', body);
      if (!seen) return void response.writeHead(404).end();
      requests.push({ ...seen, body });
      const step = (seen.main ? script.shift() : undefined) ?? 'done';
      const move = typeof step === 'function' ? await step(seen.results) : step;
      const tokens = measures ? Math.round(allText(body).length / CHARS_PER_TOKEN) : undefined;
      const reply = protocol.answer(move, body, request.url ?? '', tokens);
      response.writeHead(200, { 'content-type': reply.contentType }).end(reply.body);
    } catch (error) {
      // The status is 400, because clients retry on a server error and the test would only time out.
      response.writeHead(400).end(String(error));
    }
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    script,
    close: () => server.close().closeAllConnections(),
  };
}
