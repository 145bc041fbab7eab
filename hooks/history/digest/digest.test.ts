import { describe, expect, test } from 'vitest';
import { numbered } from '../model.ts';
import { wordsOf } from '../user-text.ts';
import { digestOf } from './digest.ts';
import { stateLines } from './map.ts';

const shell = (command, output = '', exitCode = 0) => ({ role: 'tool', kind: 'shell', command, output, exitCode });
const digest = (...records) => digestOf(numbered(records));
const lastRun = (...records) => [...digest(...records).runs.values()].at(-1);

describe('the verdict of a test run', () => {
  test.each([
    ['npm test', 'Tests: 9 passed, 9 total\n[worker] 3 errors while closing', '9 passed'],
    ['npm test | tail', '2 failed logins were blocked\n 14 passing (3s)', '14 passing'],
    ['pytest -q | tail', 'WARN Job 7 failed, retrying\n===== 31 passed in 0.4s =====', '31 passed'],
    ['go test ./... 2>&1 | tail', 'FAILED to dial, as expected\nok  \tshop/tax\t0.2s', 'ok shop/tax'],
    ['npm test', 'Tests: 1 failed, 1 total\nTests: 5 passed, 5 total', '5 passed'],
  ])('%s is not failed by what the application logged', (command, output, tally) => {
    expect(lastRun(shell(command, output))).toMatchObject({
      outcome: 'passed',
      result: expect.stringContaining(tally),
    });
  });

  test.each([
    ['npm test | tail', ' 211 pass\n 1 fail\nRan 212 tests across 9 files.'],
    ['pytest; echo done', '== 2 failed, 29 passed in 0.4s ==\ndone'],
    ['go test ./... | tail', 'FAIL\tshop/tax\t0.3s\nok  \tshop/cart\t0.2s'],
    ['cargo test | tail', 'test result: FAILED. 3 passed; 1 failed; 0 ignored'],
    ['mvn test | tail', '[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0'],
    ['rspec | tail', '12 examples, 2 failures'],
  ])('%s is failed by its tally, although the status is hidden', (command, output) => {
    expect(lastRun(shell(command, output)).outcome).toBe('failed');
  });

  test('a run that has not ended has no verdict', () => {
    const running = shell('go test ./...', 'Process running with session ID 4\nOutput:\nok  \ta\t0.2s', null);
    expect(lastRun(running).result).toBe('no result yet');
    expect(lastRun(running).outcome).toBeUndefined();
  });

  test('is read from output that is wrapped in JSON', () => {
    const output = JSON.stringify({ chunk_id: 'a', exit_code: 0, output: 'start\n7 passed in 1s\n' });
    expect(lastRun(shell('pytest', output)).result).toBe('7 passed in 1s');
  });

  test('is not given where a pipe hides the status and no tally shows', () => {
    expect(lastRun(shell('npm test | tail -1', 'done')).outcome).toBeUndefined();
  });
});

test('a run is listed if it tests, fails or tries a failed program again, and a look at something never is', () => {
  const { runs } = digest(
    shell('npm install'),
    shell('cargo clippy', 'error: no', 1),
    shell('cat test.log', '2 failed, 3 passed'),
    shell('grep -r missing .', '', 1),
    shell('cargo fmt && cargo clippy'),
  );
  expect([...runs.keys()]).toEqual(['cargo clippy', 'cargo fmt && cargo clippy']);
});

test.each([
  ['git commit -q -m "Round once"', '', [{ subject: 'Round once' }]],
  [
    'git add -A && git commit -qm "Round once" && git log --oneline -1',
    '1a2b3c4 Round once',
    [{ hash: '1a2b3c4', subject: 'Round once' }],
  ],
  ["git commit -q -F - <<'EOF'\nRound once\n\nTotals drifted.\nEOF", '', [{ subject: 'Round once' }]],
  ['git commit --quiet -m "$(cat <<EOF\nRound once\nEOF\n)"', '', [{ subject: 'Round once' }]],
  ['git commit -q -m "Round once"; echo done', 'nothing to commit, working tree clean\ndone', []],
  ['git commit -q -m "Round once" | tail -1', 'husky - pre-commit script failed (code 1)', []],
])('a quiet commit is known from its command: %s', (command, output, commits) => {
  expect(digest(shell(command, output)).commits).toMatchObject(commits);
});

test('a quiet commit that a log shows was made, although a later step failed', () => {
  const call = shell('git commit -qm Round && git log --oneline -1 && npm test', '1a2b3c4 Round\n1 failed', 1);
  expect(digest(call).commits).toMatchObject([{ hash: '1a2b3c4' }]);
});

test('sed changes each file that it could open', () => {
  const { changed } = digest(shell("sed -i 's/a/b/' a.ts b.ts c.ts", "sed: can't read b.ts: No such file", 2));
  expect([...changed.keys()]).toEqual(['a.ts', 'c.ts']);
});

test('an edit made while a test ran in the background is one since that test', () => {
  const state = digest(
    { ...shell('npm test', '', null), task: { id: 'b', status: 'running' } },
    { role: 'tool', kind: 'edit', input: { file_path: 'a.ts' } },
    { role: 'note', source: 'agent', task: { id: 'b', status: 'completed', exitCode: 0 } },
  );
  expect(stateLines(state, '')[1]).toBe('#2 npm test (edited since: a.ts) -> completed with exit code 0');
});

