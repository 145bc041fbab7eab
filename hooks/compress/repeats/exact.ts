import { hashText } from '../hash.ts';
import type { Seen, ToolResult } from '../types.ts';

/** The same for every run of one command. */
export function sourceOf({ toolName, command }: ToolResult): string {
  return hashText(toolName + command);
}

/** Asking again after a pointer means that the earlier copy is out of the model's reach, so that brings the text. */
export function isAskingAgain(seen: Seen, recent: readonly Seen[], isSource: boolean): boolean {
  const latest = recent.findLast(({ hash }) => hash === seen.hash);
  return latest?.pointer === true && (isSource || latest === recent.at(-1));
}

export function findExactRepeat(seen: Seen, recent: readonly Seen[]): Seen | undefined {
  return recent.findLast(({ hash, pointer }) => hash === seen.hash && !pointer);
}
