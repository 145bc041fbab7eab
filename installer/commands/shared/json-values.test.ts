import { expect, test } from 'vitest';
import { readValues } from '../reduce-json.ts';

const read = (text) => readValues(text).map(([line, value]) => `${line} ${value.a ?? value.message}`);

test.each([
  ['{"a":1}\r{"a":2}\r', ['1 1', '2 2']],
  ['// calls\n{"a":1}\n\n{"a":2,}\n', ['2 1', '4 2']],
  ['[\n  {"a":1}, // first\n  {"a":2},\n]', ['1 1', '1 2']],
  ['{"a":NaN}\n{"a":2}', [expect.stringMatching(/^1 .*column 6: expected a value/), '2 2']],
  ['{\n  "a": 1\n  "b": 2\n}', [expect.stringMatching(/^3 .*column 3: expected ","/)]],
])('%j', (text, expected) => {
  expect(read(text)).toEqual(expected);
});
