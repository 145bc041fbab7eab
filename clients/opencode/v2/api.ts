import type { Block } from '../../shared/plugin/ask.ts';
import type { Model, Reply, Tokens } from '../api.ts';

/** The small part of OpenCode 2's plugin APIs that tersel uses. */

/** What tersel keeps with a message, which neither the screen nor the model is shown by OpenCode. */
interface Metadata {
  /** Of a prompt: the text for the model that goes with it. */
  terselContext?: string;
  /** Of a compaction: it is a carry, whose text is `recent`. */
  terselCarry?: true;
  /** Of a compaction: it undoes a carry, and `recent` has the records of the history as JSON. */
  terselUndo?: true;
  /** OpenCode sends `recent` after a summary. It fills that with the messages from `keepID` on, if there is one. */
  recent?: string;
  keepID?: string;
}

export interface StoredMessage extends Reply {
  type: string;
}

export interface Prompt {
  sessionID: string;
  prompt: { text: string };
  metadata?: Metadata;
}

export interface ModelRequest {
  sessionID: string;
  model: Model;
  system: Block[];
  messages: { id?: string; role: string; content: Block[]; metadata?: Metadata }[];
}

export interface Compaction extends ModelRequest {
  /** With this, no summary is requested. */
  result?: { summary: string; metadata?: Metadata };
}

export interface ToolCall {
  tool: string;
  id: string;
  sessionID: string;
  input: Record<string, unknown>;
}

export interface FinishedCall extends ToolCall {
  result?: { content?: Block[] | string; metadata?: { exit?: number; error?: boolean } };
  /** `error` inside it is the cause, such as the user's refusal. */
  error?: { message: string; error?: unknown };
}

export interface ServiceEvent {
  type: string;
  data?: { sessionID?: string; tokens?: Tokens };
}

interface Command {
  name: string;
  description: string;
  execute(invocation: Prompt & { delivery: string }): Promise<void>;
}

interface OwnTool {
  name: string;
  description: string;
  input: object;
  options: { codemode: boolean };
  execute(input: object, context: { sessionID: string }): Promise<{ content: string }>;
}

type Hook<Events> = <Name extends keyof Events>(
  name: Name,
  handler: (event: Events[Name]) => Promise<void>,
) => Promise<unknown>;
type Transform<Item> = (change: (list: { add(item: Item): void }) => void) => Promise<unknown>;
type OfSession<Answer> = (request: { sessionID: string }) => Promise<Answer>;

export interface Location {
  directory: string;
}

/** A service has one for each folder that it serves. */
export interface Service {
  location: Location;
  session: {
    hook: Hook<{ prompt: Prompt; context: ModelRequest; generate: ModelRequest; compaction: Compaction }>;
    get: OfSession<{ parentID?: string; revert?: { messageID: string } }>;
    /** The messages from the last compaction on. */
    context: OfSession<StoredMessage[]>;
    compact: OfSession<unknown>;
    wait: OfSession<unknown>;
    prompt(request: { sessionID: string; text: string; delivery: string }): Promise<unknown>;
  };
  tool: { hook: Hook<{ 'execute.before': ToolCall; 'execute.after': FinishedCall }>; transform: Transform<OwnTool> };
  command: { transform: Transform<Command> };
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<ServiceEvent> };
  mcp: { list(): Promise<{ data: { name: string }[] }> };
  model: { list(): Promise<{ data: (Model & { limit?: { context?: number } })[] }> };
  rpc: {
    register(
      channel: object,
      methods: Methods,
    ): Promise<{ events: { emit(name: 'toast', toast: Toast): Promise<void> } }>;
  };
}

export interface Toast {
  sessionID: string;
  message: string;
}

/** What the terminal plugin asks of the server plugin. */
interface Methods {
  /** A terminal shows this session, or with none the home screen. The answer is the text of the badge. */
  watch(input: { sessionID?: string }, options?: { location?: Location }): Promise<{ badge: string }>;
  leave(input: { sessionID: string }, options?: { location?: Location }): Promise<object>;
}

const ANY = { type: 'object' };

export const CHANNEL = {
  id: 'tersel',
  methods: { watch: { input: ANY, output: ANY }, leave: { input: ANY, output: ANY } },
  events: { toast: { schema: ANY } },
};

export interface Terminal {
  location?: Location;
  client: {
    rpc(channel: object): Methods & {
      events: { on(name: 'toast', handler: (event: { data: Toast }) => void): () => void };
    };
  };
  data: {
    on(type: string, handler: (event: ServiceEvent) => void): () => void;
    session: { get(id: string): { location: Location } | undefined };
  };
  ui: {
    toast: { show(toast: { message: string; variant: 'info'; duration: number }): void };
    slot(claim: { append: string; render(input: { sessionID?: string }): unknown }): unknown;
  };
}
