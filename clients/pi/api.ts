import type { Block } from '../shared/plugin/ask.ts';

/** The small part of Pi's extension API that tersel uses. */

export interface Context {
  cwd: string;
  hasUI: boolean;
  mode: string;
  isIdle(): boolean;
  getContextUsage(): { tokens: number | null; contextWindow: number } | undefined;
  model?: { contextWindow?: number; promptCache?: { short?: number; long?: number } };
  ui: { setStatus(key: string, text: string): void; notify(text: string, level: 'info' | 'error'): void };
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getBranch(leafId?: string): Entry[];
    buildSessionProjection(): { entries: ProjectedEntry[] };
    getEntries(): Entry[];
  };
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
  details?: { text?: string; undone?: true };
  model?: string;
  usage?: { input?: number; cacheRead?: number; cacheWrite?: number };
}

/** One line of the session's file. */
export interface Entry extends Pick<Message, 'customType' | 'content' | 'details'> {
  id: string;
  type: string;
  timestamp: string;
  kind?: string;
  message?: Message;
  targetId?: string;
  replacement?: Edit;
}

/** What the model is sent in place of an entry's content. With `null`, it is not sent the entry. */
export type Edit = { content: unknown } | null;

/** An entry, and what the model is sent of it. */
export interface ProjectedEntry {
  sourceEntry: Entry;
  messages: Message[];
}

/** An entry for Pi to append. */
export type Draft =
  | { type: 'context_edit'; targetId: string; replacement: Edit }
  | { type: 'custom_message'; customType: string; content: string; display: boolean };

/** Pi calls each request, with its tool calls, a turn. */
export interface TurnEndEvent {
  entries: Draft[];
  context: { contextEntries: ProjectedEntry[] };
  toolResults: { content: Block[] }[];
}

export interface ToolResultEvent {
  isError: boolean;
  toolName: string;
  input: unknown;
  content: Block[];
  structuredContent?: unknown;
  parentToolCallId?: string;
}

interface Events {
  session_start: object;
  session_shutdown: { reason: string };
  session_compact: object;
  turn_end: TurnEndEvent;
  agent_settled: object;
  tool_call: { toolName: string; input: object; parentToolCallId?: string };
  session_tree: { oldLeafId: string | null };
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
  appendEntry(customType: string, data?: object): void;
  sendMessage(message: Message): void;
}
