import type { CacheLifetime, ModelRequest } from '../billing/request.ts';
import type { ToolKind, ToolResult } from '../compress/types.ts';
import type { ClientText } from '../history/model.ts';
import type { Mode } from '../settings/schema.ts';
import type { Told } from './state.ts';

/** What happens in a conversation, in no client's terms. */

/** How full the context was at the last request, as far as the client says. */
export interface ContextUse {
  tokens?: number;
  window?: number;
  /** The next request will pay to write all of it to the cache again. */
  isCold?: boolean;
  model?: string;
  cacheLifetime?: CacheLifetime;
}

interface Prompt {
  text: string;
  /** The client wrote this turn, for instance to report on a background task. */
  machineMade?: boolean;
}

/** Any finished call, also one whose result cannot be replaced. The nudges are worked out from these. */
export interface CompletedCall {
  kind: ToolKind;
  /** The shell command, the path that was edited, or else all that the tool was given. */
  target: string;
  callId?: string;
  output: string;
  failed: boolean;
  durationMs?: number;
  /** What a finished subagent used, where the client says. */
  agentTokens?: number;
}

/** A result that may be replaced, taken apart. */
export interface ResultEnvelope {
  result: ToolResult;
  /** The client's own lines, which go back around a replacement. */
  before?: string;
  after?: string;
  /** For an output that stands inside a quoted string. */
  quote?: (output: string) => string;
  /** A folder that this client's model can read without a prompt. The default is in tersel's state folder. */
  spillFolder?: string;
  /** Lets a client decline a shorter output. `whole` has the lines around it. */
  accept?: (output: string, whole: string) => boolean;
}

/** The names of the arguments that a budget applies to. A shell has none. */
export type BudgetArguments = { limit: string; path?: string } | { prompt: string };

export interface StartEvent {
  type: 'start';
  /** A cleared conversation is a new one. */
  source: 'new' | 'resumed' | 'compacted';
  /** Looks in the history of a resumed conversation that tersel has no state for. */
  lookBack?: () => Told | undefined;
  /** Whether the user chose an output style in the client. */
  hasOutputStyle?: () => boolean;
  context?: ContextUse;
}

export interface PromptEvent extends Prompt {
  type: 'prompt';
  context?: ContextUse;
  /** A switch that was made before the conversation had an id. */
  chosenMode?: Mode;
  /** The conversation that this one goes on from, where a compaction gives it a new id. */
  continues?: string;
}

/** A text that may be a command, at a moment when nothing can be added for the model. */
export interface CommandEvent extends Prompt {
  type: 'command';
}

/** A tool is about to run. */
export interface ToolCallEvent {
  type: 'tool-call';
  kind: ToolKind;
  budget: BudgetArguments;
  input: Record<string, unknown>;
}

export interface ToolResultEvent {
  type: 'tool-result';
  /** Absent where the client can take no nudge, or reports the call in another event. */
  call?: CompletedCall;
  /** Absent where the result cannot be replaced. */
  envelope?: ResultEnvelope;
  context?: ContextUse;
  /** The id of the script that made the call, if only tersel's setting has let it run so long without a poll. */
  longScript?: string;
}

/** The next request only asks after a running command. No hook hears of that, so only `replay` sends it. */
export interface PollEvent {
  type: 'poll';
  /** Absent unless the last request did the same, for the same command. */
  secondsSinceLast?: number;
}

export interface ReportedRequest extends ModelRequest {
  /** The tools that were loaded just before it, and but for which it would not have been made. */
  loads?: string[];
}

/** A plugin's report on one agent, and a chance to carry. It comes after every turn, also where no carry can be made. */
export interface IdleEvent {
  type: 'idle';
  context: ContextUse;
  /** Those since the last report, oldest first. */
  requests: ReportedRequest[];
  deferred?: {
    /** The tools that the conversation has asked to be deferred. */
    tools: string[];
    /** What the client has told this agent of as deferred, since the last report. Nothing else proves that it is. */
    announced: string[];
    /** What it has since sent in full by itself, or taken away. */
    withdrawn: string[];
  };
  /** The model is between two requests of one turn. */
  midTurn?: boolean;
  /** Nobody is at the prompt. */
  headless?: boolean;
}

/**
 * The client is ready to replace its history. With no effect in answer, it leaves the history alone and says nothing.
 * A carry counts only once a `history-replaced` event says that it was made.
 */
export interface CarryEvent {
  type: 'carry';
  automatic: boolean;
  context?: ContextUse;
  /** Waits for a client that writes its transcript late, and throws if the end is still missing. */
  untilWritten?: () => Promise<void>;
}

/** The client is ready to take back the history from before its last carry, but has not kept it. */
export interface UndoEvent extends Pick<CarryEvent, 'untilWritten'> {
  type: 'undo';
  window?: number;
}

export interface HistoryReplacedEvent {
  type: 'history-replaced';
  /**
   * - `summary`: the client compacted, and no `start` event follows.
   * - `carry`: the text of the last `carry` event is in place.
   * - `undo`: the history from before the last carry is back, as the user asked.
   * - `branch`: the user went to another point in the history, which may lie before a carry.
   * - `rewind`: the user took back some turns, and any carry before them stands.
   */
  by: 'summary' | 'carry' | 'undo' | 'branch' | 'rewind';
  /** What the history now tells the model about the rules, where they are a part of it. */
  found?: Told;
}

/** The client is about to place its own tools: in each request, or behind its tool search. */
export interface ChooseToolsEvent {
  type: 'choose-tools';
  /** The deferrable tools that the user has called lately, or `undefined` if that cannot be told in time. */
  findRecentlyCalled: () => Promise<string[] | undefined>;
}

/** With `text`, the client offers to leave that out until this deferred tool is loaded. Without, the tool has been. */
export interface ToolNoteEvent {
  type: 'tool-note';
  tool: string;
  text?: string;
}

export interface ClientTextEvent extends ClientText {
  type: 'client-text';
  /** The skills and agents that the user has used lately, or `undefined` if that cannot be told in time. */
  findRecentlyUsed: () => Promise<string[] | undefined>;
}

export interface SubagentStartEvent {
  type: 'subagent-start';
  /** It has no tool that edits files. */
  isReadOnly?: boolean;
  /** It has a few tools for one job, and a request so small that the rules would only add to it. */
  isNarrow?: boolean;
}

export interface EndEvent {
  type: 'end';
  /** Waits for a client that writes its transcript late. */
  untilWritten?: () => Promise<void>;
}

export type Event =
  | StartEvent
  | SubagentStartEvent
  | PromptEvent
  | CommandEvent
  | ToolCallEvent
  | ToolResultEvent
  | PollEvent
  /** The client is about to compact, and a `start` event will follow. */
  | { type: 'before-compaction' }
  | HistoryReplacedEvent
  /** Some output has left the context in another way. */
  | { type: 'output-dropped' }
  | IdleEvent
  | CarryEvent
  | UndoEvent
  | ChooseToolsEvent
  | ToolNoteEvent
  /** A subagent that only searches is about to start, and nobody has named a model for it. */
  | { type: 'choose-search-model' }
  | ClientTextEvent
  | EndEvent
  | { type: 'status' }
  /** For a plugin that offers tersel's own tools as the client's. */
  | { type: 'list-tools' }
  | { type: 'use-tool'; name: string; input: Record<string, unknown> };
