import type { Options } from './options.ts';
import { plural, shapeOf, sizeOf } from './shape.ts';
import { isErrorLine, isWarningLine } from './signals.ts';
import type { Reduction } from './types.ts';

const GAP_CHARS = 20;

function clip(line: string, max: number): string {
  const half = Math.floor(max / 2);
  return line.length <= max
    ? line
    : `${line.slice(0, half)} [… ${line.length - 2 * half} characters] ${line.slice(-half)}`;
}

/** The first line of each shape, then the other lines, so that one noisy error cannot crowd out another. */
function distinctFirst(lines: readonly string[], wanted: (line: string) => boolean): [number[], number[]] {
  const shapes = new Set<string>();
  const groups: [number[], number[]] = [[], []];
  for (const [at, line] of lines.entries()) {
    if (!wanted(line)) continue;
    groups[shapes.has(shapeOf(line)) ? 1 : 0].push(at);
    shapes.add(shapeOf(line));
  }
  return groups;
}

/** Keeps the errors, the head, the tail and the warnings, in that order, as far as `budget` characters go. */
export function fitBudget(all: readonly string[], budget: number, options: Options): Reduction {
  const lines = all.map((line) => clip(line, Math.floor(budget / 4)));
  const [errors, moreErrors] = distinctFirst(lines, isErrorLine);
  const [warnings] = distinctFirst(lines, isWarningLine);
  const ends = Array.from(
    { length: Math.min(lines.length, Math.max(options.headLines, options.tailLines)) },
    (_, at) => [...(at < options.tailLines ? [lines.length - 1 - at] : []), ...(at < options.headLines ? [at] : [])],
  ).flat();
  const kept = new Set<number>();
  let room = budget;
  for (const at of [...ends.slice(0, 6), ...errors, ...ends, ...warnings, ...moreErrors]) {
    const cost = sizeOf([lines[at] ?? '']) + (kept.has(at - 1) || kept.has(at + 1) ? 0 : GAP_CHARS);
    if (kept.has(at) || cost > room) continue;
    kept.add(at);
    room -= cost;
  }
  const out: string[] = [];
  let next = 0;
  for (const at of [...[...kept].sort((a, b) => a - b), lines.length]) {
    if (at > next) out.push(`[… ${plural(at - next, 'line')}]`);
    if (at < lines.length) out.push(lines[at] ?? '');
    next = at + 1;
  }
  const cut = lines.length - kept.size;
  return { lines: out, dropped: cut > 0 ? plural(cut, 'line') : 'the middle of long lines' };
}
