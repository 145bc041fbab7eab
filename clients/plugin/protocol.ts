import type { Mode } from '../../hooks/state/schema.ts';

/** What a plugin that runs inside its client asks the hook program, and what it hears back. */

export type PluginEvent =
  | { event: 'prompt'; text: string }
  | { event: 'command'; text: string }
  | { event: 'tool'; call: object }
  | { event: 'subagent' }
  /** The history was replaced by a summary. */
  | { event: 'compacted' }
  /** Some output has left the context in another way. */
  | { event: 'forgot' }
  | { event: 'status' };

export interface PluginSession {
  id: string;
  cwd: string;
  agent?: string;
  transcript?: string;
}

export interface PluginAnswer {
  mode?: Mode;
  /** What the system prompt should hold from now on. Absent means as before, and empty means nothing. */
  rules?: string;
  /** For the model, beside the prompt. */
  context?: string;
  /** For the user. The prompt must not go to the model. */
  reply?: string;
  /** A tool result's replacement. */
  text?: string;
}

export const NO_ANSWER = 'tersel did not answer. Run: npx tersel doctor';

export function badgeOf({ mode }: PluginAnswer): string {
  return `tersel ${mode ?? 'not running'}`;
}
