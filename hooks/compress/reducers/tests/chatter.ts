import { anyOf, matchLine, type Reducer, thinned } from '../../reducer.ts';

/** What runners print on every run, whatever happened. */
const CHATTER = anyOf(
  /^=+ test session starts =+$|^platform \w+ -- Python |^(?:cachedir|rootdir|configfile|testpaths|plugins|asyncio): |^collecting \.\.\.$/,
  /^-- Docs: https:\/\/docs\.pytest\.org|^Hint: make sure your test modules/,
  /^ ?RUN +v\d|^ +Start at +\d|^Snapshots: +0 total$|^Ran all test suites\.$|^⎯+(?:\[\d+\/\d+\]⎯*)?$/,
  /^[#ℹ] (?:(?:cancelled|skipped|todo) 0|suites \d+)$|^TAP version \d+$/,
  /^\s+(?:duration_ms: [\d.]+|type: '(?:test|suite)'|failureType: '(?:testCodeFailure|subtestsFailed)'|generatedMessage: \w+,|diff: 'simple',?|---|\.\.\.)$/,
  /^note: run with `RUST_BACKTRACE=|^note: Some details are omitted|^running \d+ tests?$/,
  /^test result: ok\. 0 passed; 0 failed; 0 ignored(?:$|; 0 measured; 0 filtered out)/,
);

/** A row of a coverage table that is at 100 in every column. */
const COVERED = /^ *\S+ +(?:\| +100 +){4}\|$|^\S+\.py +\d+ +0(?: +\d+ +0)? +100%$/;

export const dropChatter: Reducer = (lines, { tests }) =>
  tests
    ? thinned(
        lines,
        lines.filter((line) => !matchLine(CHATTER, line)),
        'boilerplate',
      )
    : undefined;

export const dropCovered: Reducer = (lines) => {
  const kept = lines.filter((line) => !matchLine(COVERED, line));
  const count = lines.length - kept.length;
  return count >= 6 ? { lines: kept, dropped: `${count} rows at 100%` } : undefined;
};

/** Some runners name a failure as it happens and again in the report, where it has its details. */
export const dropEarlyMentions: Reducer = (lines, { tests }) => {
  const EARLY = /^\s*[×✕✖] (.*?)(?: \(?[\d.]+ ?m?s\)?)?$|^test (\S+) \.\.\. FAILED$|^(\S+#.*) = [\d.]+ s = [EF]$/;
  const REPORT = /^\s*(?:FAIL +|● |✖ |---- |\d+\) )(.*?)(?: stdout ----| \([\d.]+ms\))?$|^(\S+#.*?)(?: \[.*\])?:$/;
  const nameIn = (pattern: RegExp, line: string): string | undefined =>
    matchLine(pattern, line)?.slice(1).find(Boolean);
  const lastReport = new Map<string | undefined, number>();
  for (const [at, line] of tests ? lines.entries() : []) {
    const name = nameIn(REPORT, line);
    if (name) for (const part of [name, name.split(/ [>›] /).at(-1)]) lastReport.set(part, at);
  }
  if (lastReport.size === 0) return undefined;
  return thinned(
    lines,
    lines.filter((line, at) => (lastReport.get(nameIn(EARLY, line)) ?? at) <= at),
    'boilerplate',
  );
};
