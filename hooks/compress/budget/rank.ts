import { byOddness } from '../oddness.ts';
import type { Options } from '../options.ts';
import { indentOf } from '../reducer.ts';
import { findOwnFrames } from '../reducers/frames.ts';
import { countBy, shapeOf } from '../shape.ts';
import { isErrorLine, isVerdictLine, isWarningLine } from '../signals.ts';
import type { HeadingTest } from '../types.ts';

interface Ranking {
  /**
   * What must survive a cut: verdicts, one error of each shape, each trace's place in the project, the places under
   * those errors, and compared values.
   */
  essential: number[];
  /** The other lines worth keeping, the most relevant first. */
  wanted: number[];
}

export interface Interest {
  options: Options;
  /** The words of the command, in lower case. */
  words: readonly string[];
  search: boolean;
  /** Source or a compared value, which is shown whole or not at all. */
  isExact?: (line: string) => boolean;
  isHeading?: HeadingTest;
}

const PLACE = /\w\.\w{1,5}(?::\d|\(\d+,|", line \d)/;
const DETAIL_LINES = 12;

/** The first line of each shape, then the others, so that one noisy message cannot crowd out another. */
function distinctFirst(indexes: number[], shapes: readonly string[]): [number[], number[]] {
  const firsts = new Map<string | undefined, number>();
  for (const at of indexes) if (!firsts.has(shapes[at])) firsts.set(shapes[at], at);
  return [[...firsts.values()], indexes.filter((at) => firsts.get(shapes[at]) !== at)];
}

/** The line before an error, and what is indented under it or follows it closely. */
function surroundings(lines: readonly string[], at: number): number[] {
  const near = [at + 1, at + 2, at - 1];
  for (let next = at + 3; next <= at + DETAIL_LINES && indentOf(lines[next] ?? '') > indentOf(lines[at] ?? ''); next++)
    near.push(next);
  return near.filter((index) => lines[index] !== undefined);
}

/** Lines by how much they bring, for their length, in words that few other lines have. */
function byRarity(shapes: readonly string[]): number[] {
  const [firsts] = distinctFirst([...shapes.keys()], shapes);
  const words = firsts.map((at) => [...new Set(shapes[at]?.match(/\p{L}[\p{L}_]{2,}/gu))]);
  const counts = countBy(words.flat());
  const shapeCounts = countBy(shapes);
  const scored = firsts.map((at, index) => {
    const novelty = (words[index] ?? []).reduce((sum, word) => sum + 1 / (counts.get(word) ?? 1), 0);
    return {
      at,
      score: novelty / Math.sqrt((shapes[at]?.length ?? 0) + 20) / (shapeCounts.get(shapes[at] ?? '') ?? 1),
    };
  });
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ at }) => at);
}

export function rankLines(lines: readonly string[], { options, words, search, isExact }: Interest): Ranking {
  const shapes = lines.map(shapeOf);
  const where = (test: (line: string) => boolean): number[] => lines.flatMap((line, at) => (test(line) ? at : []));
  const [errors, moreErrors] = distinctFirst(search ? [] : where(isErrorLine), shapes);
  const [warnings] = distinctFirst(search ? [] : where(isWarningLine), shapes);
  const details = errors.flatMap((at) => surroundings(lines, at));
  const verdicts = search ? [] : where(isVerdictLine).slice(-10);
  const ends = Array.from(
    { length: Math.min(lines.length, Math.max(options.headLines, options.tailLines)) },
    (_, at) => [...(at < options.tailLines ? [lines.length - 1 - at] : []), ...(at < options.headLines ? [at] : [])],
  ).flat();
  // A word that is on most lines picks nothing out.
  const mentions = words
    .map((word) => where((line) => line.toLowerCase().includes(word)))
    .filter((found) => found.length < lines.length / 4);
  // Of two long values, the lines that only one of them has are the difference.
  const exact = where((line) => isExact?.(line) === true);
  const copies = countBy(exact.map((at) => lines[at]));
  const differing = exact.filter((at) => copies.get(lines[at]) === 1);
  // The last errors are as likely to be the cause as the first, so both ends go before the middle.
  const endsFirst = errors.map((_, at) => errors[at % 2 ? at >> 1 : errors.length - 1 - (at >> 1)] ?? 0);
  return {
    essential: [
      ...verdicts,
      ...endsFirst,
      ...(search ? [] : findOwnFrames(lines)),
      ...details.filter((at) => PLACE.test(lines[at] ?? '')),
      ...differing,
      ...exact,
    ],
    wanted: [
      ends.slice(0, 10),
      search ? byOddness(lines).slice(0, 10) : [],
      details,
      warnings.slice(0, 20),
      moreErrors.slice(0, 20),
      ends,
      warnings,
      moreErrors,
      mentions.flat(),
      byRarity(shapes),
      // Every hit was asked for, so a search uses all of its budget.
      search ? [...lines.keys()] : [],
    ].flat(),
  };
}
