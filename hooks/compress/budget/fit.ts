import type { Options } from '../options.ts';
import { indentOf } from '../reducer.ts';
import { plural, sizeOf } from '../shape.ts';
import { isErrorLine } from '../signals.ts';
import type { Reduction, ToolResult } from '../types.ts';
import { type Interest, rankLines } from './rank.ts';

/** Without an error to steer by, a cut is blind, so it starts later. Data that was asked for is cut later still. */
const WIDTH = { failing: 1, quiet: 2, data: 8 };
const CROWDED = 0.8;
/** How far essential lines may stretch a budget. */
const STRETCH = 3;
/** Room for the marker, and the margin by which a replacement must win. */
const MARKER_CHARS = 250;

export type Content = keyof typeof WIDTH;

interface Budget {
  budget: number;
  ceiling: number;
}

export function outputBudget(result: ToolResult, options: Options, content: Content): Budget {
  const own = options.maxChars * WIDTH[content] * ((result.contextUsed ?? 0) >= CROWDED ? 0.5 : 1);
  const limit = (result.limit ?? Number.POSITIVE_INFINITY) - MARKER_CHARS;
  if (result.baseline === undefined)
    return { budget: Math.min(own, limit), ceiling: Math.min(Math.max(own, STRETCH * options.maxChars), limit) };
  // The client's own cut is the size to beat. Only a failure that it would hide may go past that.
  const budget = Math.max(100, Math.min(own, 0.85 * result.baseline.length - MARKER_CHARS, limit));
  return { budget, ceiling: Math.min(Math.max(budget, options.maxChars), limit) };
}

const GAP_CHARS = 15;
const WINDOW = 200;
const PARAGRAPH_CHARS = 1000;
const ID =
  /\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}|[A-Z]{2,10}-\d{1,7}(?:-\d+)?|v?\d{1,4}\.\d{1,4}\.\d{1,5}(?!\.\d))\b/g;
const IDS_SHARE = 0.06;
const MAX_DEPTH = 12;

/** Keeps a long line's ends, and the stretches of it that hold an error or a word of the command. */
function clip(line: string, max: number, { words, search }: Interest): string {
  if (line.length <= max) return line;
  const side = Math.floor(max / 4);
  const spans: [number, number][] = [[0, 2 * side]];
  for (let at = 2 * side; at < line.length - side && spans.length <= 3; at += WINDOW) {
    // Windows overlap, so that a word on the edge of one is whole in the next.
    const end = Math.min(at + 1.5 * WINDOW, line.length - side);
    const window = line.slice(at, end);
    if (search ? words.some((word) => window.toLowerCase().includes(word)) : isErrorLine(window)) spans.push([at, end]);
  }
  spans.push([line.length - side, line.length]);
  const pieces = spans.map(([start, end], at) => {
    const previous = spans[at - 1]?.[1] ?? 0;
    return start > previous
      ? ` [… ${start - previous} characters] ${line.slice(start, end)}`
      : line.slice(previous, end);
  });
  return pieces.join('').replace(/[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/g, '');
}

/** The hashes, UUIDs, ticket codes and versions that only the dropped lines had. */
function listIds(dropped: readonly string[], kept: string, room: number): string[] {
  const ids = new Set(dropped.flatMap((line) => line.slice(0, 1000).match(ID) ?? []));
  for (const id of kept.match(ID) ?? []) ids.delete(id);
  // Ticket codes and versions are short and few, so hashes cannot crowd them out.
  const sorted = [...ids].sort((a, b) => Number(!/[A-Z.]/.test(a)) - Number(!/[A-Z.]/.test(b)));
  let used = 0;
  const listed = sorted.filter((id) => {
    used += id.length + 1;
    return used <= room;
  });
  const more = ids.size > listed.length ? ` and ${ids.size - listed.length} more` : '';
  return listed.length > 0 ? [`[ids in the cut lines: ${listed.join(' ')}${more}]`] : [];
}

function assemble(lines: readonly string[], kept: ReadonlySet<number>): string[] {
  const out: string[] = [];
  let next = 0;
  for (const at of [...[...kept].sort((a, b) => a - b), lines.length]) {
    const gap = at - next;
    if (gap === 1 && (lines[next]?.length ?? 0) <= GAP_CHARS) out.push(lines[next] ?? '');
    else if (gap > 0) out.push(`[… ${plural(gap, 'line')}]`);
    if (at < lines.length) out.push(lines[at] ?? '');
    next = at + 1;
  }
  return out;
}

/** For each line, the one without which it would be misread: what it is indented under, or else its heading. */
function findParents(lines: readonly string[], { isHeading, isExact }: Interest): (number | undefined)[] {
  const open: number[] = [];
  let heading: number | undefined;
  let aboveValues: number | undefined;
  return lines.map((line, at) => {
    if (line.trim() === '') return undefined;
    while (open.length > 0 && indentOf(lines[open.at(-1) ?? 0] ?? '') >= indentOf(line)) open.pop();
    const parent = open.at(-1) ?? heading;
    if (isHeading?.(line, at, lines)) {
      heading = aboveValues = at;
      return undefined;
    }
    open.push(at);
    // Compared values need the line above them, which says what was compared.
    if (isExact?.(line)) return (parent ?? -1) > (aboveValues ?? -1) ? parent : aboveValues;
    aboveValues = at;
    return parent;
  });
}

/**
 * The last resort: keeps the most relevant lines that fit in `budget` characters. If the essential lines alone do not
 * fit, the budget gives way to them, as far as `ceiling`.
 */
export function fitBudget(all: readonly string[], budget: number, ceiling: number, interest: Interest): Reduction {
  // A paragraph is one line too, so lines are clipped no shorter than it takes.
  const shortest = Math.min(PARAGRAPH_CHARS, budget / 2);
  let longest = budget / 2;
  while (longest / 2 >= shortest && all.reduce((sum, line) => sum + Math.min(line.length, longest), 0) > budget)
    longest /= 2;
  const lines = all.map((line) => clip(line, Math.floor(interest.isExact?.(line) ? ceiling / 3 : longest), interest));
  if (sizeOf(lines) <= budget) return { lines, dropped: 'parts of long lines' };
  const { essential, wanted } = rankLines(lines, interest);
  const kept = new Set<number>();
  let used = 0;
  const parents = findParents(lines, interest);
  const withParents = (at: number): number[] => {
    const chain: number[] = [];
    for (let next: number | undefined = at; next !== undefined && !kept.has(next); next = parents[next]) {
      if (chain.push(next) > MAX_DEPTH) break;
    }
    return chain;
  };
  const costOf = (at: number): number => {
    const neighbours = Number(kept.has(at - 1)) + Number(kept.has(at + 1));
    return (lines[at]?.length ?? 0) + 1 + GAP_CHARS * (1 - neighbours);
  };
  const take = (indexes: readonly number[], limit: number): void => {
    for (const at of indexes) {
      const needed = withParents(at);
      const cost = needed.reduce((sum, index) => sum + costOf(index), 0);
      if (used + cost > limit) continue;
      for (const index of needed) kept.add(index);
      used += cost;
    }
  };
  take(wanted.slice(0, 2), budget / 4);
  take(essential, ceiling);
  take(wanted, budget * (1 - IDS_SHARE));
  const out = assemble(lines, kept);
  const ids = listIds(
    all.filter((_, at) => !kept.has(at)),
    out.join('\n'),
    budget * IDS_SHARE,
  );
  return {
    lines: [...out, ...ids],
    dropped: `${plural(lines.length - kept.size, 'line')} for length`,
  };
}
