import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numbered } from '../model.ts';
import { parseQuery } from './match.ts';
import { searchEntries } from './search.ts';
import { promiseOf, prospectOf, vocabularyOf } from './vocabulary.ts';

const prospect = (records, typed) => prospectOf(vocabularyOf(numbered(records)), parseQuery(typed));
const tool = (output) => ({ role: 'tool', output });

const word = fc.constantFrom(
  ...'a id user getUserName get_user_name E1234 größe 连接超时 3f2a9c81 catalog log'.split(' '),
);
const gap = fc.constantFrom(' ', '  ', '\n', '.', '(', '/', '", "', ' => ', '-', '\\');
const pieces = fc.array(fc.tuple(word, gap), { minLength: 1, maxLength: 8 });
const textOf = (parts) => parts.flat().join('');
const RUNS = { seed: 26, numRuns: 300 };

test('any run of whole words that a record holds may occur, and so may any part of one word', () => {
  const property = fc.property(fc.array(pieces, { minLength: 1, maxLength: 40 }), fc.nat(), fc.nat(), (all, a, b) => {
    const records = all.map((parts) => tool(textOf(parts)));
    const parts = all[a % all.length];
    expect(prospect(records, textOf(parts.slice(b % parts.length))).phrase).toBe(2);
    const [one] = parts[b % parts.length];
    if (!one.includes('_')) expect(prospect(records, one.slice(a % one.length)).phrase).toBeGreaterThan(0);
  });
  fc.assert(property, RUNS);
});

test('a conversation with a hit is never ruled out', () => {
  const property = fc.property(fc.array(pieces, { maxLength: 4 }), pieces, (all, asked) => {
    const records = all.map((parts) => tool(textOf(parts)));
    const query = parseQuery(textOf(asked));
    const { phrase, terms } = prospect(records, textOf(asked));
    if (searchEntries(records, query, 1).length > 0) expect(phrase > 0 || terms.some(Boolean)).toBe(true);
  });
  fc.assert(property, RUNS);
});

test.each([
  ['connection refused', 2],
  ['nnection refus', 1],
  ['refused connection', 0],
  ['connection reset', 0],
  ['getUserName', 2],
  ['absent', 0],
])('"%s" has the prospect %i', (typed, phrase) => {
  const records = [tool('Connection refused by peer, after a connection'), tool('reset'), tool('def get_user_name():')];
  expect(prospect(records, typed).phrase).toBe(phrase);
});

test('words in one record promise more than the same words apart', () => {
  const promise = (records) => promiseOf(prospect(records, 'pool timeout'), [1, 1]);
  expect(promise([tool('timeout of the pool')])).toBe(2);
  expect(promise([tool('timeout'), tool('pool')])).toBe(1);
});
