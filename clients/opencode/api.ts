/** The small part of OpenCode's plugin APIs that tersel uses. */

export interface Toast {
  message: string;
  variant: 'info' | 'error';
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
  type: string;
  text?: string;
  synthetic?: boolean;
}

export interface ServerEvent {
  type: string;
  properties: { sessionID?: string; part?: { sessionID: string; state?: { time?: { compacted?: number } } } };
}

export interface ToolOutput {
  output?: string;
  content?: { type: string; text?: string }[];
}

export interface Hooks {
  config(config: { tool_output?: object }): Promise<void>;
  event(input: { event: ServerEvent }): Promise<void>;
  'chat.message'(input: { sessionID: string }, output: { message: { id: string }; parts: Part[] }): Promise<void>;
  'experimental.chat.system.transform'(input: { sessionID?: string }, output: { system: string[] }): Promise<void>;
  'tool.execute.after'(input: { tool: string; sessionID: string; args: unknown }, output: ToolOutput): Promise<void>;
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