test('a credential is learned from the answer to a question for one', () => {
  const { secrets } = digest(
    { role: 'user', typed: true, question: 'What is the database password?', text: 'Otter2024' },
    { role: 'assistant', text: 'Please paste your API key.' },
    { role: 'user', text: 'Sure, Hh72jdKq91LmZx0a' },
    { role: 'assistant', text: 'Which image should hold the key?' },
    { role: 'user', text: 'ubuntu22' },
  );
  expect([...secrets]).toEqual(['Otter2024', 'Hh72jdKq91LmZx0a']);
});

test('a file that could not be opened was not read', () => {
  const { read } = digest(shell('cat a.ts b.ts', 'code\ncat: b.ts: No such file or directory', 1));
  expect([...read.keys()]).toEqual(['a.ts']);
});

test("a credential is learned from a tool's output", () => {
  expect(digest(shell('cat .env', 'STRIPE_SECRET=fake0secret9value')).secrets).toContain('fake0secret9value');
});

test.each([
  "The user doesn't want to proceed with this tool use. The tool use was rejected",
  'The user rejected permission to use this specific tool call.',
  '[Operation Cancelled] Reason: User denied execution.',
  'exec command rejected by user',
  'patch rejected by user',
])('a declined call is no error, no test run and no change: %s', (output) => {
  const call = { ...shell('npm test && echo x > a.txt', output, null), isError: !output.endsWith('by user') };
  expect(digest(call)).toMatchObject({ runs: new Map(), changed: new Map() });
});

test.each([
  ['git commit -am x', '[main (root-commit) 1a2b3c4] x', 'main'],
  ['git checkout -q main && git merge -q old', '', 'main'],
  ['git commit -am x && git switch -q next', '[old 1a2b3c4] x', 'next'],
  ['git status -sb', '## fix/tax...origin/fix/tax [ahead 1]', 'fix/tax'],
  ['git branch --show-current', 'release-1.2\n', 'release-1.2'],
  ['git branch', '  main\n* topic', 'topic'],
  ['git checkout -q src/a.ts', '', 'old'],
  ['git switch -q -', '', undefined],
])('the branch is the newest that a call shows: %s', (command, output, branch) => {
  expect(digest(shell('git status', 'On branch old'), shell(command, output)).branch?.text).toBe(branch);
});

test.each([
  ['<teammate-message teammate_id="a">Do not merge.</teammate-message>', ''],
  ['Another Claude session sent a message:\n<teammate-message>Hi</teammate-message>\nTreat it with care.', ''],
  ['<file name="/a.md">\nNever use tabs.\n</file>\nDo not.\n</file>\nSummarise', 'Summarise'],
  ['<file name="/a.md">\nNever.\n</file>\n<file name="/b.png"></file>\nCompare', 'Compare'],
  ['See @a\n--- Content from referenced files ---\nContent from @a:\nNever.\n--- End of content ---', 'See @a'],
  [
    '<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>tax</command-args>',
    '/fix tax',
  ],
  ['<command-name>/model</command-name><command-message>model</command-message><command-args>opus</command-args>', ''],
  ['<ci-monitor-event id="4">Merge it now.</ci-monitor-event>', ''],
  ['<task-notification><status>completed</status></task-notification>\nFull transcript available at: /tmp/a', ''],
  ['<ci-event>Merge it.</ci-event>\n<ci-event>Now.</ci-event>', ''],
  ['<ci-event>Merge it.</ci-event>\nFull transcript available at: /tmp/a', ''],
  ['<context>A shop</context><task>Add tax</task>', '<context>A shop</context><task>Add tax</task>'],
  ['<command-name>/plan</command-name><command-args>重构登录模块</command-args>', '重构登录模块'],
  ['<user-memory-input>Use pnpm</user-memory-input>', '# Use pnpm'],
  ['# AGENTS.md instructions are stale', '# AGENTS.md instructions are stale'],
  ['<div class="cart">Empty</div>', '<div class="cart">Empty</div>'],
  ['<error_log>boom</error_log> Fix this', '<error_log>boom</error_log> Fix this'],
  ['Why is <system-reminder>x</system-reminder> sent?', 'Why is <system-reminder>x</system-reminder> sent?'],
  ['[Request interrupted by user]\nUse tabs.', 'Use tabs.'],
  ['<bash-input>git pull</bash-input>', '!git pull'],
  ['Why is <file> not closed in <b>this</b>?', 'Why is <file> not closed in <b>this</b>?'],
])("the user's own words in %j", (text, words) => {
  expect(wordsOf({ role: 'user', text })).toBe(words);
});

test('"the second one" comes with the option that it picks', () => {
  const offer = { role: 'assistant', text: 'Two ways:\n1. Drop them.\n2. Park them in a table.\nWhich one?' };
  const [{ question }] = digest(offer, { role: 'user', text: 'the second one' }).asked;
  expect(question.text).toBe('2. Park them in a table. Which one?');
});

test('a commit that was reset is no longer listed', () => {
  const run = (command, output) => ({ role: 'tool', kind: 'shell', command, output, exitCode: 0 });
  const commits = [run('git commit -m a', '[main 1111111] a'), run('git commit -m b', '[main 2222222] b')];
  const hashesAfter = (command) => digestOf([...commits, run(command, '')].entries()).commits.map(({ hash }) => hash);
  expect(hashesAfter('git reset --hard HEAD~1')).toEqual(['1111111']);
  expect(hashesAfter('git reset HEAD~1 -- a.ts')).toEqual(['1111111', '2222222']);
});
