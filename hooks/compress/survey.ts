import { stripCodes } from './scrub.ts';
import { isErrorLine, mayHoldError } from './signals.ts';

/** Summarises a large output in one pass, without ever holding all of its lines. */

const END_LINES = 100;
const MAX_KINDS = 3000;
const MAX_ERRORS = 3000;
/** Errors of one kind differ in their ids, so this many are kept before they are only counted. */
const WHOLE_ERRORS = 50;
const SHAPE_CHARS = 400;
const BLOCK_CHARS = 4096;
const ODD_PER_KIND = 4;
const MAX_SERIES = 4;
/** A decimal that stands by itself or after a key, and is no part of a time, a version or an address. */
const MEASURE = /(?<=[ =]|":)\d+\.\d+(?![\d.:/])/g;

interface Entry {
  start: number;
  /** How many more lines it stands for. */
  alike: number;
}

interface Kind extends Entry {
  /** It has an error word, so that its numbers decide whether a line is an error ("failed=2"). */
  suspect: boolean;
  /** For each class of number, the first line that had one. */
  numbers: Map<number, Entry>;
  /** For each of its first measures, the lines where it was least and greatest. */
  series: Extremes[];
}

interface Extremes {
  least: number;
  greatest: number;
  leastAt: number;
  greatestAt: number;
}

/**
 * A hash of the line in which a word with a digit in it counts as a number, which covers ids. `classes` gets one value
 * for each long number: its place, its length, and for three digits its hundred, which tells a 502 from a 200.
 */
function readShape(text: string, start: number, end: number, classes: number[]): number {
  let hash = 0;
  let word = 0;
  let digits = 0;
  let place = 0;
  for (let at = start; at <= end; at++) {
    const code = at < end ? text.charCodeAt(at) : 10;
    if (code >= 48 && code <= 57) digits++;
    else if (code > 64 && code !== 95) word = (word * 31 + code) | 0;
    else {
      if (digits >= 3 && word === 0)
        classes.push(place * 4096 + (digits === 3 ? text.charCodeAt(at - 3) : digits + 64));
      hash = (Math.imul(hash, 1_000_003) + (digits > 0 ? 1 : word) + code) | 0;
      place++;
      word = digits = 0;
    }
  }
  return hash >> 2;
}

function startOfTail(text: string): number {
  let at = text.length;
  for (let count = 0; count <= END_LINES && at > 0; count++) at = text.lastIndexOf('\n', at - 1);
  return at + 1;
}

/** Searching a block at a time is far quicker than asking each line. Lines must be asked about in order. */
function errorFinder(text: string): (start: number, end: number) => boolean {
  let blockEnd = -1;
  let suspect = false;
  return (start, end) => {
    if (start > blockEnd) {
      blockEnd = Math.max(end, text.lastIndexOf('\n', start + BLOCK_CHARS));
      suspect = mayHoldError(text.slice(start, blockEnd));
    }
    return suspect && isErrorLine(text.slice(start, end));
  };
}

function measure(line: string, start: number, series: Extremes[]): void {
  for (const [at, number] of (line.match(MEASURE) ?? []).slice(0, MAX_SERIES).entries()) {
    const value = Number(number);
    const known = series[at] ?? { least: value, greatest: value, leastAt: start, greatestAt: start };
    if (value < known.least) Object.assign(known, { least: value, leastAt: start });
    if (value > known.greatest) Object.assign(known, { greatest: value, greatestAt: start });
    series[at] = known;
  }
}

function oddOnes({ numbers, alike, series }: Kind): number[] {
  const rare = [...numbers.values()].filter((one) => one.alike < alike / 100);
  const rarest = rare.sort((a, b) => a.alike - b.alike).slice(0, ODD_PER_KIND);
  return [...rarest.map(({ start }) => start), ...series.flatMap(({ leastAt, greatestAt }) => [leastAt, greatestAt])];
}

function write(text: string, kinds: Kind[], singles: Map<number, Kind | undefined>): string[] {
  for (const kind of kinds) for (const start of oddOnes(kind)) singles.set(start, kind);
  for (const kind of kinds) singles.delete(kind.start);
  for (const kind of singles.values()) if (kind) kind.alike--;
  const entries = [...kinds, ...[...singles.keys()].map((start) => ({ start, alike: 0 }))].sort(
    (a, b) => a.start - b.start,
  );
  return entries.map(({ start, alike }) => {
    const end = text.indexOf('\n', start);
    const line = text.slice(start, end < 0 ? undefined : end).trimEnd();
    return (
      stripCodes(line.slice(line.lastIndexOf('\r') + 1)) +
      (alike > 0 ? ` [+${alike} alike, whose times, ids and numbers may differ]` : '')
    );
  });
}

export interface Survey {
  lines: string[];
  total: number;
  /** Lines that are neither among `lines` nor counted in one of them. */
  unlisted: number;
}

/** The first line of each kind with a count of the others, lines with odd or extreme numbers, the errors, and the last line. */
export function survey(text: string): Survey {
  const kinds = new Map<number, Kind>();
  const singles = new Map<number, Kind | undefined>();
  const isError = errorFinder(text);
  const tail = startOfTail(text);
  const classes: number[] = [];
  let total = 0;
  let errors = 0;
  let unlisted = 0;
  let previous = 0;
  let previousKind: Kind | undefined;
  for (let start = 0, end = 0; start < text.length; previous = start, start = end + 1, total++) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;

    const shapeEnd = Math.min(end, start + SHAPE_CHARS);
    const shape = readShape(text, start, shapeEnd, classes);
    let kind = kinds.get(shape);
    const trouble = (!kind || kind.suspect || end - start > SHAPE_CHARS) && errors < MAX_ERRORS && isError(start, end);
    if (trouble) kind = kinds.get(~shape);
    if (kind) kind.alike++;
    else if (trouble || kinds.size < MAX_KINDS || start >= tail) {
      kind = {
        start,
        alike: 0,
        suspect: mayHoldError(text.slice(start, shapeEnd)),
        numbers: new Map(),
        series: [],
      };
      kinds.set(trouble ? ~shape : shape, kind);
      errors += Number(trouble);
    } else unlisted++;
    if (trouble && singles.size < 2 * WHOLE_ERRORS)
      singles.set(start, kind).set(previous, start > 0 ? previousKind : kind);
    if (end >= text.length - 1) singles.set(start, kind);
    for (let value = classes.pop(); value !== undefined; value = classes.pop()) {
      const known = kind?.numbers.get(value);
      if (known) known.alike++;
      else kind?.numbers.set(value, { start, alike: 0 });
    }
    // A kind whose first line has no measure is not searched again.
    if (kind && (kind.start === start || kind.series.length > 0))
      measure(text.slice(start, shapeEnd), start, kind.series);
    previousKind = kind;
  }
  return { lines: write(text, [...kinds.values()], singles), total, unlisted };
}
