import { thinned } from '../reducer.ts';
import { plural, sizeOf } from '../shape.ts';
import { isErrorLine, isVerdictLine } from '../signals.ts';
import type { HeadingTest, Reduction, Seen } from '../types.ts';

/** A run is worth a pointer from this size on. Against the last run of the same command, a shorter one is clear too. */
const LEAST = { lines: 4, chars: 200 };
const LEAST_RERUN = { lines: 3, chars: 120 };
/** Bounds the work on output that is one line over and over. */
const MAX_PLACES = 8;

interface Earlier {
  seen: Seen;
  lines: string[];
}

function indexPlaces(earlier: Earlier[], wanted: ReadonlySet<string>): Map<string, [Earlier, number][]> {
  const places = new Map<string, [Earlier, number][]>();
  for (const one of earlier) {
    for (const [at, line] of one.lines.entries()) {
      if (!wanted.has(line)) continue;
      const known = places.get(line) ?? [];
      if (known.length < MAX_PLACES) places.set(line, [...known, [one, at]]);
    }
  }
  return places;
}

export function pointsToLastRun(line: string): boolean {
  return line.endsWith(' as in the last run]');
}

/**
 * Replaces runs of lines that an earlier output showed by a pointer between the run's first and last line, by which
 * the model finds it. Errors, verdicts and headings are shown again.
 */
export function pointToRuns(
  lines: readonly string[],
  seen: Seen,
  recent: readonly Seen[],
  search: boolean,
  isHeading: HeadingTest,
): Reduction | undefined {
  const earlier = recent.flatMap((one) => (one.text ? [{ seen: one, lines: one.text.split('\n') }] : [])).reverse();
  const previous = earlier.find((one) => one.seen.source === seen.source);
  const places = indexPlaces(
    previous ? [previous, ...earlier.filter((one) => one !== previous)] : earlier,
    new Set(lines.filter(Boolean)),
  );
  if (places.size === 0) return undefined;
  const isNews = (line: string): boolean => !search && (isErrorLine(line) || isVerdictLine(line));
  const stops = lines.map((line, at) => places.has(line) && (isHeading(line, at, lines) || isNews(line)));
  const out: string[] = [];
  for (let at = 0; at < lines.length; ) {
    let length = 1;
    let source: Earlier | undefined;
    for (const [one, from] of places.get(lines[at] ?? '') ?? []) {
      let reach = 1;
      while (
        at + reach < lines.length &&
        lines[at + reach] === one.lines[from + reach] &&
        (reach === 1 || !stops[at + reach - 1])
      )
        reach++;
      if (reach <= length) continue;
      length = reach;
      source = one;
    }
    const inner = lines.slice(at + 1, at + length - 1);
    const least = source === previous ? LEAST_RERUN : LEAST;
    out.push(lines[at] ?? '');
    const name = source === previous ? '' : ` of ${source?.seen.name}`;
    if (source && inner.length >= least.lines && sizeOf(inner) >= least.chars + name.length) {
      out.push(`[… ${plural(inner.length, 'line')} as in the last run${name}]`);
      at += length - 1;
    } else at++;
  }
  return thinned(lines, out, 'text shown earlier');
}
