/** The small part of Pi's extension API that tersel uses. */

export interface Context {
  cwd: string;
  hasUI: boolean;
  ui: { setStatus(key: string, text: string): void; notify(text: string, level: 'info' | 'error'): void };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
}

export interface ToolResultEvent {
  toolName: string;
  input: unknown;
  content: { text?: string }[];
  structuredContent?: unknown;
  parentToolCallId?: string;
}

interface Events {
  session_start: object;
  session_compact: object;
  session_tree: object;
  input: { text: string; source: string };
  before_agent_start: { prompt: string; systemPromptOptions: { sections: Record<string, string> } };
  context: { messages: object[] };
  tool_result: ToolResultEvent;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: Context): unknown },
  ): void;
}
