import { matchLine, neighbours, type Reducer, rewriteRuns } from '../reducer.ts';
import { countBy, sizeOf } from '../shape.ts';
import { byFolder, commonFolder, splitPath } from './paths.ts';

const PATH = /^(?![a-z]+:\/\/|-)(?:[A-Za-z]:)?[^\s:*?"<>|{}=,;]+$/;
/** npm's `@scope/name` is one name. */
const SEGMENT = /@[^/]+\/[^/]+\/?|[^/]*\/|[^/]+/g;

export function isPathLine(line: string): boolean {
  return line.length < 1000 && PATH.test(line);
}

const folderOf = (path: string): string => splitPath(path)[0];

/** Neighbours in one folder share a line. A line without a folder may be a heading, so it stays a line of its own. */
export const groupPaths: Reducer = (lines) => ({
  lines: neighbours(lines, folderOf).flatMap((paths) =>
    folderOf(paths[0] ?? '') === '' ? paths : byFolder(paths.map((path) => [path])),
  ),
});

/** The paths down to a depth, with the number of entries in each deeper folder. */
function downTo(paths: readonly string[], depth: number): string[] {
  const counts = countBy(paths.map((path) => (path.match(SEGMENT) ?? []).slice(0, depth).join('')));
  return byFolder([...counts].map(([path, count]) => [path, path.endsWith('/') ? `(${count})` : '']));
}

/** Above the budget, the deepest folders are given as counts. No path moves across a line that may be a heading. */
export const countDeepPaths: Reducer = (lines, job) => {
  if (sizeOf(groupPaths(lines, job)?.lines ?? lines) <= job.budget) return undefined;
  const inFolder = (line: string): string | undefined => (line.includes('/') ? line : undefined);
  const paths = lines.filter(inFolder);
  const deepest = paths.reduce((most, path) => Math.max(most, path.split('/').length), 0);
  const shallowest = commonFolder(paths).split('/').length;
  let rows: string[] | undefined;
  for (let depth = Math.min(deepest, shallowest + 5); depth >= shallowest; depth--) {
    rows = rewriteRuns(lines, 1, inFolder, (run) => downTo(run, depth));
    if (!rows || sizeOf(rows) <= job.budget) break;
  }
  return rows && { lines: rows, dropped: 'deep paths (counted in brackets, and sorted by folder)' };
};

const SIZED = /^ *(\d[\d.,]*[KMGT]?)(?: +([\d-]{8,10} \d\d:\d\d))?[\t ]+([^\s{},]*[A-Za-z][^\s{},]*)$/;

export function isSizedPath(line: string): boolean {
  return line.includes('/') && matchLine(SIZED, line) !== undefined;
}

/** `du`, `wc` and `unzip` print a number before each path. Neighbours with the same folder and date share a line. */
export const groupSizedPaths: Reducer = (lines) => {
  const rewrite = (rows: RegExpExecArray[]): string[] =>
    neighbours(rows, ([, , date, path = '']) => `${date} ${folderOf(path)}`).map((group) => {
      const date = group[0]?.[2];
      const [entry] = byFolder(group.map(([, size, , path = '']) => [path, ` ${size}`]));
      return date ? `${date}: ${entry}` : `${entry}`;
    });
  const grouped = rewriteRuns(lines, 6, (line) => matchLine(SIZED, line), rewrite);
  return grouped && { lines: grouped, dropped: 'layout' };
};
