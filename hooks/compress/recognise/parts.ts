import { type Command, runs } from '../command/parse.ts';
import { isLogView } from '../command/view.ts';
import { findJsonSpans } from '../json/find.ts';
import type { Kind, Part, Range } from '../kind.ts';
import { endOfDiff } from '../reducers/git/diff.ts';
import { isTestRun } from '../reducers/tests/detect.ts';
import { sizeOf } from '../shape.ts';
import type { Origin } from '../types.ts';
import { findCompared } from './compared.ts';
import { isSource } from './text.ts';

/** Smaller JSON inside other output is likely to be a value in a message, where it reads best as printed. */
const MIN_JSON_CHARS = 300;
const DIFF_START = /^(?:@@|diff -|[<>] )/;

/** Cuts the lines at `ranges`, which get the kind. What lies between them is still unknown. */
export function splitAt(lines: string[], ranges: readonly Range[], kind: Kind): Part[] {
  const parts: Part[] = [];
  let copied = 0;
  for (const { start, end } of ranges) {
    parts.push({ kind: 'unknown', lines: lines.slice(copied, start) }, { kind, lines: lines.slice(start, end) });
    copied = end;
  }
  parts.push({ kind: 'unknown', lines: lines.slice(copied) });
  return parts.filter((part) => part.lines.length > 0);
}

function findJson(lines: string[], { command }: Origin): Range[] {
  const whole = /^\s*[[{]/.test(lines.find((line) => line.trim() !== '') ?? '');
  if (!whole && !lines.some((line) => line[0] === '{' || line[0] === '[')) return [];
  const spans = findJsonSpans(lines);
  if (whole) return spans;
  // Indented JSON belongs to a report, and so does a value that a test compares.
  const standing = spans.filter(
    ({ start, end }) => sizeOf(lines.slice(start, end)) >= MIN_JSON_CHARS && /^\S/.test(lines[start] ?? ''),
  );
  const compared = standing.length > 0 ? findCompared(lines, isTestRun(command, lines)) : [];
  return standing.filter(({ start }) => !compared.some((range) => range.start <= start && start < range.end));
}

/** `head` or `grep` may have taken the headers off a diff, and other formats have none. Its lines are source still. */
function isBareDiff(command: Command, lines: readonly string[]): boolean {
  if (!runs(command, 'git diff', 'git show', 'diff', 'git log -p', 'gh pr diff')) return false;
  const firstDiff = lines.findIndex((_, at) => endOfDiff(lines, at) !== undefined);
  return lines
    .slice(0, firstDiff < 0 ? undefined : firstDiff)
    .some((line) => /^[+!<>]|^-(?!--)|\[-.*-\]|\{\+/.test(line.slice(0, 200)));
}

function findDiffs(lines: readonly string[]): Range[] {
  const diffs: Range[] = [];
  const mayHoldDiff = lines.some((line) => DIFF_START.test(line));
  for (let start = 0; mayHoldDiff && start < lines.length; ) {
    const end = endOfDiff(lines, start);
    if (end !== undefined) diffs.push({ start, end });
    start = end ?? start + 1;
  }
  return diffs;
}

/** JSON Lines are data, unless the command says that they are a log. */
function asLog(part: Part, { command }: Origin): Part {
  const logged = part.kind === 'json' && part.lines.every((line) => line[0] === '{') && isLogView(command);
  return logged ? { ...part, kind: 'log' } : part;
}

/** Finds the diffs, the JSON and the source in an output. The parts that are left as unknown are for `recogniseText`. */
export function splitParts(lines: string[], origin: Origin): Part[] {
  if (isBareDiff(origin.command, lines)) return [{ kind: 'diff', lines }];
  const pieces = splitAt(lines, findDiffs(lines), 'diff');
  const parts = pieces.flatMap((piece) =>
    piece.kind === 'diff' ? piece : splitAt(piece.lines, findJson(piece.lines, origin), 'json'),
  );
  // A file may hold a literal that is valid JSON, or quote a diff. The text around those tells.
  const text = parts.flatMap((part) => (part.kind === 'unknown' ? part.lines : []));
  if (!isSource(text, origin)) return parts.map((part) => asLog(part, origin));
  return pieces.map((piece) => (piece.kind === 'diff' ? piece : { ...piece, kind: 'source' }));
}
