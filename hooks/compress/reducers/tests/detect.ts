import { type Command, runs } from '../../command/parse.ts';
import { anyOf, matchLine } from '../../reducer.ts';

const RUNNERS =
  'vitest jest mocha ava tap tape pytest py.test unittest tox rspec phpunit pest bats prove ctest behave invoke-pester'.split(
    ' ',
  );
const SUBCOMMANDS =
  'npm pnpm yarn bun deno go cargo dotnet swift mix dart flutter playwright mvn gradle gradlew rake make sbt bazel'
    .split(' ')
    .map((tool) => `${tool} test`);

/** Lines that only a test runner prints. */
const SIGN = anyOf(
  /\b\d+ (?:tests? |specs? )?(?:passed|passing|failing|pass)\b|\b\d+ (?:examples?|runs|specs?|tests?), \d+ /,
  /^\W{0,4}(?:Tests?(?: Files| Suites)?:? +\d|Ran \d+ tests?|test result: |pass +\d+$)|\bTests run: \d|\btests (?:passed|successful)\b/,
  /^\s*(?:--- (?:PASS|FAIL): |=== RUN |TAP version \d|\[ +(?:OK|RUN|PASSED) +\]|OK \(\d+ tests?)|^(?:ok|FAIL) *\t\S/,
  /^=+ (?:test session starts|FAILURES) =+$|::\S+ PASSED|^test \S+ \.\.\. ok$|^\S+ > .* PASSED$/,
  /^\s*(?:✓ \S+\.(?:test|spec)\.\w+ |\(pass\) |PASS +\S+\.(?:test|spec)\.\w+)|^Tests Passed: \d/,
);

const SAMPLE = 150;

export function isTestCommand(command: Command): boolean {
  return runs(command, ...RUNNERS, ...SUBCOMMANDS, 'node --test', 'cargo nextest') || runsTestTask(command);
}

/** Whether the ends of the text have a line that only a test runner prints. */
export function showsTests(lines: readonly string[]): boolean {
  const sample = lines.length > 2 * SAMPLE ? [...lines.slice(-SAMPLE), ...lines.slice(0, SAMPLE)] : lines;
  return sample.some((line) => matchLine(SIGN, line));
}

/** `npm run check` and `make` hide the runner, so the output is asked as well as the command. */
export function isTestRun(command: Command, lines: readonly string[]): boolean {
  return isTestCommand(command) || showsTests(lines);
}

const TEST_SCRIPTS = ['nox', 'runtests.py', 'test.sh'];
const TASK_RUNNERS =
  /^(?:npm|pnpm|yarn|bun|deno|cargo|go|make|mise|just|mvnw?|gradlew?|dotnet|mix|swift|rake|node|python[\d.]*)$/;
const TEST_TASK = /^(?:--)?test(?:$|[:_-][\w:-]*$)|^(?:pytest|unittest|nextest|vitest|jest)$|runtests\.py$/;

/** A script or a task that is named for tests, such as `mise run test:ci`. */
function runsTestTask({ pipelines }: Command): boolean {
  return pipelines.flat().some(({ program, args }) => {
    if (TEST_SCRIPTS.includes(program)) return true;
    return TASK_RUNNERS.test(program) && args.some((arg) => TEST_TASK.test(arg));
  });
}
