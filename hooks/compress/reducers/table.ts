import { CODE_LINE, matchLine, type Reducer, restated, rewriteRuns } from './reducer.ts';

const RULE = /^[\s|+:=─-╿-]*[-=─━═]{3}[\s|+:=─-╿-]*$/;
const BAR = /[|│┃║]/;
const CONSTANT_ROWS = 8;

/** Columns that hold one value in every row under the header are stated once. */
function hoistConstants(rows: string[][]): [notes: string[], rows: string[][]] {
  const [header = [], first = []] = rows;
  const body = rows.slice(1);
  const constant = header.map(
    (name, at) =>
      body.length >= CONSTANT_ROWS &&
      /^\D/.test(name) &&
      name !== first[at] &&
      body.every((row) => row[at] === first[at]),
  );
  const notes = header.flatMap((name, at) => (constant[at] ? `${name}=${first[at]}` : []));
  if (notes.length === 0 || notes.length === header.length) return [[], rows];
  return [[`[every row: ${notes.join(', ')}]`], rows.map((row) => row.filter((_, at) => !constant[at]))];
}

/** A space is the cheapest separator, and is used wherever the cells can still be told apart by it. */
function writeRows(cells: string[][], fallback: string): string[] {
  const [notes, rows] = hoistConstants(cells);
  const filled = rows.map((row) => row.slice(0, row.findLastIndex((cell) => cell !== '') + 1));
  const width = rows[0]?.length ?? 0;
  const isPlain = (row: string[]): boolean => row.every((cell, at) => at === width - 1 || /^\S+$/.test(cell));
  const mostly = filled.filter(isPlain).length >= 0.8 * filled.length;
  return [...notes, ...filled.map((row) => row.join(mostly && isPlain(row) ? ' ' : fallback))];
}

function unbox(lines: string[]): string[] | undefined {
  const body = lines.filter((line) => !RULE.test(line));
  const framed = body.every((line) => BAR.test(line.trimStart()[0] ?? '') && BAR.test(line.at(-1) ?? ''));
  const rows = body.map((line) => (framed ? line.trim().slice(1, -1) : line).split(BAR).map((cell) => cell.trim()));
  const regular = rows.length >= 3 && body.length < lines.length && rows.every((row) => row.length === rows[0]?.length);
  if (!regular) return undefined;
  // In a coverage report the first column's indentation says which folder a file is in.
  const indents = framed ? [] : body.map((line) => /^ */.exec(line)?.[0] ?? '');
  const written = writeRows(rows, '|');
  const nested = /^\D/.test(rows[1]?.[0] ?? '') && new Set(indents.slice(1)).size > 1;
  return nested ? written.map((line, at) => (indents[at - (written.length - rows.length)] ?? '') + line) : written;
}

/** Cuts at the places that are blank in every line, as far as padding shows that they part two columns. */
function splitAligned(lines: string[]): string[][] | undefined {
  const width = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const isBlank = (at: number): boolean => lines.every((line) => (line[at] ?? ' ') === ' ');
  const starts = [0];
  for (let at = 1, seen = !isBlank(0); at < width; at++) {
    if (isBlank(at)) continue;
    const isPadded = (line: string): boolean => line[at - 2] === ' ' || line[at] === ' ';
    const padded = seen && isBlank(at - 1) && lines.filter(isPadded).length >= lines.length / 3;
    if (padded) starts.push(at);
    seen = true;
  }
  if (starts.length < 2) return undefined;
  return lines.map((line) =>
    starts.map((start, at) =>
      line
        .slice(start, starts[at + 1])
        .trim()
        .replace(/ {2,}/g, ' '),
    ),
  );
}

function unpad(lines: string[]): string[] | undefined {
  const body = lines.filter((line) => !RULE.test(line));
  if (body.length < 4 || body.filter((line) => CODE_LINE.test(line)).length > body.length / 3) return undefined;
  // A mark before one row, such as git's before the current branch, is no column.
  const marked = body.every((line) => /^[ *+] \S/.test(line));
  const rows = splitAligned(marked ? body.map((line) => line.slice(2)) : body)?.map((row, at) =>
    marked && body[at]?.[0] !== ' ' ? [`${body[at]?.[0]} ${row[0]}`, ...row.slice(1)] : row,
  );
  // A first column that is sometimes blank is indentation, which carries meaning.
  if (!rows || rows.slice(1).some(([first]) => first === '')) return undefined;
  // Text that only happens to line up leaves holes.
  const holes = rows.filter((row) => row.slice(0, row.findLastIndex(Boolean)).includes('')).length;
  return rows.length < 8 && holes > rows.length / 3 ? undefined : writeRows(rows, '\t');
}

/** Takes the rules and the padding out of tables. Every cell stays. */
export const unpadTables: Reducer = (lines, { search }) => {
  if (search) return undefined;
  const row =
    (wanted: RegExp) =>
    (line: string): string | undefined =>
      matchLine(wanted, line) || matchLine(RULE, line) ? line : undefined;
  const unboxed = rewriteRuns(lines, 4, row(BAR), unbox);
  return restated(rewriteRuns(unboxed ?? lines, 4, row(/\S {2,}\S/), unpad) ?? unboxed);
};
