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

/** Part of every answer. A `notice` is for the user, while the conversation goes on. */
export interface Status {
  mode?: Mode;
  notice?: string;
}

/** What each request holds from now on. An empty text means nothing. */
export interface RequestParts {
  /** For the system prompt. */
  rules: string;
  /** For the place right after the summary of the last compaction. */
  workingState: string;
  /** For the model, once. */
  context?: string;
}

/** For the user. The prompt must not go to the model. With `carry`, the plugin is to send a `carry` event, and with `undo` to undo the last carry. */
interface Reply {
  reply: string;
  carry?: true;
  undo?: true;
}

type Nothing = Record<never, never>;

/** The answer to each event. */
export interface Answers extends Record<Replacement, RequestParts | Nothing> {
  /** With `budgets`, it is worth sending `before` events, and with `carriesMidTurn`, an `idle` event between requests. */
  prompt: Reply | (RequestParts & { budgets: boolean; carriesMidTurn: boolean });
  command: Reply | Nothing;
  /** A replacement, or else perhaps a line to add to the result. */
  tool: { text: string } | { context?: string };
  subagent: RequestParts | Nothing;
  forgot: Nothing;
  before: { changes?: object };
  tools: { tools: ToolDefinition[] };
  use: { text: string } | { failure: string };
  idle: { carry?: true };
  /** With a `map`, the plugin must make that the whole history. Without one it must leave the history alone. */
  carry: { reply?: string; map?: string };
  /** The history to put back, or else the reason why there is none. */
  undo: { reply?: string; records?: Entry[] };
  ended: Nothing;
  status: Nothing;
}

export type PluginAnswer<Name extends keyof Answers = keyof Answers> = Status & Answers[Name];

export function hasReply<Answer extends object>(answer: Answer | undefined): answer is Answer & Reply {
  return answer !== undefined && 'reply' in answer;
}

export function hasRequestParts<Answer extends object>(answer: Answer | undefined): answer is Answer & RequestParts {
  return answer !== undefined && 'rules' in answer;
}

export function askedCarry({ tokens, window }: ContextUse): CarryRequest {
  return { event: 'carry', automatic: false, tokens, window };
}

export function automaticCarry({ tokens, isCold, window }: ContextUse): CarryRequest {
  return { event: 'carry', automatic: true, tokens, isCold, window };
}

export const NO_ANSWER = 'tersel did not answer. Run tersel doctor, or install tersel again.';

export const NOT_STORED = 'tersel kept the history, because the client did not store the carry.';

export function badgeOf(status: Status | undefined): string {
  return `tersel ${status?.mode ?? 'not running'}`;
}
