import { appendFileSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../../hooks/platform/time.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { findRecentCalls, updateRecentCalls } from './recent-calls.ts';

const TRANSCRIPT = '.claude/projects/app/one.jsonl';
const INDEXES = '.local/state/tersel/tool-calls';
const daysAgo = (days) => new Date(Date.now() - days * DAY_MS);
const line = (row) => `${JSON.stringify(row)}\n`;

function call(name, days = 1, input = {}) {
  const content = [{ type: 'tool_use', id: 'toolu_1', name, input }];
  return line({ type: 'assistant', message: { content }, timestamp: daysAgo(days).toISOString() });
}

function setUp() {
  const box = makeSandbox();
  const root = join(box.home, '.claude');
  return { box, root, update: (maxMs = 60_000) => updateRecentCalls(box.machine, root, maxMs) };
}

test('a call counts for 30 days from its own time, and a mention never does', () => {
  const { box, update } = setUp();
  const quoted = line({ type: 'user', message: { content: [{ type: 'tool_result', content: call('ListAgents') }] } });
  const defined = line({ type: 'api-request-shape', tools: [{ name: 'ListAgents', type: 'tool_use' }] });
  const searched = call('Grep', 1, { name: 'ListAgents' });
  box.write(TRANSCRIPT, call('Workflow', 29) + call('ScheduleWakeup', 31) + quoted + defined + searched);
  const old = box.write('.claude/projects/other/two.jsonl', call('ReportFindings', 40));
  utimesSync(old, daysAgo(40), daysAgo(40));
  expect(update()).toEqual(['Workflow']);
});

test("a subagent's call counts, and so does one in a line of several megabytes", () => {
  const { box, update } = setUp();
  box.write(TRANSCRIPT, call('Bash').repeat(9000) + call('Workflow', 1, { script: 'x'.repeat(3_000_000) }));
  box.write('.claude/projects/app/one/subagents/agent-a.jsonl', call('ReportFindings'));
  expect(update()).toEqual(['Workflow', 'ReportFindings']);
});

test('a line that was half written is read again, and so is a file that has shrunk', () => {
  const { box, update } = setUp();
  const whole = call('Workflow');
  const path = box.write(TRANSCRIPT, call('Bash') + whole.slice(0, -20));
  expect(update()).toEqual([]);
  appendFileSync(path, whole.slice(-20));
  expect(update()).toEqual(['Workflow']);
  box.write(TRANSCRIPT, call('ListAgents'));
  expect(update()).toEqual(['Workflow', 'ListAgents']);
});

test('without time there is no answer, unless all has been read before', () => {
  const { box, update } = setUp();
  box.write(TRANSCRIPT, call('Workflow'));
  expect([update(0), update(), update(0)]).toEqual([undefined, ['Workflow'], ['Workflow']]);
});

test('an install reads the history, and a dry run or a look-up writes nothing', () => {
  const { box, root, update } = setUp();
  box.write(TRANSCRIPT, call('Workflow'));
  const before = box.snapshot();
  expect(findRecentCalls(box.machine, root)).toEqual(['Workflow']);
  box.tersel(['--only', 'claude', '--dry-run']);
  expect(box.snapshot()).toEqual(before);
  box.tersel(['--only', 'claude']);
  expect(update(0)).toEqual(['Workflow']);
});

test.each(['{"version":1,"to', '[]', 'null'])('a damaged index is made anew: %s', (text) => {
  const { box, update } = setUp();
  box.write(TRANSCRIPT, call('Workflow'));
  update();
  for (const name of readdirSync(join(box.home, INDEXES))) box.write(join(INDEXES, name), text);
  expect(update()).toEqual(['Workflow']);
});
