import { groupBy, MAX_LINE, type Reducer, thinned } from '../../reducer.ts';
import { isErrorLine, isWarningLine } from '../../signals.ts';
import type { Reduction } from '../../types.ts';
import { findTemplates, idsIn, joinByArguments, type Template, TIME } from './templates.ts';
import { columnsOf, describeFold, findExtremes } from './variation.ts';

const MAX_COLUMNS = 12;
const FEW_VALUES = 8;
const ABSENT = -1;
const NUMBER = /(?<![\w.,:/+-])\d+(?:\.\d+)?(?![\d.:/-]|[a-z]{3})|(?<=": ?)\d+(?:\.\d+)?/g;

/** The members with a number that stands out: a rare value where there are few (a status), or a far larger one (a time). */
function findOutliers(lines: readonly string[], members: readonly number[]): number[] {
  // Columns are counted from the end, because arguments with numbers in them (paths) tend to come first.
  const columns: Float64Array[] = [];
  for (let row = 0; row < members.length; row++) {
    const numbers = (lines[members[row] ?? 0] ?? '').slice(0, 400).match(NUMBER) ?? [];
    for (let back = 0; back < Math.min(numbers.length, MAX_COLUMNS); back++) {
      columns[back] ??= new Float64Array(members.length).fill(ABSENT);
      (columns[back] as Float64Array)[row] = Number(numbers[numbers.length - 1 - back]);
    }
  }
  return [...new Set(columns.flatMap((values) => oddValues(values).flatMap((value) => holdersOf(values, value))))].map(
    (row) => members[row] ?? 0,
  );
}

function oddValues(values: Float64Array): number[] {
  const sorted = values.slice().sort();
  const median = sorted[sorted.length >> 1] ?? ABSENT;
  if (median === ABSENT) return [];
  const largest: number[] = [];
  for (let at = sorted.length - 1; at >= 0 && largest.length <= FEW_VALUES; at = sorted.indexOf(sorted[at] ?? 0) - 1)
    largest.push(sorted[at] ?? 0);
  const usual = sorted.lastIndexOf(median) - sorted.indexOf(median) >= sorted.length / 2;
  if (largest.length <= FEW_VALUES && usual) return largest.filter((value) => value !== median && value !== ABSENT);
  return largest.filter((value) => median > 0 && value > 10 * median).slice(0, 3);
}

/** Every row with the value while they are few, and otherwise the first and the last. */
function holdersOf(values: Float64Array, value: number): number[] {
  const rows: number[] = [];
  for (let at = values.indexOf(value); at >= 0 && rows.length <= 5; at = values.indexOf(value, at + 1)) rows.push(at);
  return rows.length <= 5 ? rows : [rows[0] ?? 0, values.lastIndexOf(value)];
}

/** A pause is this many times the usual distance between two lines of a template. */
const PAUSE_FACTOR = 20;
const LEAST_PAUSE_SECONDS = 30;
/** With more, the lines come in bursts as a rule, and a pause is no news. */
const MAX_PAUSES = 8;

function secondsOf(line: string): number {
  const [, hours, minutes, seconds] = /(?<!\d)(\d\d?):(\d\d):(\d\d)(?![\d:])/.exec(line) ?? [];
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

/** The indexes of the values that lie far beyond the one before. */
function findJumps(values: readonly number[], least: number): number[] {
  const steps = values.map((value, at) => value - (values[at - 1] ?? value));
  const usual = [...steps].sort((a, b) => a - b)[steps.length >> 1] ?? 0;
  const jumps = steps.flatMap((step, at) => (step >= Math.max(least, PAUSE_FACTOR * usual) ? at : []));
  return jumps.length <= MAX_PAUSES ? jumps : [];
}

/** One fold would claim an unbroken run, so it ends where other lines took over or the log fell silent. */
function splitAtPauses(lines: readonly string[], { shape, members }: Template): Template[] {
  const times = members.map((at) => secondsOf(lines[at] ?? ''));
  const cuts = new Set([0, ...findJumps(members, 0), ...findJumps(times, LEAST_PAUSE_SECONDS)]);
  const starts = [...cuts].sort((a, b) => a - b);
  return starts.map((start, at) => ({ shape, members: members.slice(start, starts[at + 1]) }));
}

const LEAST_LOGGED = 5;
/** Lines that are no log may be the very data that was asked for, so it takes far more. */
const LEAST_UNKNOWN = 20;
/** From this many lines on, a template keeps its last line and its extremes. Fewer in a long log are its milestones. */
const SERIES_LINES = 10;
const MANY_TEMPLATES = 30;

/** The lines just before an error, and the few that share an id with it. */
function findContext(lines: readonly string[], errors: readonly number[]): Set<number> {
  const first = errors.slice(0, 10);
  const ids = [...new Set(first.flatMap((at) => idsIn(lines[at] ?? '')))].slice(0, 20);
  const related = ids.flatMap((id) => {
    const holders = lines.flatMap((line, at) => (line.includes(id) ? at : []));
    return holders.length <= 8 ? holders.filter((at) => idsIn(lines[at] ?? '').includes(id)) : [];
  });
  return new Set([...first.map((at) => at - 1), ...related]);
}

/** An error folds only into one that is the same but for its time. */
function splitErrors(lines: readonly string[], { shape, members }: Template): Template[] {
  const same = groupBy(members, (at) => (lines[at] ?? '').replace(TIME, ''));
  return [...same.values()].map((group) => ({ shape, members: group }));
}

function severityOf(lines: readonly string[], { members }: Template): 'error' | 'warning' | 'plain' {
  const line = lines[members[0] ?? 0] ?? '';
  // Whether "errors=0" is trouble depends on the number.
  const counted = /\b(?:errors?|fail(?:ed|ures?)?)\b/i.test(line) && members.some((at) => isErrorLine(lines[at] ?? ''));
  if (counted || isErrorLine(line)) return 'error';
  return isWarningLine(line) ? 'warning' : 'plain';
}

/** The members that stay as lines of their own: the first, the last, the odd ones and the extremes. */
function findLandmarks(lines: readonly string[], members: readonly number[]): Set<number | undefined> {
  const landmarks = new Set([members[0], ...findOutliers(lines, members)]);
  if (members.length < SERIES_LINES) return landmarks.add(lines.length - 1);
  const extremes = findExtremes(columnsOf(members.map((at) => lines[at] ?? '')));
  return new Set([...landmarks, members.at(-1), ...extremes.map((row) => members[row])]);
}

interface Folding {
  least: number;
  /** Also fold lines that differ in a word which takes many values, such as a path. */
  byArguments: boolean;
  mayFold: (line: string, at: number) => boolean;
}

function fold(lines: readonly string[], { least, byArguments, mayFold }: Folding): string[] {
  const found = findTemplates(lines)
    .map(({ shape, members }) => ({ shape, members: members.filter((at) => mayFold(lines[at] ?? '', at)) }))
    .filter(({ members }) => members.length > 0);
  const severities = groupBy(found, (template) => severityOf(lines, template));
  const errors = severities.get('error') ?? [];
  const plain = severities.get('plain') ?? [];
  const templates = [
    ...errors.flatMap((template) => splitErrors(lines, template)),
    ...(severities.get('warning') ?? []),
    ...(byArguments && plain.length > MANY_TEMPLATES ? joinByArguments(plain) : plain),
  ]
    .filter(({ members }) => members.length >= least && members.length >= Math.min(SERIES_LINES, lines.length / 10))
    .flatMap((template) => splitAtPauses(lines, template));
  if (templates.length === 0) return [...lines];
  const unfoldable = lines.flatMap((line, at) => (!mayFold(line, at) && isErrorLine(line) ? at : []));
  const firstErrors = [...errors.map(({ members }) => members[0] ?? 0), ...unfoldable].sort((a, b) => a - b);
  const context = findContext(lines, firstErrors);
  const out: (string | undefined)[] = [...lines];
  for (const { members } of templates) {
    const [first = 0] = members;
    const landmarks = findLandmarks(lines, members);
    const gone = members.filter((at) => !landmarks.has(at) && !context.has(at));
    if (gone.length < 3) continue;
    const shown = lines[first] ?? '';
    out[first] = `${shown} ${describeFold(
      shown,
      gone.map((at) => lines[at] ?? ''),
    )}`;
    for (const at of gone) out[at] = undefined;
  }
  return out.filter((line) => line !== undefined);
}

function reductionOf(lines: readonly string[], kept: string[]): Reduction | undefined {
  return thinned(lines, kept, `${lines.length - kept.length} similar lines`);
}

const isFoldable = (line: string): boolean => line.trim().length > 3 && line.length <= MAX_LINE;

/** Entries that differ only by time, id or number become the first of them, with a count and what varied. */
export const foldLog: Reducer = (lines) => {
  // An entry of several lines stays whole, since its other lines would seem to belong to the entry above.
  const indents = new Set(lines.map((line) => /^\s/.test(line)));
  const isContinued = (at: number): boolean => indents.size > 1 && /^\s+\S/.test(lines[at] ?? '');
  const mayFold = (line: string, at: number): boolean => isFoldable(line) && !isContinued(at) && !isContinued(at + 1);
  return reductionOf(lines, fold(lines, { least: LEAST_LOGGED, byArguments: true, mayFold }));
};

/** The same for text of no known kind that is over its budget. A rare line may be a heading, so no fold crosses one. */
export function foldAlike(lines: readonly string[], isExact: (line: string) => boolean): Reduction | undefined {
  const common = new Set(
    findTemplates(lines).flatMap(({ members }) => (members.length >= LEAST_UNKNOWN ? members : [])),
  );
  const mayFold = (line: string): boolean => isFoldable(line) && /\p{L}/u.test(line) && !isExact(line);
  const kept: string[][] = [];
  let start = 0;
  for (let at = 0; at <= lines.length; at++) {
    if (common.has(at)) continue;
    const stretch = lines.slice(start, at);
    kept.push(
      stretch.length < LEAST_UNKNOWN ? stretch : fold(stretch, { least: LEAST_UNKNOWN, byArguments: false, mayFold }),
    );
    kept.push(lines.slice(at, at + 1));
    start = at + 1;
  }
  return reductionOf(lines, kept.flat());
}
