import type { Seen } from '../types.ts';

/** The earlier output that `seen` repeats exactly, if a pointer to it will do. */
export function findExactRepeat(seen: Seen, recent: readonly Seen[], isSource: boolean): Seen | undefined {
  const copies = recent.filter(({ hash }) => hash === seen.hash);
  const latest = copies.at(-1);
  // Asking again after a pointer means that the copy is out of the model's reach, so that brings the text.
  if (latest?.pointer && (isSource || latest === recent.at(-1))) return undefined;
  return copies.findLast(({ pointer }) => !pointer);
}
