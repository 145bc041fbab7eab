import type { ToolDefinition } from '../../../hooks/conversation/effects.ts';
import type { ContextUse } from '../../../hooks/conversation/events.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import type { Mode } from '../../../hooks/settings/schema.ts';

/**
 * What a plugin that runs inside its client asks the hook program, and what it hears back. After an upgrade the old
 * plugin talks to the new program until the client restarts, so fields may be added here but never renamed.
 */

/** The size is given only if it is that of the history as it stands. */
export type CarryRequest = { event: 'carry'; automatic: boolean } & Pick<ContextUse, 'tokens' | 'isCold' | 'window'>;

/** The ways in which a history changes other than by growing. */
export type Replacement =
  /** It was replaced by a summary. */
  | 'compacted'
  /** The text of the last `carry` answer is in place. */
  | 'carried'
  /** The history from before the last carry is back. */
  | 'undone'
  /** The user went to a point that does not lie under the same carry or summary. */
  | 'moved'
  /** The user went to a point that does. */
  | 'rewound';

export type PluginEvent =
  | { event: 'prompt'; text: string }
  | { event: 'command'; text: string }
  | { event: 'tool'; call: object }
  | { event: 'subagent' }
  | { event: Replacement }
  /** Some output has left the context in another way. */
  | { event: 'forgot' }
  /** A tool is about to run. */
  | { event: 'before'; name: string; input: object }
  /** tersel's own tools: their definitions, and a call of one. */
  | { event: 'tools' }
  | { event: 'use'; name: string; input: object }
  /** A chance to carry. */
  | ({ event: 'idle'; headless: boolean; midTurn: boolean; requests: number[] } & ContextUse)
  | CarryRequest
  /** From a client that no longer gives its plugin the history from before the last carry. */
  | { event: 'undo'; window?: number }
  | { event: 'ended' }
  | { event: 'status' };

export interface PluginSession {
  id: string;
  cwd: string;
  agent?: string;
  transcript?: string;
}

/** Each field is there only if the event called for it. */
export interface PluginAnswer {
  mode?: Mode;
  /** For the user, while the conversation goes on. */
  notice?: string;
  /** For the user. A prompt that gets one must not go to the model. */
  reply?: string;
  /** For the model, once. */
  context?: string;
  /** What the system prompt holds from now on. An empty text means nothing. */
  rules?: string;
  /** Comes with `rules`, for the place right after the summary of the last compaction. */
  workingState?: string;
  /** From this prompt on, it is worth sending `before` events. */
  budgets?: boolean;
  /** From this prompt on, it is worth sending an `idle` event between requests. */
  carriesMidTurn?: boolean;
  /** The replacement for a tool's result, or the result of one of tersel's own tools. */
  text?: string;
  failure?: string;
  /** The arguments to change before a tool runs. */
  changes?: object;
  tools?: ToolDefinition[];
  /** The plugin is to send a `carry` event. */
  carry?: true;
  /** The plugin is to undo the last carry. */
  undo?: true;
  /** The plugin must make this the whole history. Without one it must leave the history alone. */
  map?: string;
  /** The history that an `undo` event puts back. */
  records?: Entry[];
}

/** Asks the program about one conversation. */
export type Send = (event: PluginEvent) => Promise<PluginAnswer | undefined>;

export const NO_ANSWER = 'tersel did not answer. Run tersel doctor, or install tersel again.';

export const NOT_STORED = 'tersel kept the history, because the client did not store the carry.';

export function badgeOf(answer: PluginAnswer | undefined): string {
  return `tersel ${answer?.mode ?? 'not running'}`;
}
