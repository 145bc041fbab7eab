/** The small part of OpenCode's plugin APIs that tersel uses. */

export interface Toast {
  message: string;
  variant: 'info' | 'error';
  duration?: number;
}

export interface Host {
  directory: string;
  client: {
    tui: { showToast(request: { body: Toast }): Promise<unknown> };
    session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> };
  };
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
}

interface MessageInfo {
  sessionID?: string;
  role?: string;
  summary?: unknown;
  tokens?: { input: number; cache: { read: number; write: number } };
}

export interface ServerEvent {
  type: string;
  properties?: {
    sessionID?: string;
    info?: MessageInfo;
    part?: { sessionID: string; state?: { time?: { compacted?: number } } };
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
  content?: { type: string; text?: string }[];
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
  'experimental.chat.messages.transform'(
    input: object,
    output: { messages: { info: MessageInfo; parts: Part[] }[] },
  ): Promise<void>;
  'tool.definition'(input: { toolID: string }, output: { jsonSchema?: object }): Promise<void>;
  'tool.execute.before'(input: { tool: string; sessionID: string }, output: { args: object }): Promise<void>;
  'tool.execute.after'(input: ToolInput, output: ToolOutput): Promise<void>;
}

export interface Terminal {
  state: { path: { directory: string } };
  route: { current: { name: string; params?: { sessionID?: string } }; navigate(name: string, params: object): void };
  client: { session: { create(): Promise<{ data?: { id: string } }> } };
  ui: { toast(toast: Toast): void; dialog: { clear(): void } };
  event: { on(type: string, handler: () => void): void };
  keymap: { registerLayer(layer: { commands: object[] }): void };
  slots: { register(plugin: { slots: Record<string, () => unknown> }): void };
}
