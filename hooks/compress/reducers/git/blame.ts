import { matchLine, type Reducer, rewriteRuns } from '../../reducer.ts';

const BLAME = /^(\^?[0-9a-f]{7,40})((?: \S+)? +\(.*? \d{4}-\d\d-\d\d(?: [\d:]{8} [+-]\d{4})?) +(\d+)\)(?: (.*))?$/s;

export function isBlame(lines: readonly string[]): boolean {
  return lines.slice(0, 20).some((line) => /^\^?[0-9a-f]{7}/.test(line) && matchLine(BLAME, line));
}

/** A commit heads its lines, with its author and date the first time. The source stays as it is. */
export const groupBlame: Reducer = (lines) => {
  const met = new Set<string>();
  const rewrite = (rows: RegExpExecArray[]): string[] =>
    rows.flatMap(([, hash = '', about = '', number, text = ''], at) => {
      const heading = met.has(hash) ? hash : `${hash}${about.replace(/ +/g, ' ')})`;
      met.add(hash);
      return [...(rows[at - 1]?.[1] === hash ? [] : [heading]), `${number}:${text}`];
    });
  const grouped = rewriteRuns(lines, 3, (line) => BLAME.exec(line) ?? undefined, rewrite);
  return grouped && { lines: grouped, dropped: 'layout' };
};
