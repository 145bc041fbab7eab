import type { Entry } from '../history/model.ts';
import type { Mode } from '../settings/schema.ts';

/** A definition is paid for on every request, so each says as little as a model needs. */
export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[] };
  /** For the client, which may then not ask for approval. The model is not sent this. */
  annotations?: { readOnlyHint: true };
}

export interface DefaultLimit {
  limit: number;
  /** For the model, when the result reaches the limit: it would otherwise take the part for the whole. */
  note: string;
}

/** One thing that the client is to do. What `handle` returns is already counted in the ledger. */
export type Effect =
  /** For the model, beside the prompt or the tool's result. */
  | { type: 'context'; text: string }
  /** For the user, while the conversation goes on. */
  | { type: 'notice'; text: string }
  /** For the user, in answer to a command. The prompt must not go to the model. */
  | { type: 'reply'; text: string }
  /** What the system prompt holds from now on. Empty means nothing. */
  | { type: 'system-prompt'; text: string }
  /** What goes right after the summary of the last compaction. Empty means nothing. */
  | { type: 'working-state'; text: string }
  /** What the model reads in place of a tool's result, with the client's own lines around it. */
  | { type: 'replace-result'; text: string }
  /** What the model reads in place of a listing or a notice of the client's. */
  | { type: 'replace-text'; text: string }
  /** The arguments to change before a tool runs. `limit` is there when the change is a default limit. */
  | { type: 'change-input'; changes: Record<string, unknown>; limit?: DefaultLimit }
  /** Whether a budget is set, without which a `tool-call` event is not worth sending. */
  | { type: 'watch-tool-calls'; wanted: boolean }
  /** Whether a carry may be made in the middle of a turn, without which an `idle` event is not worth sending there. */
  | { type: 'watch-requests'; wanted: boolean }
  /** The client is to send a `carry` event as soon as it can replace its history. */
  | { type: 'request-carry' }
  /** The client is to put back the history from before its last carry, and to say so if there is none. */
  | { type: 'request-undo' }
  /** This text is to be the whole history. */
  | { type: 'replace-history'; text: string }
  /** These messages and calls are to be the whole history. */
  | { type: 'restore-history'; records: Entry[] }
  /** These tools of the client's are to wait behind its tool search. */
  | { type: 'defer-tools'; tools: string[] }
  | { type: 'use-model'; model: string }
  /** The transcript is too large to pack while the client waits. */
  | { type: 'pack-in-background' }
  | { type: 'mode'; mode: Mode }
  /** The definitions of tersel's own tools, and what a call of one returned or why it failed. */
  | { type: 'tool-definitions'; tools: ToolDefinition[] }
  | { type: 'tool-answer'; text: string }
  | { type: 'tool-failure'; text: string };

/** With none, the client carries on as if there were no hook. */
export type Effects = Effect[];

type TextEffect = Extract<Effect, { text: string }>;

/** An effect for a text that may be absent or empty. */
export function ifText(type: TextEffect['type'], text: string | undefined): Effects {
  return text ? [{ type, text }] : [];
}

export function findEffect<Type extends Effect['type']>(
  effects: Effects,
  type: Type,
): Extract<Effect, { type: Type }> | undefined {
  return effects.find((effect): effect is Extract<Effect, { type: Type }> => effect.type === type);
}

/** The texts of all the effects of one type, as paragraphs. */
export function effectText(effects: Effects, type: TextEffect['type']): string | undefined {
  const texts = effects.flatMap((effect) => (effect.type === type ? [effect.text] : []));
  return texts.length > 0 ? texts.join('\n\n') : undefined;
}

export function joinParagraphs(...texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join('\n\n') || undefined;
}
