import { countBy, sizeOf } from '../shape.ts';
import { byFolder, commonFolder, splitPath } from './paths.ts';
import { groupBy, matchLine, type Reducer, restated, rewriteRuns } from './reducer.ts';

const PATH = /^(?![a-z]+:\/\/|-)(?:[A-Za-z]:)?[^\s:*?"<>|{}=,;]+$/;
/** npm's `@scope/name` is one name. */
const SEGMENT = /@[^/]+\/[^/]+\/?|[^/]*\/|[^/]+/g;

function listed(paths: readonly (readonly [string, string?])[]): string[] {
  const folder = commonFolder(paths.map(([path]) => path));
  const rows = byFolder(paths);
  if (folder.length * (rows.length - 1) <= 40) return rows;
  return [`[under ${folder}]`, ...rows.map((row) => row.slice(folder.length))];
}

/** The paths down to a depth, with the number of entries in each deeper folder. */
function downTo(paths: readonly string[], depth: number): string[] {
  const counts = countBy(paths.map((path) => (path.match(SEGMENT) ?? []).slice(0, depth).join('')));
  return listed([...counts].map(([path, count]) => [path, path.endsWith('/') ? `(${count})` : '']));
}

/** Lists paths by folder. Above the budget, the deepest folders are given as counts. */
export const groupPaths: Reducer = (lines, { budget }) => {
  let summarised = false;
  const grouped = rewriteRuns(
    lines,
    6,
    (line) => matchLine(PATH, line)?.[0],
    (paths) => {
      if (paths.filter((path) => /[\\/]./.test(path)).length < paths.length / 2) return undefined;
      let rows = listed(paths.map((path) => [path]));
      const deepest = paths.reduce((most, path) => Math.max(most, path.split('/').length), 0);
      const shallowest = commonFolder(paths).split('/').length;
      for (let depth = Math.min(deepest - 1, shallowest + 5); depth >= shallowest && sizeOf(rows) > budget; depth--) {
        rows = downTo(paths, depth);
        summarised = true;
      }
      return rows;
    },
  );
  return grouped && { lines: grouped, dropped: summarised ? 'deep paths (counted in brackets)' : undefined };
};

const SIZED = /^ *(\d[\d.,]*[KMGT]?)(?: +([\d-]{8,10} \d\d:\d\d))?[\t ]+(\S*\/\S*)$/;

/** `du`, `wc` and `unzip` print a size before each path. Only neighbours share a folder: the order may be the answer. */
export const groupSizedPaths: Reducer = (lines) => {
  const rewrite = (rows: RegExpExecArray[]): string[] => {
    let run = 0;
    const keys = rows.map(([, , date, path = '']) => `${date} ${splitPath(path)[0]}`);
    const runs = keys.map((key, at) => (key === keys[at - 1] ? run : ++run));
    return [...groupBy(rows.entries(), ([at]) => `${runs[at]}`).values()].map((group) => {
      const [at = 0, [, , date] = []] = group[0] ?? [];
      const [entry] = byFolder(group.map(([, [, size, , path = '']]) => [path, ` ${size}`]));
      return `${date && date !== rows[at - 1]?.[2] ? `${date}: ` : ''}${entry}`;
    });
  };
  return restated(rewriteRuns(lines, 6, (line) => matchLine(SIZED, line), rewrite));
};
