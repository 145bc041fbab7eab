import type { Machine } from '../../hooks/platform/machine.ts';

/** Cline cuts a result twice: before the hook at 48,000 characters, and for each request at this many. */
export const USUAL_LIMIT = 8000;

export function resultLimit({ env }: Machine): number {
  const chosen = Number(env.CLINE_MESSAGE_BUILDER_MAX_TOOL_RESULT_CHARS);
  return chosen > 0 ? chosen : USUAL_LIMIT;
}

/** What the model gets of a text: its start and its end. */
export function asSent(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const note = `\n\n...[truncated ${text.length - limit} chars]...\n\n`;
  const kept = Math.max(0, Math.floor((limit - note.length) / 2));
  return text.slice(0, kept) + note + text.slice(text.length - kept);
}
