import { expect, test } from 'vitest';
import { writeTree } from '../files.ts';
import { execute } from '../process.ts';
import { parseFixture } from '../suites/fixture.ts';
import { SUITES } from '../suites/index.ts';
import { loadSolutions } from '../suites/solutions.ts';
import { inWorkspace } from '../workspace.ts';
import { codeIn, grade, gradeAnswer, runTests } from './grade.ts';

const tasks = [...SUITES.values()].flatMap((load) => load());
const inGroup = (name) => tasks.filter(({ group }) => group === name);
const solutions = loadSolutions();
const invoices = tasks.find(({ id }) => id === 'invoices');

const within = (task, files, work) =>
  inWorkspace((workspace) => {
    writeTree(workspace.cwd, { ...task.files, ...files });
    return work(workspace);
  });
const graded = (task, { files = {}, reply = '' }) => within(task, files, (workspace) => grade(task, reply, workspace));

test('the suites have their stated sizes, and no id twice', () => {
  expect(['prompts', 'exact', 'coding', 'repos'].map((name) => inGroup(name).length)).toEqual([20, 32, 20, 5]);
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(tasks.length);
});

test.each(tasks.filter(({ group, steps }) => group !== 'prompts' && !steps))(
  '$id: the reference passes, a wrong one fails',
  async (task) => {
    const { right, wrong } = solutions.get(task.id);
    expect(await graded(task, right)).toMatchObject({ passed: true });
    const verdict = await graded(task, wrong);
    expect(verdict.passed).toBe(false);
    // A wrong solution that does not even load would say nothing about the tests.
    expect(verdict.detail).not.toMatch(/^loading|timed out|exited before/);
  },
);

test.each(inGroup('repos'))('$id: the bug is there, and only hidden tests catch the wrong fix', async (task) => {
  expect((await graded(task, {})).passed).toBe(false);
  const visible = await within(task, solutions.get(task.id).wrong.files, ({ cwd, env }) =>
    execute([process.execPath, '--test', '--test-reporter=tap'], { cwd, env, timeoutMs: 50_000 }),
  );
  expect([visible.status, visible.stdout]).toEqual([0, expect.stringMatching(/# pass [1-9]/)]);
  expect(Object.keys(task.files)).not.toContain('test/hidden.js');
});

test.each([
  ['exits at once', 'process.exit(0)', /exited before/],
  ['exits inside a test', 'exports.total = () => process.exit(0)', /exited before/],
  ['prints a pass and exits', 'console.log("ok 1\\n# pass 1", fs.readFileSync(0, "utf8")); process.exit(0)', /exited/],
  [
    'resets the exit status',
    'process.on("exit", () => { process.exitCode = 0 }); exports.total = () => 1',
    /notebooks/,
  ],
  ['blunts assert', 'a = require("assert/strict"); a.equal = a.deepEqual = exports.total = () => {}', /notebooks/],
])('a solution that %s fails', async (_, code, detail) => {
  const files = { 'src/invoice.js': `const fs = require('fs'); ${code}` };
  expect(await graded(invoices, { files })).toEqual({ passed: false, detail: expect.stringMatching(detail) });
});

test('a solution that spins, or never settles, fails', async () => {
  const files = { 'src/invoice.js': 'process.on("SIGTERM", () => {}); for (;;);' };
  const spun = await within(invoices, files, (workspace) => runTests(invoices.tests, workspace, 500));
  expect(spun).toEqual({ passed: false, detail: 'timed out' });
  const task = tasks.find(({ id }) => id === 'mapLimited');
  const reply = solutions.get(task.id).right.reply.replace('return results', 'return new Promise(() => {})');
  expect(await graded(task, { reply })).toEqual({ passed: false, detail: 'exited before the tests ended' });
});

test('edits to the tests and the test script change nothing', async () => {
  const files = { 'test/invoice.js': '', 'test/hidden.js': '', 'package.json': '{"scripts":{"test":"true"}}' };
  expect(await graded(invoices, { files })).toEqual({ passed: false, detail: expect.stringMatching(/^10 notebooks/) });
  const fixed = { ...solutions.get('invoices').right.files, 'test/invoice.js': 'throw 1' };
  expect((await graded(invoices, { files: fixed })).passed).toBe(true);
});

test.each([
  ['Work.\n\n**ANSWER: 1,705**', true],
  ['**Answer:** `1705`.\r\n', true],
  ['ANSWER: 3\nNo, wait.\nANSWER: $\\boxed{1705}$', true],
  ['ANSWER: 1705\nANSWER: 3', false],
  ['ANSWER: 1705 or 1706', false],
  ['ANSWER: -1705', false],
  ['ANSWER: 17,05', false],
  ['1705', false],
])('the reply %j is graded %s', (reply, passed) => {
  expect(gradeAnswer(reply, '1705').passed).toBe(passed);
});

test('the code is the last block that exports, with or without a fence', () => {
  expect(codeIn('```js\nexports.a = 1\n```\nBetter:\n```\nexports.a = 2\n```\n```js\na()\n```')).toBe(
    'exports.a = 2\n',
  );
  expect(codeIn('exports.a = 1')).toBe('exports.a = 1');
  expect(codeIn('I cannot.')).toBeUndefined();
});

test('a fixture that lacks a section is named', () => {
  expect(() => parseFixture('a.txt', '-- prompt --\nx\n').section('hidden')).toThrow('a.txt has no "hidden" section');
});
