import { anyOf, indentOf, MAX_LINE, matchLine, type Reducer } from '../../reducer.ts';
import { isErrorLine, isVerdictLine, isWarningLine } from '../../signals.ts';
import { isStandIn } from '../../stand-ins.ts';
import { endsFailure } from './causes.ts';

/** A line that says no more than that one test, suite or package passed. Its name may well hold the word "error". */
const PASSED = anyOf(
  /^\s*(?:[✓✔√]|\(pass\)|\[PASS\]|--- PASS:|\[ +OK +\]|PASS(?:ED)?:?|Passed|\[\+\]) +\S|^passed \S+ \(\d/,
  /^\s*ok \d+\b(?!.*# *(?:SKIP|TODO|skip|todo))|^ok +\t\S|^\?\s+\S+\s+\[no test files\]$/,
  /^\S.*(?: \.{2,} ?(?:ok|OK|passed)| PASSED)(?: +[[(][^()]{1,20}[\])])?$|^\[gw\d+\] \[ *\d+%\] PASSED /,
  /^\s*\d+\/\d+ Test +#\d+: .* Passed +[\d.]+ sec$|^\s*\d+\/\d+ \S.* OK +[\d.]+s$|^\S.* = [\d.]+ s = \.$/,
  /^[│├└|+' ─-]+\S.* (?:✔|\[OK\])(?: \d+ ms)?$|^Test [cC]ase '.*' passed \(|^\s+\S.* \.\.\. ok \(\w+\)$/,
  /^\/\/\S+ +(?:\(cached\) )?PASSED in [\d.]+s$|^\[info\] +[-+] (?!.*(?:\*\*\*|!!!|\(pending\)))\S/,
  /\bTests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed/,
);

/** These look the same, and sum up. */
const TALLY = /^\W*\d+ (?:tests? )?(?:passed|completed)|\bwith \d+ tests?\b|\bcoverage: \d|^\W*(?:built|Compiled) /;

/** A line that announces a test, whose outcome another line gives. */
const STARTED = anyOf(
  /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME) |\[ RUN +\]|\[-{10}\]|# Subtest: |▶ |Start +\d+: |\[\d+\/\d+\] .* › )/,
  /^(?:\[INFO\] | *\[junit\] )?Running [\w$]+(?:\.[\w$]+)+$|^Test [cC]ase '.*' started|^running \d+ tests? from |^◇ (?:Test|Suite) .* started\.$/,
  /^\d\d:\d\d \+\d+(?: [~-]\d+){0,2}: (?!.*\[E\]$|All tests passed|Some tests failed)/,
  /^\s*(?:\S+\.py )?[.sxX]+ +\[ *\d+%\]$|^\.{4,}(?: +\d+ \/ \d+ \( *\d+%\))?$|^\s+1\.\.\d+$|^PASS$/,
);

export function isPassingLine(line: string): boolean {
  return Boolean(matchLine(PASSED, line) ?? matchLine(STARTED, line));
}

/** With fewer, the run was narrowed to the tests whose names the agent wants to see. */
const LEAST = 8;

/** The end of the YAML block that TAP puts under a result. */
function endOfBlock(lines: readonly string[], at: number): number {
  if (lines[at + 1]?.trim() !== '---') return at;
  const length = lines.slice(at + 2, at + 30).findIndex((line) => line.trim() === '...');
  return length < 0 ? at : at + 2 + length;
}

/** A suite's heading goes when all that stood under it has gone. Inner headings come first, so this runs backwards. */
function dropEmptyHeadings(lines: readonly string[], gone: boolean[]): void {
  for (let at = lines.length - 2; at >= 0; at--) {
    const line = lines[at] ?? '';
    if (gone[at] || line === '' || line.length > 100 || !gone[at + 1]) continue;
    const isChild = (next: number): boolean => Boolean(lines[next]) && indentOf(lines[next] ?? '') > indentOf(line);
    let end = at + 1;
    while (gone[end] && isChild(end)) end++;
    // What a test prints is not indented, and may happen to stand above an indented result.
    const heading = indentOf(line) > 0 || (at > 0 && lines[at - 1] === '' && !line.includes(': '));
    if (heading && end > at + 1 && !isChild(end) && !isErrorLine(line) && !isWarningLine(line) && !isStandIn(line))
      gone[at] = true;
  }
}

const CAPTURED = /^-+ (?:\S+ stdout|Captured .*) -+$/;
const BARE_TICK = /^\s*(?:[✓✔√]|\[\+\]) (?!.*(?:\dm?s\b|[Tt]est|[Ss]pec))/;

/**
 * Any program may print ticks. Those in a failed test's captured output are none of the runner's, and neither are bare
 * ones after its last tally.
 */
function findForeignLines(lines: readonly string[]): boolean[] {
  const lastTally = lines.findLastIndex(isVerdictLine);
  let captured = false;
  return lines.map((line, at) => {
    if (captured && endsFailure(line)) captured = false;
    captured ||= line.startsWith('---') && CAPTURED.test(line);
    return captured || (lastTally >= 0 && at > lastTally && BARE_TICK.test(line));
  });
}

export const dropPassing: Reducer = (lines, { tests }) => {
  if (!tests) return undefined;
  const gone = lines.map(() => false);
  const foreign = findForeignLines(lines);
  let passed = 0;
  let lastPassed = -1;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (foreign[at]) continue;
    if (line.length <= MAX_LINE && PASSED.test(line.trimEnd()) && !matchLine(TALLY, line)) {
      const end = endOfBlock(lines, at);
      gone.fill(true, at, end + 1);
      lastPassed = at;
      at = end;
      passed++;
    } else if (matchLine(STARTED, line)) {
      // The last test to start is the one that hung or crashed.
      gone[at] =
        lines
          .slice(at + 1, at + 200)
          .some((later) => matchLine(PASSED, later) || isVerdictLine(later) || /FAIL|not ok/.test(later)) ||
        /%\]$|^PASS$/.test(line);
    }
  }
  if (passed < LEAST && gone.filter(Boolean).length < 3 * LEAST) return undefined;
  // Where no tally follows, the last result is all that says how the run ended.
  if (passed > 0 && !lines.some((line, at) => at > lastPassed && !gone[at] && isVerdictLine(line))) {
    gone[lastPassed] = false;
    passed--;
  }
  dropEmptyHeadings(lines, gone);
  return {
    lines: lines.filter((_, at) => !gone[at]),
    dropped: passed > 0 ? `${passed} passing lines` : 'test progress',
  };
};

/** RSpec's documentation format marks only the examples that did not pass. */
export const dropOutline: Reducer = (lines, { tests }) => {
  const end = tests ? lines.findIndex((line) => /^(?:Failures:|Pending:|Finished in \d)/.test(line)) : -1;
  if (end < 0 || !lines.some((line) => /^\d+ examples?, \d+ failures?/.test(line))) return undefined;
  const isGroup = (at: number): boolean => indentOf(lines[at + 1] ?? '') > indentOf(lines[at] ?? '');
  const gone = lines.map(
    (line, at) => at < end && /^(?: {2})+\p{L}/u.test(line) && !isGroup(at) && !/\((?:FAILED|PENDING)|:\d/.test(line),
  );
  const passed = gone.filter(Boolean).length;
  dropEmptyHeadings(lines, gone);
  return passed < LEAST ? undefined : { lines: lines.filter((_, at) => !gone[at]), dropped: `${passed} passing lines` };
};
