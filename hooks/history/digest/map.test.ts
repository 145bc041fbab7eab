import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { numbered } from '../model.ts';
import { digestOf } from './digest.ts';
import { renderMap, renderMemory, renderWorkingState } from './map.ts';

const PACK = { id: 'k3x9qa', project: '/app', trimmed: 0, time: 0 };
const user = (text) => ({ role: 'user', text });
const shell = (command, output, exitCode = 0) => ({
  role: 'tool',
  kind: 'shell',
  tool: 'sh',
  command,
  output,
  exitCode,
});
const call = (kind, tool, input, output = '') => ({ role: 'tool', kind, tool, input, output });
const mapOf = (...records) => renderMap(PACK, digestOf(numbered(records)));

test('the map holds the state of the work, with indexes', () => {
  const map = mapOf(
    user('<system-reminder>Never mind this.</system-reminder>Fix the cart total. Do not touch the schema.'),
    shell('sed -n 1,40p src/tax.ts', 'code'),
    call('edit', 'Edit', { file_path: '/app/src/cart.ts' }),
    call('edit', 'apply_patch', { patch: '*** Begin Patch\n*** Add File: src/round.ts\n+x' }),
    shell('npx tsc', 'a.ts(1,1): error TS2304: Cannot find name', 2),
    shell('npx tsc', ''),
    shell('grep -r missing .', '', 1),
    shell('npm test | tail', 'AssertionError: expected 3 to be 4\nTests  1 failed | 8 passed'),
    shell('git commit -m "Round totals"', '[main 1a2b3c4] Round totals'),
    call('other', 'TodoWrite', { todos: [{ content: 'Round', status: 'completed' }, { content: 'Update docs' }] }),
    { role: 'assistant', text: 'One test still fails.' },
    user('Why?'),
  );
  expect(map.split('\n').slice(1)).toEqual([
    'For the rest run: tersel search k3x9qa "query", then tersel range k3x9qa a-b',
    ...['Last request:', '#11 Why?'],
    ...['Last from the assistant (a reply is still awaited):', '#10 One test still fails.'],
    ...['First request:', '#0 Fix the cart total. Do not touch the schema.'],
    ...['Open to-do items:', '- [pending] Update docs'],
    'Latest runs, newest first:',
    '#7 npm test | tail -> FAILED: Tests 1 failed | 8 passed; AssertionError: expected 3 to be 4',
    '#5 npx tsc -> exit 0',
    ...['Files changed:', '#3 src/round.ts', '#2 src/cart.ts'],
    ...['Branch:', '#8 main'],
    ...['Commits:', '#8 1a2b3c4 (main) Round totals'],
    ...['Files read:', '#1 src/tax.ts'],
  ]);
});

test('the runs stand in order with what was edited since, and none is called unresolved', () => {
  const map = mapOf(
    shell('npm run tests-only', 'not ok 3 parses\n# fail 1', 1),
    call('edit', 'Edit', { file_path: '/app/lib/parse.js' }),
    shell('npx tape test/parse.js | tail', '# tests 9\n# pass 9'),
    call('edit', 'Edit', { file_path: '/app/README.md' }),
  );
  expect(map.split('\n').slice(2, 5)).toEqual([
    'Latest runs, newest first:',
    '#2 npx tape test/parse.js | tail (edited since: README.md) -> passed: # pass 9',
    '#0 npm run tests-only (edited since: README.md, lib/parse.js) -> FAILED: # fail 1; not ok 3 parses',
  ]);
});

test('numbered tasks are followed one by one', () => {
  const create = (id, subject) => call('other', 'TaskCreate', { subject }, `Task #${id} created`);
  const map = mapOf(
    create(7, 'Parse'),
    create(8, 'Print'),
    call('other', 'TaskUpdate', { taskId: '7', status: 'completed' }),
  );
  expect(map).toMatch(/Open to-do items:\n- id 8 \[pending\] Print$/);
});

test('when space runs out the newest requests stay, and the map says how many went', () => {
  const map = mapOf(...Array.from({ length: 500 }, (_, at) => user(`Add feature number ${at} to the shop`)));
  expect(map).toMatch(/Other requests \(\d+ of 498\):\n#498 /);
  expect(map).not.toContain('#100 ');
});

test('room that is left goes to whole requests', () => {
  const requests = ['cart', 'tax', 'coupon'].map((name) => `${`Change the ${name} in one more way. `.repeat(25)}End.`);
  const map = mapOf(...requests.map(user));
  for (const request of requests) expect(map).toContain(request);
});

test.each([
  ['Go with B', 'Option A: keep floats.\nOption B: store cents.\n\nWhich one?', 'Option B: store cents. Which one?'],
  ['2', 'Two ways:\n1. Retry.\n2. Queue the job.\nYour call.', '2. Queue the job. Your call.'],
  [
    'Take 2',
    'Option 1: cut.\nOption 2: keep.\nIt is safer.\n1. Test.\n2. Ship.\nWhich?',
    'Option 2: keep. It is safer. Which?',
  ],
  ['yes', 'Done. The old table is unused. Shall I drop it?', 'The old table is unused. Shall I drop it?'],
])('the answer %j comes with its question', (answer, text, question) => {
  const map = mapOf(user('Start'), { role: 'assistant', text }, user(answer), { role: 'assistant', text: 'Done.' });
  expect(map).toContain(`#2 ${answer}\n#1 (the assistant had asked) ${question}\n`);
});

test('a path is whole, relative to the project, and listed once', () => {
  const path = `packages/${'deeply/nested/'.repeat(9)}file.ts`;
  const edits = [`/app/${path}`, `./${path}`, '/application/a.ts'].map((one) => call('edit', 'Edit', { path: one }));
  const map = mapOf(call('read', 'Read', { path }), ...edits);
  expect(map.split('\n').slice(2)).toEqual(['Files changed:', '#3 /application/a.ts', `#2 ${path}`]);
});

test('the working state names saved originals by id, never by a path from the output', () => {
  const digest = digestOf(numbered([shell('make', '[tersel: cut 9 lines; original: /etc/123456789.txt]')]));
  expect(renderWorkingState(PACK, digest)).toMatch(/<id>\):\n#0 123456789$/);
});

test.each([
  ['ASCII', 0x20, 0x7e],
  ['lower case', 0x61, 0x7a],
  ['upper case', 0x41, 0x5a],
  ['marks', 0x20, 0x2f],
  ['Latin to Arabic', 0xa0, 0x7ff],
  ['kana', 0x3041, 0x30f6],
  ['rare Chinese', 0x4e00, 0x9fff],
  ['Hangul', 0xac00, 0xd7a3],
  ['emoji and beyond', 0x1f300, 0x2ffff],
])('the limits hold in real tokens on random %s', (_, min, max) => {
  const unit = fc.noBias(fc.integer({ min, max })).map((code) => String.fromCodePoint(code));
  const texts = fc.sample(fc.string({ unit, minLength: 150, maxLength: 300 }), { seed: 1, numRuns: 60 });
  const records = texts.flatMap((text, at) => [
    user(`Never ${text}`),
    shell(`job${at}`, text, 2),
    call('edit', 'Edit', { path: text }),
    { role: 'assistant', text },
  ]);
  const digest = digestOf(numbered(records));
  expect(countTokens(renderMap(PACK, digest))).toBeLessThanOrEqual(1500);
  expect(countTokens(renderWorkingState(PACK, digest))).toBeLessThanOrEqual(600);
  expect(countTokens(renderMemory(PACK, digest))).toBeLessThanOrEqual(100);
});
