import { anyOf, matchLine, type Reducer, rewriteRuns } from './reducer.ts';

/** What Valgrind, Compose, Turborepo, BuildKit and a CI log put before every line of a program's own output. */
const LABEL = anyOf(
  /^(==\d+==)(?: |$)/,
  /^([\w.-]+-\d+) +\|(?: |$)/,
  /^([\w@/-]+:(?:build|test|lint|typecheck|check|dev)[\w:-]*):(?: |$)/,
  /^(#\d+) \d+\.\d+(?: |$)/,
  /^([^\t]{1,100}\t[^\t]{1,100})\t\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z(?: |$)/,
);

interface Labelled {
  label: string;
  text: string;
  timed: boolean;
}

function readLabel(line: string): Labelled | undefined {
  const found = matchLine(LABEL, line);
  if (!found) return undefined;
  return {
    label: found.slice(1).find(Boolean) ?? '',
    text: line.slice(found[0].length),
    timed: Boolean(found[4] ?? found[5]),
  };
}

/** States a label once for the lines that share it, which also lets the other reducers see the output behind it. */
export const hoistLabels: Reducer = (lines, { search }) => {
  let timed = false;
  const rewrite = (rows: Labelled[]): string[] | undefined => {
    const changes = rows.filter(({ label }, at) => label !== rows[at - 1]?.label).length;
    if (changes > rows.length / 4) return undefined;
    timed ||= rows.some((row) => row.timed);
    return rows.flatMap(({ label, text }, at) => (label === rows[at - 1]?.label ? text : [`[${label}]`, text]));
  };
  const hoisted = search ? undefined : rewriteRuns(lines, 8, readLabel, rewrite);
  return hoisted && { lines: hoisted, dropped: timed ? 'line times' : undefined };
};
