import { MAX_LINE, type Reducer, rewriteRuns } from '../reducer.ts';
import { isWarningLine } from '../signals.ts';

const HASH = /[0-9a-f]{16,}/g;
const LEAST_LINES = 8;
const LEAST_WORDS = 6;

function describe(warnings: string[]): string[] | undefined {
  const rows = warnings.map((line) => line.replace(HASH, '…').split(' '));
  const [first = []] = rows;
  if (first.length < LEAST_WORDS || rows.some(({ length }) => length !== first.length)) return undefined;
  const [slot, second] = [...first.keys()].filter((at) => rows.some((row) => row[at] !== first[at]));
  if (slot === undefined || second !== undefined) return undefined;
  const names = rows.slice(1).map((row) => row[slot]);
  return [warnings[0] ?? '', ` same warning, hashes aside, with these for "${first[slot]}": ${names.join(' ')}`];
}

/** A run of one warning about many things is shown once, and the other things are named. */
export const groupWarnings: Reducer = (lines) => {
  const read = (line: string): string | undefined =>
    line.length <= MAX_LINE && isWarningLine(line) ? line : undefined;
  const grouped = rewriteRuns(lines, LEAST_LINES, read, describe);
  return grouped && { lines: grouped, dropped: 'repeated warnings' };
};
