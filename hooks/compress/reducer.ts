import type { Command } from './command/parse.ts';
import type { Reduction } from './types.ts';

/** What a reducer may know besides its lines. */
export interface Job {
  command: Command;
  /** A test runner printed at least a part of the output. */
  tests: boolean;
  /** In characters. A reducer that can summarise in its own terms does so only above this. */
  budget: number;
  /** The budget for output that was asked for line by line. */
  wideBudget: number;
  /** The words of the command, in lower case. */
  words: readonly string[];
}

/** Returns `undefined` for lines that it does not recognise. */
export type Reducer = (lines: readonly string[], job: Job) => Reduction | undefined;

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Rewrites each run of `least` or more lines that `read` understands. `undefined` if no run was rewritten. */
export function rewriteRuns<T>(
  lines: readonly string[],
  least: number,
  read: (line: string) => T | undefined,
  rewrite: (items: T[]) => string[] | undefined,
): string[] | undefined {
  const pieces: (readonly string[])[] = [];
  let copied = 0;
  let items: T[] = [];
  for (let at = 0; at <= lines.length; at++) {
    const item = at < lines.length ? read(lines[at] ?? '') : undefined;
    if (item !== undefined) {
      items.push(item);
      continue;
    }
    const next = items.length >= least ? rewrite(items) : undefined;
    if (next) {
      pieces.push(lines.slice(copied, at - items.length), next);
      copied = at;
    }
    if (items.length > 0) items = [];
  }
  return copied === 0 ? undefined : [...pieces, lines.slice(copied)].flat();
}

/** Splits the items wherever the key changes, and keeps their order. */
export function neighbours<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups: T[][] = [];
  let open: string | undefined;
  for (const item of items) {
    const key = keyOf(item);
    if (key === open) groups.at(-1)?.push(item);
    else groups.push([item]);
    open = key;
  }
  return groups;
}

/** A reduction, if `kept` is shorter than `lines`. */
export function thinned(lines: readonly string[], kept: string[], dropped: string): Reduction | undefined {
  return kept.length < lines.length ? { lines: kept, dropped } : undefined;
}

/** Patterns are anchored and tried on lines of this length at most, which bounds their backtracking. */
export const MAX_LINE = 1000;

/** Space at the end of the line does not count. A blank line matches nothing. */
export function matchLine(pattern: RegExp, line?: string): RegExpExecArray | undefined {
  if (!line || line.length > MAX_LINE) return undefined;
  return pattern.exec(line.trimEnd()) ?? undefined;
}

/** Whether patterns are worth compiling for this text. Those without cues always are. */
export function holdsCue(text: string, cues?: readonly string[] | RegExp): boolean {
  return !cues || (cues instanceof RegExp ? cues.test(text) : cues.some((cue) => text.includes(cue)));
}

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

const PREFIX_HEADING = /^\[(?:from .*:|end of prefixed lines)\]$/;

/** Whether the line says where those under it come from. No cut may separate them from it. */
export function isPrefixHeading(line: string): boolean {
  return line.startsWith('[') && PREFIX_HEADING.test(line);
}
