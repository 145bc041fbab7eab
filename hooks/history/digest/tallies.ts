/** Finds the lines in which a test runner or a linter sums up. An application's log line with a count is not one. */

const OUTCOME = 'pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|errors?|problems?|skipped|ignored|pending|todo|warnings?';
const UNIT = 'tests?|specs?|examples?|runs|assertions?|suites?|checks?';
const COUNT = `\\d+(?:/\\d+)? (?:(?:${UNIT}) )?(?:${OUTCOME}|${UNIT}|completed|run|total)`;
const LABEL =
  '(?:Tests?(?: Files| Suites)?|Suites|Specs|test result: (?:ok|FAILED)|Summary(?: \\[.{0,20}\\])?|Results?|Found|Executed|ok|FAILED)';
/** A count ends its phrase: "2 failed, 3 passed" is a tally, and "2 failed logins" is not. */
const COUNTED = new RegExp(`^\\W{0,80}(?:${LABEL}\\W{1,4})?${COUNT}(?:$|[,;.]|:? \\d| [|(=]| (?:in|out of) \\d)`, 'i');
const STOCK =
  /^(?:ok|FAIL) \S+ (?:[\d.]+m?s|\(cached\)|\[)|^(?:PASS|FAIL|OK)$|^(?:OK|FAILED) \(|^[#ℹ] (?:pass|fail) \d+$|\bTests run: \d|\bBUILD (?:SUCCESS|FAIL)|^(?:Passed|Failed)! +- |^Tests Passed: \d|^\[ (?:PASSED|FAILED) \] \d+ tests?|^\d+% tests passed|\b(?:All tests passed|Some tests failed)\b/;
/** A task runner puts the task's name before each of its lines. */
const TASK_PREFIX = /^(?:\[[\w:/@-]{0,40}test[\w:-]{0,20}\]|[\w@/.-]{1,60}[: ]test[\w:-]{0,20}:) /;

const FAILING = new RegExp(
  `\\b[1-9]\\d* (?:(?:${UNIT}) )?(?:fail(?:ed|ing|ures?)?|errors?)\\b|^FAIL|^[#ℹ] fail [1-9]|\\bBUILD FAIL|\\b(?:Failures|Errors|Failed): [1-9]|^\\[ FAILED|Some tests failed`,
);
const PASSING = /\bpass(?:ed|ing)?\b|^ok\b|\b0 fail|\bFailures: 0|\bBUILD SUCCESS/i;

/** A test runner's line for a test, a file or a package that passed. */
export function isPassingLine(line: string): boolean {
  return /\bPASS(?:ED)?\b|^\W*ok\s|\.\.\. ok$|[✓✔]|^\S+ \.+\s*(?:\[ *\d+%\])?$|\[no test files\]/.test(line);
}

export interface Tally {
  line: string;
  outcome?: 'passed' | 'failed';
}

/** The lines have been through `clip`, so their spaces are single. */
export function talliesIn(lines: readonly string[]): Tally[] {
  return lines.flatMap((whole): Tally[] => {
    const line = whole.replace(TASK_PREFIX, '');
    if (!COUNTED.test(line) && !STOCK.test(line)) return [];
    if (FAILING.test(line)) return [{ line, outcome: 'failed' }];
    return [PASSING.test(line) ? { line, outcome: 'passed' } : { line }];
  });
}
