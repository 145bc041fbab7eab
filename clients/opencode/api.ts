import type { Block } from '../shared/plugin/ask.ts';

/** The small part of OpenCode's plugin APIs that tersel uses. */

export interface Toast {
  message: string;
  variant: 'info' | 'error';
  duration?: number;
}

export interface Client {
  tui: { showToast(request: { body: Toast }): Promise<unknown> };
  config: { providers(): Promise<{ data?: { providers: Provider[] } }> };
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
    messages(request: { path: { id: string } }): Promise<{ data?: Message[] }>;
  };
  _client: { patch(request: { url: string; path: object; body: object }): Promise<{ error?: unknown }> };
}

export interface Provider {
  id: string;
  models: Record<string, { limit?: { context?: number } }>;
}

/** A carry's text, or without one the undoing of the last carry. */
export interface Mark {
  text?: string;
  /** When the last message before it was created. A fork keeps times, but not ids. */
  through: number;
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  ignored?: boolean;
  metadata?: { tersel?: Mark };
  state?: { attachments?: unknown[]; time?: { compacted?: number } };
}

export interface Tokens {
  input: number;
  cache: { read: number; write: number };
}

export interface Model {
  id: string;
  providerID: string;
}

/** Version 1 names its model by `modelID`, and version 2 by `model`. */
export interface Reply {
  id: string;
  time: { created: number; completed?: number };
  modelID?: string;
  model?: Model;
  tokens?: Tokens;
}

interface MessageInfo extends Reply {
  sessionID?: string;
  role?: string;
  providerID?: string;
  finish?: string;
  error?: unknown;
  summary?: unknown;
}

export interface Message {
  info: MessageInfo;
  parts: Part[];
}

export interface ServerEvent {
  type: string;
  properties?: {
    sessionID?: string;
    /** Of a message, or of a session. */
    info?: MessageInfo & { revert?: { messageID: string } };
    status?: { type: string };
    part?: Part;
  };
}

export interface NativeTool {
  description: string;
  args: object;
  execute(input: object, context: { sessionID: string }): Promise<string>;
}

export interface ToolInput {
  tool: string;
  sessionID: string;
  args: unknown;
}

export interface ToolOutput {
  metadata?: { exit?: number | null };
  output?: string;
  content?: Block[];
}

export interface Hooks {
  tool: Record<string, NativeTool>;
  config(config: { tool_output?: object; command?: object }): Promise<void>;
  dispose(): Promise<void>;
  event(input: { event: ServerEvent }): Promise<void>;
  'chat.message'(input: { sessionID: string }, output: { message: { id: string }; parts: Part[] }): Promise<void>;
  'experimental.chat.system.transform'(
    input: { sessionID?: string; model?: { limit?: { context?: number } } },
    output: { system: string[] },
  ): Promise<void>;
  'experimental.chat.messages.transform'(input: object, output: { messages: Message[] }): Promise<void>;
  'experimental.session.compacting'(input: { sessionID: string }): Promise<void>;
  'tool.definition'(input: { toolID: string }, output: { jsonSchema?: object }): Promise<void>;
  'tool.execute.before'(input: { tool: string; sessionID: string }, output: { args: object }): Promise<void>;
  'tool.execute.after'(input: ToolInput, output: ToolOutput): Promise<void>;
}

export interface Terminal {
  state: {
    path: { directory: string };
    provider: Provider[];
    session: { status(id: string): { type: string } | undefined };
  };
  route: { current: { name: string; params?: { sessionID?: string } }; navigate(name: string, params: object): void };
  client: {
    session: {
      create(): Promise<{ data?: { id: string } }>;
      get(request: { sessionID: string }): Promise<{ data?: { revert?: { messageID: string } } }>;
      messages(request: { sessionID: string }): Promise<{ data?: Message[] }>;
    };
    part: {
      update(request: {
        sessionID: string;
        messageID: string;
        partID: string;
        part: Part;
      }): Promise<{ error?: unknown }>;
    };
  };
  ui: { toast(toast: Toast): void; dialog: { clear(): void } };
  event: { on(type: string, handler: () => void): void };
  keymap: { registerLayer(layer: { commands: object[] }): void };
  slots: { register(plugin: { slots: Record<string, () => unknown> }): void };
}
