/** The small part of Claude Code's hooks-module API that tersel uses. */

export interface Timer {
  cancel(): void;
}

export interface Usage {
  context: { tokens?: number; window: number };
  promptCache?: { isWarm: boolean; expiresAt?: number; ttl: string };
}

export interface Engine {
  clock: { now(): Promise<number>; after(ms: number, run: () => unknown): Timer };
  command: { run(command: { command: string; args: string }): Promise<unknown> };
  /** The name of a variable must be a literal at each call. */
  env: { get(name: string): Promise<string | undefined>; set(name: string, value?: string): Promise<unknown> };
  ui: {
    /** A line that the model never sees. */
    log(text: string): void;
    resolve(event: object): { Box(props: object): unknown };
  };
  fs: { read(path: string): Promise<string> };
  plugin: { root: string };
  tool: { list(): Promise<{ name: string }[]> };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    info(): Promise<{ transcriptPath: string }>;
    usage(detail?: { breakdown: 'summary' }): Promise<Usage>;
    compact(args: { instructions: string }): Promise<unknown>;
    messages(range: { last: number }): Promise<{ uuid?: string }[]>;
    messages(form: { as: 'api' }): Promise<{ content: ResultBlock[] }[]>;
    append(row: { message: { type: 'system'; name: string; content: [] } }): Promise<{ uuid: string }>;
  };
  process: {
    run(argv: readonly string[], init: { stdin: string; timeoutMs: number }): Promise<{ stdout: string }>;
    /** The variables that a hook script is given. */
    hookEnv(): Promise<Record<string, string>>;
    /** The client ends this child when it unloads the module or exits. */
    open(request: { argv: readonly string[] }): Promise<{ token: unknown }>;
    send(input: { token: unknown; text: string }): Promise<void>;
    read(child: { token: unknown }): Promise<{ stream?: string; text?: string; exit?: object }>;
    close(child: { token: unknown }): Promise<void>;
  };
}

export interface ResultBlock {
  type: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
  text?: string;
}

/** One row of a history that the module hands to the client. */
export interface MessageRow {
  role: 'user' | 'assistant';
  text: string;
  toolUses: { tool_use_id: string; tool: string; input: unknown }[];
  toolResults?: { tool_use_id: string; text: string; isError: boolean }[];
}

export interface ToolHookInput {
  tool_name: string;
  tool_use_id: string;
  tool_input?: { file_path?: string };
  tool_response?: unknown;
  error?: string;
}

/** What the hook scripts of one event have answered, all together. */
export interface ClassicAnswer {
  additionalContext?: string[];
  updatedToolOutput?: unknown;
  updatedMCPToolOutput?: unknown;
}

interface Events {
  'session.append': { door: string; uuid: string; agentId?: string; message: { content: ResultBlock[] } };
  'tool.describe': { tool: string };
  'tool.call': { tool: string; agentId?: string };
  'agent.spawn': { model?: string };
  'command.run': { command: string; args: string };
  'session.start': { isInteractive: boolean };
  'session.compact': { instructions?: string; trigger: string; agentId?: string };
  /** With both fields it is a rewind. */
  'session.load': { id?: string; messages?: unknown[] };
  'prompt.submit': { turnId?: string; attachments?: unknown[] };
  'turn.start': { agentId?: string };
  'turn.complete': { agentId?: string; reason: string };
  'prompt.attachment': { type: string; agentId?: string; text: string };
  'ui.render': { props: { text: string; args?: string } };
  'classic.SessionStart': {
    source: string;
    agent_id?: string;
    model?: string;
    context_tokens?: number;
    prompt_cache_likely_expired?: boolean;
  };
  'classic.UserPromptSubmit': object;
  'classic.PreCompact': { custom_instructions?: string };
  'classic.PostToolBatch': { agent_id?: string };
}

type Hook<Event, Result = Promise<unknown>> = ($: Engine, event: Event, next: (event: Event) => Result) => Result;

/** A request to the model, whose answer streams through the hook. The program reads the counts in `usage`. */
type Stream = AsyncGenerator<unknown, { usage: { model: string } | null }>;

export interface On {
  (
    name: 'classic.PostToolUse' | 'classic.PostToolUseFailure',
    matcher: object,
    hook: Hook<ToolHookInput, Promise<ClassicAnswer>>,
  ): void;
  /** `catch` answers in the place of a hook that has thrown or run out of time. */
  <Name extends keyof Events>(
    name: Name,
    matcher: object,
    hook: Hook<Events[Name]>,
  ): { catch(hook: Hook<Events[Name]>): void };
  (name: 'turn.step', matcher: object, hook: Hook<{ agentId?: string }, Stream>): void;
}

/** The events that the module sends to the hook program, and the answer to each. */
export interface ModuleAnswers {
  /** With `carry` the module is to start one, and with `undo` to undo the last. */
  'tersel.command': { text?: string; carry?: true; undo?: true };
  /** A turn starts, so commands may. */
  'tersel.turn': Record<never, never>;
  /** These two have the input of the scripts after a tool. `output` is in the shape of the tool's own response. */
  'tersel.result': { output?: unknown; context?: string };
  'tersel.failure': { text?: string; context?: string };
  /** With `watch`, it is to ask between the requests of a turn too. */
  'tersel.idle': { notice?: string; carry?: true; watch?: boolean };
  /** Without `messages`, the history must stay. Without a `reply`, the program did not get to its end. */
  'tersel.carry': { reply?: string; messages?: MessageRow[] };
  'tersel.undo': ModuleAnswers['tersel.carry'];
  /** A text that waits for a deferred tool is handed over, or asked for. */
  'tersel.note': { isKept?: boolean; text?: string };
  'tersel.search': { model?: string };
  /** A carry or an undo is in place, or the user has rewound. */
  'tersel.replaced': object;
  'tersel.text': { text?: string };
  'tersel.defer': { tools?: string[] };
}
