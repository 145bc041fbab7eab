import { runs } from '../../command/parse.ts';
import { findRuns } from '../../kind.ts';
import { anyOf, groupBy, indentOf, matchLine, type Reducer, thinned } from '../../reducer.ts';
import { plural } from '../../shape.ts';
import { isErrorLine, isVerdictLine, isWarningLine } from '../../signals.ts';
import { isStandIn } from '../../stand-ins.ts';
import { endsFailure } from './causes.ts';

/** The signs that any program may print before or after a thing that went well. */
const COMMON_SIGN = /^\s*([✓✔√]|\[\+\]|\[PASS\]|PASS(?:ED)?:?|Passed) | (\.\.\. ?(?:ok|OK|passed)|PASSED)\b/;
const NAMES_TEST =
  /[._](?:test|spec)\.\w|(?:^|[\s/.])test_\w|^test \S+ \.\.\.|\w::\w| › |\wTests?\b|^\W+Test .* passed/;
/** Vitest lists some of a file's tests under it. */
const TEST_FILE = / \(\d+ tests?\b/;

const PASSES = /\b(\d+) (?:tests? |specs? )?(?:passed|passing|pass|successful)\b|\b[Pp]ass(?:ed)?:? +(\d+)/g;
const TOTALS = /\b(\d+) (?:tests?|specs?|examples?)\b|Tests(?: run)?: +(\d+),|[Tt]otal(?: tests)?: (\d+)/g;
const OTHERS = /\b(\d+) (?:fail|error|skip|pending)|(?:failures|errors|skipped|incomplete|risky)[:=] ?(\d+)/gi;
/** Suites and steps may have a line of their own, and are counted apart. */
const GROUPS = /suites (\d+)|\b(\d+) steps/g;

const numbersIn = (text: string, pattern: RegExp): number[] =>
  [...text.matchAll(pattern)].map((found) => Number(found.slice(1).find(Boolean)));

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function countGroups(tally: string): number {
  return sum(numbersIn(tally, GROUPS));
}

/** Whether the text after a run says that this many tests passed. With its start cut off, the run may show fewer. */
function agreesWithTally(count: number, after: string, isCut: boolean): boolean {
  const others = sum(numbersIn(after, OTHERS));
  const groups = countGroups(after);
  const stated = numbersIn(after, PASSES);
  const passes = stated.length > 0 ? stated : numbersIn(after, TOTALS).map((total) => total - others);
  return passes.some((passed) => count <= passed + groups && (isCut || count >= passed));
}

function isUnderTestFile(lines: readonly string[], at: number): boolean {
  const above = lines.slice(Math.max(0, at - 100), at);
  const parent = above.findLast((line) => indentOf(line) < Math.min(2, indentOf(lines[at] ?? '')));
  return TEST_FILE.test(parent ?? '');
}

/** Of the lines that look like one run's passes, those that are: by their form, or because the tally counts as many. */
function confirmPasses(
  lines: readonly string[],
  results: readonly number[],
  agrees: (count: number) => boolean,
): number[] {
  const signOf = (at: number): string =>
    COMMON_SIGN.exec(lines[at] ?? '')
      ?.slice(1)
      .join('') ?? '';
  return [...groupBy(results, signOf)].flatMap(([sign, members]) => {
    if (sign === '' || agrees(members.length)) return members;
    // Runners indent their results, and what else is printed stands at the margin.
    const indented = members.filter((at) => lines[at]?.startsWith(' '));
    if (indented.length > 0 && agrees(indented.length)) return indented;
    return members.filter((at) => NAMES_TEST.test(lines[at] ?? '') || isUnderTestFile(lines, at));
  });
}

/** A line that says no more than that one test or suite passed. Its name may well hold the word "error". */
const PASSED = anyOf(
  /^\s*(?:[✓✔√]|\(pass\)|\[PASS\]|--- PASS:|\[ +OK +\]|PASS(?:ED)?:?|Passed|\[\+\]) +\S|^passed \S+ \(\d/,
  /^\s*ok \d+\b(?!.*# *(?:SKIP|TODO|skip|todo))/,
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
  /^\d\d:\d\d \+\d+(?: [~-]\d+){0,2}: (?!.*\[E\]$|All tests passed|Some tests failed)|^test\w* \([\w.]+\)$/,
);
const DOTS = /^\s*(?:\S+\.py )?[.sxX]+ +\[ *\d+%\]$|^\.{4,}(?: +\d+ \/ \d+ \( *\d+%\))?$|^\s+1\.\.\d+$/;
/** Go has no tally but a line for each package. */
const PACKAGE = /^(?:ok|FAIL|\?) *\t\S/;

const saysPassed = (line: string | undefined): boolean => Boolean(matchLine(PASSED, line) && !matchLine(TALLY, line));

export function isPassingLine(line: string): boolean {
  return [PASSED, STARTED, DOTS, PACKAGE].some((pattern) => matchLine(pattern, line));
}

export function isTally(line: string): boolean {
  return isVerdictLine(line) && !saysPassed(line) && !matchLine(STARTED, line) && !/^# (?!\w+ +\d+$)/.test(line);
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
const TALLY_LINES = 12;

/** The lines that report a pass. Without a tally after them they are all that says how the run went, and are left. */
function findPasses(lines: readonly string[], isCut: boolean): number[] {
  const passes: number[][] = [];
  let results: number[] = [];
  let captured = false;
  for (const [at, line] of lines.entries()) {
    // What a failed test printed is none of the runner's.
    if (captured && endsFailure(line)) captured = false;
    captured ||= line.startsWith('---') && CAPTURED.test(line);
    if (captured) continue;
    if (saysPassed(line)) results.push(at);
    else if (results.length > 0 && (isTally(line) || PACKAGE.test(line))) {
      const after = lines.slice(at, at + TALLY_LINES).filter((one) => !saysPassed(one));
      const agrees = (count: number): boolean => agreesWithTally(count, after.join('\n'), isCut && passes.length === 0);
      passes.push(confirmPasses(lines, results, agrees));
      results = [];
    }
  }
  // A TAP run may give its number of tests first.
  const planned = lines.some((line) => /^1\.\.\d+$/.test(line));
  return [...passes.flat(), ...(planned ? confirmPasses(lines, results, () => false) : [])];
}

/** A test's announcement goes if only results follow it. One that heads what the test printed stays, with its result. */
function dropAnnouncements(lines: readonly string[], gone: boolean[]): void {
  for (const [at, line] of lines.entries()) {
    const next = lines[at + 1];
    if (next === undefined || gone[at] || saysPassed(line)) continue;
    // tape announces a test in a comment, and Go says PASS before a package's own line.
    if (line.startsWith('# ') && gone[at + 1] && next.startsWith('ok ')) {
      gone[at] = /^(?:# |$)/.test(lines[gone.indexOf(false, at + 1)] ?? '');
    } else if (line === 'PASS') gone[at] = /^(?:ok +\t|coverage: )/.test(next);
    else if (matchLine(STARTED, line)) {
      const name = line.trim().split(' ').at(-1) ?? '';
      const endsTest = (one: string): boolean => one.split(' ').includes(name);
      gone[at] = next === '' || isPassingLine(next) || endsFailure(next) || endsTest(next);
      const result = gone[at] ? -1 : lines.slice(at + 1, at + 200).findIndex((one) => saysPassed(one) && endsTest(one));
      if (result >= 0) gone[at + 1 + result] = false;
    } else gone[at] = Boolean(matchLine(DOTS, line));
  }
}

/** A line stays if one that stays is indented under it, or would otherwise seem to belong to a failure above. */
function keepHeadings(lines: readonly string[], gone: boolean[]): void {
  let depth = 0;
  for (let at = lines.length - 1; at >= 0; at--) {
    const line = lines[at] ?? '';
    const indent = !gone[at] && isTally(line) ? 0 : indentOf(line);
    if (indent < depth && line !== '') gone[at] = false;
    depth = gone[at] ? Math.min(depth, indent) : indent;
  }
  const isFailure = (line = ''): boolean => endsFailure(line) || /FAILED|^\s*[✗✘✕×] /.test(line);
  for (const { start, end } of findRuns(gone, 1, Boolean)) {
    const next = lines[end] ?? '';
    const isPrinted = next !== '' && !isFailure(next) && !isPassingLine(next) && !isTally(next);
    if (isPrinted && isFailure(lines[start - 1]) && saysPassed(lines[end - 1])) gone[end - 1] = false;
  }
}

export const dropPassing: Reducer = (lines, { tests, command }) => {
  if (!tests) return undefined;
  const gone = lines.map(() => false);
  const found = findPasses(lines, runs(command, 'tail'));
  const suites = countGroups(lines.slice(-TALLY_LINES).join('\n'));
  const passes = found.length - suites >= LEAST ? found : [];
  for (const at of passes) gone.fill(true, at, endOfBlock(lines, at) + 1);
  dropAnnouncements(lines, gone);
  if (passes.length === 0 && gone.filter(Boolean).length < 3 * LEAST) return undefined;
  dropEmptyHeadings(lines, gone);
  keepHeadings(lines, gone);
  const passed = passes.filter((at) => gone[at]).length;
  const kept = lines.filter((_, at) => !gone[at]);
  return thinned(lines, kept, passed > 0 ? `${plural(passed, 'line')} of passing tests` : 'test progress');
};

/** RSpec's documentation format marks only the examples that did not pass. */
export const dropOutline: Reducer = (lines, { tests, command }) => {
  const end = tests
    ? lines.findIndex((line) => /^(?:Failures:|Pending:|Top \d+ slowest|Finished in \d)/.test(line))
    : -1;
  const tally = lines.find((line) => /^\d+ examples?, \d+ failures?/.test(line));
  if (end < 0 || !tally) return undefined;
  const isGroup = (at: number): boolean => indentOf(lines[at + 1] ?? '') > indentOf(lines[at] ?? '');
  const gone = lines.map(
    (line, at) => at < end && /^(?: {2})+\p{L}/u.test(line) && !isGroup(at) && !/\((?:FAILED|PENDING)|:\d/.test(line),
  );
  const passed = gone.filter(Boolean).length;
  if (passed < LEAST || !agreesWithTally(passed, tally, runs(command, 'tail'))) return undefined;
  dropEmptyHeadings(lines, gone);
  return { lines: lines.filter((_, at) => !gone[at]), dropped: `${passed} lines of passing tests` };
};
