/** The first line of a carry. Code that runs inside a client knows a carry by it too, so this file imports nothing. */

export const CARRY_OPENING = '[tersel: carried history';

/** It matches the first line of a map as well, which `/carry deep` puts in the history's place. */
export const CARRY_LINE = /^\[tersel: (?:carried history|map) of pack (\w+), (\d+) records/;

/** The records that a carry stood for: the first `count` of a pack. */
export interface Origin {
  id: string;
  count: number;
}

export function originIn(text: string): Origin | undefined {
  const [, id, count] = CARRY_LINE.exec(text) ?? [];
  return id ? { id, count: Number(count) } : undefined;
}
