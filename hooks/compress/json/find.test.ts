import { expect, test } from 'vitest';
import { findJsonSpans } from './find.ts';

const find = (lines: string[]): string => `${findJsonSpans(lines).map(({ start, end }) => `${start}-${end}`)}`;

test.each([
  ['a body after headers', ['< HTTP/1.1 200 OK', '{ [19 bytes data]', '{"a":1}\r', '* closed'], '2-3'],
  ['a document in a log', ['[INFO] got', '  {', '    "a": [1,', '', '2]', '  }', '[1] done'], '1-6'],
  ['documents in a row', ['{', '"a": 1', '}', '{', '"a": 2', '}', '[3]', ''], '0-7'],
  ['JSON Lines around other text', ['{"a":1}', '{"a":2}', 'panic', '{"a":3}'], '0-2,3-4'],
  ['a line after a cut one', ['{"a":"cut', '{"a":1', '{"a":2}'], '2-3'],
  ['nothing in a cut document', ['[', '{"a":1},', '{"a":2},'], ''],
  ['nothing that shares a line', ['x {"a":1}', '{', '"a":1', '} y'], ''],
  ['nothing in no lines', [], ''],
])('finds %s', (_, lines, spans) => expect(find(lines)).toBe(spans));

test('does not read a long unclosed document again from each of its lines', () => {
  const lines = [...Array(100).fill('['), ...Array(300_000).fill('[1],'), 'cut', '{}'];
  expect(find(lines)).toBe('300101-300102');
});
