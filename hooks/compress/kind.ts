/** What a stretch of output is. It is decided once, and every step names the kinds that it may touch. */
export type Kind =
  /** Source code, configuration or markup. No step touches it. */
  | 'source'
  /** The values that a failed test compares. No step touches them. */
  | 'compared'
  | 'diff'
  | 'blame'
  | 'json'
  /** Pretty-printed JSON that `head` or the client has cut, so that it does not parse. */
  | 'cut-json'
  | 'hits'
  | 'paths'
  /** Files with their size, or the rows of `ls -l`. */
  | 'listing'
  | 'tree'
  /** Rows or records, in which every line is a fact of its own. */
  | 'data'
  | 'log'
  | 'page'
  /** Another program's output behind a prefix on every line, as a workspace runner or a CI log prints it. */
  | 'prefixed'
  /** What a test runner, a compiler, git, a crashing program or a tool that has a filter says. */
  | 'report'
  | 'unknown';

export interface Part {
  kind: Kind;
  lines: string[];
  /** Stretches of other kinds among the lines, in order. The steps of this part never see them. */
  spans?: Span[];
  /** Nothing but its look says what it is, so it could be a file. Then even a lossless step gets a marker. */
  guessed?: boolean;
  /** The call asked for these very lines, so nothing is dropped from them while they fit their budget. */
  asked?: boolean;
}

export interface Range {
  start: number;
  /** The index after the last line. */
  end: number;
}

export type Span = Range & Pick<Part, 'kind' | 'guessed'>;

export const spansOf = (kind: Kind, ranges: Range[]): Span[] => ranges.map((range) => ({ ...range, kind }));

/** The longest runs of lines that pass `test`, where they have `least` lines or more. */
export function findRuns<T>(lines: readonly T[], least: number, test: (line: T) => unknown): Range[] {
  const runs: Range[] = [];
  let start = 0;
  for (let at = 0; at <= lines.length; at++) {
    if (at < lines.length && test(lines[at] as T)) continue;
    if (at - start >= least) runs.push({ start, end: at });
    start = at + 1;
  }
  return runs;
}

export function shareOf(lines: readonly string[], test: (line: string) => unknown): number {
  return lines.length === 0 ? 0 : lines.filter(test).length / lines.length;
}
