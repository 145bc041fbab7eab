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

export const dropChatter: Reducer = (lines, { tests }) => {
  const kept = lines.filter((line) => !(tests && matchLine(CHATTER, line)));
  return thinned(lines, kept, 'routine messages');
};

export const dropCovered: Reducer = (lines) => {
  const kept = lines.filter((line) => !matchLine(COVERED, line));
  const count = lines.length - kept.length;
  return count >= 6 ? { lines: kept, dropped: `${count} rows of full coverage` } : undefined;
};
