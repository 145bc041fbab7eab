import { expect, test } from 'vitest';
import { findAlike, jobOf } from '../digest/alike.ts';
import { numbered } from '../model.ts';
import { parseQuery } from './match.ts';
import { searchEntries } from './search.ts';

const RECORDS = [
  { role: 'user', text: 'the user name and the user id, user user' },
  { role: 'tool', tool: 'Read', output: `${'filler '.repeat(500)}function getUserName() {}` },
  { role: 'tool', tool: 'Edit', input: { path: 'src/cart/total.ts', new: 'say("a\\b")\nnext' } },
  { role: 'assistant', text: '数据库连接超时了' },
  { role: 'tool', tool: 'sh', output: 'port 80801 in the catalog' },
  { role: 'tool', tool: 'sh', output: `${'filler '.repeat(50)}port 8080 => {}`, used: ['unsaid'] },
];
const found = (query) => searchEntries(RECORDS, parseQuery(query), 5).map(({ index }) => index);

test.each([
  ['getUserName', [1, 0]],
  ['get_user_name', [1, 0]],
  ['cart/total.ts', [2]],
  ['say("a\\b")', [2]],
  ['连接超时', [3]],
  ['超时 数据库', [3]],
  ['8080', [5, 4]],
  ['=> {}', [5]],
  ['"user id"', [0]],
  ['where is the CATALOG', [4]],
  ['unsaid', []],
])('%s', (query, indexes) => {
  expect(found(query).slice(0, indexes.length || 1)).toEqual(indexes);
});

test('field names and fields that nobody saw do not crowd out a real match', () => {
  const noise = Array(100).fill({ role: 'tool', output: 'x', used: ['output'] });
  const records = [{ role: 'user', text: `${'filler '.repeat(99)}\noutput` }, ...noise];
  expect(searchEntries(records, parseQuery('output'), 1)).toMatchObject([{ index: 0 }]);
});

test('the snippet shows the match, however deep it lies', () => {
  expect(searchEntries(RECORDS, parseQuery('getUserName'), 1)[0].snippet).toMatch(/^….*function getUserName/);
});

test('a shared template does not make two jobs alike, and other wording does not part them', () => {
  const template =
    'You are a careful engineer. Read the contributing guide, run every linter and write thorough tests.\n';
  const job = (id, text) => jobOf(id, numbered([{ role: 'user', text }]));
  const pairs = findAlike([
    job('a', `${template}Fix the rounding of cart totals`),
    job('b', `${template}Add dark mode to settings page`),
    job('c', `${template}Please fix cart totals rounding bug`),
    job('d', 'continue'),
    job('e', 'continue'),
  ]);
  expect(pairs.map(({ a, b }) => a + b)).toEqual(['ac']);
});
