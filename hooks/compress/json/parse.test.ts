import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_DEPTH, readValue, startReading, stringify } from './parse.ts';
import { skipSpace } from './scan.ts';

function parseJson(text: string) {
  const cursor = startReading(text);
  const node = readValue(cursor, 0);
  skipSpace(cursor);
  return cursor.at === text.length ? node : undefined;
}

test('keeps scalars and keys as they were written', () => {
  expect(parseJson('\ufeff { "\\u0061" : [ 1.10, "x\\/" ], "a": -0 }\r\n')).toEqual({
    kind: 'object',
    entries: [
      [
        '\\u0061',
        {
          kind: 'array',
          items: [
            { kind: 'scalar', text: '1.10' },
            { kind: 'scalar', text: '"x\\/"' },
          ],
        },
      ],
      ['a', { kind: 'scalar', text: '-0' }],
    ],
  });
});

test('minifies what JSON.stringify indents', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      const node = parseJson(JSON.stringify(value, null, '\t'));
      expect(node && stringify(node)).toBe(JSON.stringify(value));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('accepts exactly what JSON.parse accepts', () => {
  const isJson = (text: string): boolean => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  const valid = '{"a":[0,-1.5e+3,true,null,{}],"b\\u00e9\\n":""}';
  const edit = fc.tuple(fc.nat(valid.length), fc.nat(3), fc.constantFrom('', ...'[]{}",:\\01.e-+ \t\n\u00a0x'));
  fc.assert(
    fc.property(edit, ([at, removed, added]) => {
      const text = valid.slice(0, at) + added + valid.slice(at + removed);
      expect(parseJson(text) !== undefined).toBe(isJson(text));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('declines nesting past the limit instead of overflowing', () => {
  const nest = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);
  expect(parseJson(nest(MAX_DEPTH))?.kind).toBe('array');
  expect(parseJson(nest(MAX_DEPTH + 1))).toBeUndefined();
  expect(parseJson(nest(1e6))).toBeUndefined();
});
