import { groupBy, indentOf } from '../../reducer.ts';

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

export function countGroups(tally: string): number {
  return sum(numbersIn(tally, GROUPS));
}

/** Whether the text after a run says that this many tests passed. With its start cut off, the run may show fewer. */
export function agreesWithTally(count: number, after: string, isCut: boolean): boolean {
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
export function confirmPasses(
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
