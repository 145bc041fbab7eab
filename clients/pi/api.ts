/** The small part of Pi's extension API that tersel uses. */

export interface Context {
  cwd: string;
  hasUI: boolean;
  mode: string;
  isIdle(): boolean;
  getContextUsage(): { tokens: number | null; contextWindow: number } | undefined;
  compact(options: { onComplete(): void; onError(): void }): void;
  ui: { setStatus(key: string, text: string): void; notify(text: string, level: 'info' | 'error'): void };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
}

export interface CommandContext extends Context {
  waitForIdle(): Promise<void>;
}

export interface Message {
  role?: string;
  customType?: string;
  content?: unknown;
  display?: boolean;
  timestamp?: number;
}

export interface ToolResultEvent {
  isError: boolean;
  toolName: string;
  input: unknown;
  content: { text?: string }[];
  structuredContent?: unknown;
  parentToolCallId?: string;
}

interface Events {
  session_start: object;
  session_shutdown: { reason: string };
  session_before_compact: { preparation: { tokensBefore: number } };
  session_compact: { compactionEntry: { details?: unknown } };
  agent_settled: object;
  tool_call: { toolName: string; input: object; parentToolCallId?: string };
  session_tree: object;
  input: { text: string; source: string };
  before_agent_start: { prompt: string; systemPromptOptions: { sections: Record<string, string> } };
  context: { messages: Message[] };
  tool_result: ToolResultEvent;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: CommandContext): unknown },
  ): void;
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    parameters: object;
    execute(id: string, input: object, signal: unknown, onUpdate: unknown, context: Context): Promise<object>;
  }): void;
  sendMessage(message: Message): void;
  getSettings?(): { compaction?: { keepRecentTokens?: number } };
}
