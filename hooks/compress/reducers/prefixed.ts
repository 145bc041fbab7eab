import { findRuns, type Range, shareOf } from '../kind.ts';
import { anyOf, groupBy, matchLine, type Reducer } from '../reducer.ts';
import { holdsDiagnostics } from './report.ts';
import { showsTests } from './tests/detect.ts';
import { isPassingLine } from './tests/passing.ts';

/** What Valgrind, BuildKit and a CI log put before every line of a program's own output. */
const KNOWN = anyOf(
  /^(==\d+==)(?: |$)/,
  /^(#\d+) \d+\.\d+(?: |$)/,
  /^([^\t]{1,100}\t[^\t]{1,100})\t\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z(?: |$)/,
  /^\uFEFF?()\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z(?= |$) ?/,
);
/** The forms that workspace runners, Compose and other CI logs use. Any text may look so, so a report has to stand behind them. */
const GENERIC = anyOf(
  /^()\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:\.\d+)?Z?\]?(?: \d\d[OE]\+?)?(?: |$)/,
  /^([\w@.][\w@/.-]*(?:[ :][a-z][\w-]*){0,3}):(?: |$)/,
  /^\[([a-z\d@][\w@/:.-]*)\](?: |$)/,
  /^([\w.-]+) +\|(?: |$)/,
  /^(#\d+)(?: |$)/,
);
const LEVEL = /^(?:error|warn(?:ing)?|info|debug|note|npm \w+)$/i;
const LEAST = 8;

interface Row {
  label: string;
  text: string;
  known: boolean;
}

function readRow(line: string): Row | undefined {
  const head = line.slice(0, 300);
  const known = matchLine(KNOWN, head);
  const found = known ?? matchLine(GENERIC, head);
  const label = found?.slice(1).find((group) => group !== undefined);
  if (!found || label === undefined || LEVEL.test(label)) return undefined;
  return { label: label.replace('\t', ' / '), text: line.slice(found[0].length), known: known !== undefined };
}

function readRows(lines: readonly string[], { start, end }: Range): Row[] {
  return lines.slice(start, end).flatMap((line) => readRow(line) ?? []);
}

function hidesOutput(rows: readonly Row[]): boolean {
  if (new Set(rows.map(({ label }) => label)).size > rows.length / 4) return false;
  const behind = rows.map(({ text }) => text);
  if (rows.every(({ known }) => known)) return true;
  // An application's log has times too, and needs them, so one line that looks like a tally is not enough.
  if (rows.some(({ label }) => label === '')) return shareOf(behind, isPassingLine) >= 0.25;
  return showsTests(behind) || holdsDiagnostics(behind, false);
}

/** The stretches in which every line has a prefix, with another program's output behind it. */
export function findPrefixed(lines: readonly string[]): Range[] {
  const startsAtMargin = (line: string): boolean => line.charCodeAt(0) > 32;
  if (findRuns(lines, LEAST, startsAtMargin).length === 0) return [];
  return findRuns(lines, LEAST, readRow).filter((run) => hidesOutput(readRows(lines, run)));
}

/** States a prefix once, above its lines. Those of programs that ran side by side are sorted apart. */
export const hoistPrefixes: Reducer = (lines) => {
  const out: (readonly string[])[] = [];
  let copied = 0;
  for (const run of findPrefixed(lines)) {
    out.push(lines.slice(copied, run.start));
    const streams = groupBy(readRows(lines, run), ({ label }) => label);
    for (const [label, rows] of streams)
      out.push(
        [`[from ${label || 'a CI log'}:]`],
        rows.map(({ text }) => text),
      );
    if (run.end < lines.length) out.push(['[end of prefixed lines]']);
    copied = run.end;
  }
  return { lines: [...out, lines.slice(copied)].flat(), dropped: 'line prefixes' };
};
