import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { abbreviate } from './abbreviate.ts';
import { decodeJson } from './decode.ts';
import { encodeJson } from './encode.ts';
import { type JsonNode, readDocuments, stringify } from './parse.ts';
import { writeTables } from './write-table.ts';

const IMITATIONS = [
  ...[
    '',
    ' ',
    '-',
    '1',
    '1.10',
    '1e5',
    'null',
    'true',
    'a',
    'b',
    'a.b',
    'a=1',
    'a.b=',
    '=',
    '.',
    'a:',
    'a b',
    ']',
    '}',
  ],
  ...['(all', '(all a=1)', '(default', 'x)', '(- = absent)', '[2 rows: a', '{2 keyed rows', '2 JSON lines', 'keys:'],
  ...['__proto__', '\\n', '\\"', '\\\\', '\\u0061', '\\ud800', '\u2028', '\u00a0', '\ufeff', '错误', '😀', ',', '?a=b'],
];
const LITERALS = ['0', '-0', '1', '1.10', '1E+2', '1e-7', '1234567890123456789', 'true', 'false', 'null', '[]', '{}'];

const imitation = fc.constantFrom(...IMITATIONS);
const content = fc.oneof(
  imitation,
  fc.tuple(imitation, imitation).map((parts) => parts.join('')),
  fc.string({ maxLength: 4 }).map((text) => JSON.stringify(text).slice(1, -1)),
);
const key = fc.oneof(fc.constantFrom('a', 'b', 'c', 'last_modified_by_user', 'pull_request_url'), content);
const scalar = fc.oneof(
  fc.constantFrom(...LITERALS),
  content.map((text) => `"${text}"`),
);
const writeObject = (entries: [string, string][]): string => `{${entries.map(([name, text]) => `"${name}":${text}`)}}`;

/** Rows made from one pattern by small edits, since random objects are almost never alike. */
function alikeRows(value: fc.Arbitrary<string>): fc.Arbitrary<string[]> {
  const entry = fc.tuple(key, value);
  const pattern = fc.uniqueArray(entry, { minLength: 1, maxLength: 6, selector: ([name]) => name });
  const edit = fc.tuple(fc.constantFrom('set', 'set', 'set', 'drop', 'add', 'move'), fc.nat(6), entry);
  const edits = fc.array(fc.array(edit, { maxLength: 2 }), { minLength: 2, maxLength: 12, size: 'max' });
  return fc.tuple(pattern, edits, key, fc.nat(6)).map(([base, rows, group, from]) =>
    rows.map((row) => {
      const entries = [...base];
      for (const [action, place, added] of row) {
        const at = place % (entries.length + 1);
        const [old] = action === 'add' ? [] : entries.splice(at, 1);
        if (action === 'add') entries.splice(at, 0, added);
        else if (old && action === 'set') entries.splice(at, 0, [old[0], added[1]]);
        else if (old && action === 'move') entries.push(old);
      }
      if (from < base.length) entries.splice(from, 0, [group, writeObject(entries.splice(from, 2))]);
      return writeObject(entries);
    }),
  );
}

function containers(value: fc.Arbitrary<string>): fc.Arbitrary<string> {
  return fc.oneof(
    alikeRows(value).map((rows) => `[${rows}]`),
    fc
      .tuple(alikeRows(value), fc.array(key, { minLength: 12, maxLength: 12 }))
      .map(([rows, labels]) => writeObject(rows.map((row, at) => [labels[at] ?? '', row]))),
    fc.array(value, { maxLength: 3 }).map((items) => `[${items}]`),
    fc.array(fc.tuple(key, value), { maxLength: 3 }).map(writeObject),
  );
}

const value = fc.oneof({ arbitrary: scalar, weight: 6 }, { arbitrary: containers(scalar), weight: 1 });
const json = fc
  .oneof(alikeRows(value), fc.array(containers(value), { minLength: 1, maxLength: 2 }))
  .map((lines) => lines.join('\n'));
const parse = (text: string): JsonNode[] => readDocuments({ text, at: 0 }) ?? expect.fail(`not JSON: ${text}`);
const RUNS = { seed: 1, numRuns: 500 };

describe('round trip', () => {
  test('of tables, whether or not they are the smallest form', () => {
    const written = fc.sample(json, RUNS).map((text) => [text, writeTables(parse(text))] as const);
    for (const [text, table] of written) expect(decodeJson(table)).toBe(text);
    for (const syntax of [/\[\d+ rows[^\n"]*\n/, /^\{\d+ keyed/, /^\d+ JSON/, /\(default \w+=/, / \w+\.\w+\n/]) {
      expect(written.filter(([, table]) => syntax.test(table)).length, String(syntax)).toBeGreaterThan(2);
    }
  });

  test('of abbreviated keys', () => {
    let abbreviated = 0;
    fc.assert(
      fc.property(json, fc.boolean(), (text, tables) => {
        const short = abbreviate(parse(text), tables ? writeTables : (nodes) => nodes.map(stringify).join('\n'));
        if (short) abbreviated++;
        expect(decodeJson(short ?? text)).toBe(text);
      }),
      RUNS,
    );
    expect(abbreviated).toBeGreaterThan(50);
  });

  test('of whichever form is chosen', () => {
    fc.assert(
      fc.property(json, fc.boolean(), (text, abbreviateKeys) => {
        expect(decodeJson(encodeJson(text, { abbreviateKeys })?.text ?? '')).toBe(text);
      }),
      RUNS,
    );
  });

  test('through a file with a BOM, CRLF and a final newline', () => {
    expect(decodeJson('\ufeff2 JSON lines: a\r\n1\r\nx\r\n')).toBe('{"a":1}\n{"a":"x"}');
  });
});

describe('damage', () => {
  test.each([
    ['', 'line 1: expected an object or an array, but the text ends'],
    ['{"a":\n[1,}', 'line 2: expected a value'],
    ['[2 rows: a b\n1 2\n3\n]', 'line 3: expected 2 cells in a row that has 1'],
    ['[2 rows: a b\n1 2\n]', 'line 3: expected row 2 of 2'],
    ['[2 rows: a\n1\n2\n3\n]', 'line 4: expected "]" after 2 rows'],
    ['[2 rows: a\n1\n"x\n]', 'line 3: expected a closing quote'],
    ['[2 rows: a (all b=1\n1\n2\n]', 'line 1: expected ")"'],
    ['3 JSON lines: a\n1\n2', 'line 3: expected row 3 of 3, but the text ends'],
    ['2 JSON lines: a\n1\n2\n3', 'line 4: expected the end after 2 rows'],
    ['1 JSON lines: (default a=1) b\n2 a=3', 'line 2: a named cell is out of place'],
    ['1 JSON lines: a.b.c.d.e.f\n1', 'line 2: a path has more than 5 keys'],
    ['keys: a\n{}', 'line 1: expected alias=key'],
    ['keys: a=x a=y\n{}', 'line 1: the alias a is given twice'],
    ['[1 rows: a\n'.repeat(200), 'line 101: nested more than 200 levels deep'],
  ])('case %#', (text, message) => expect(() => decodeJson(text)).toThrow(message));

  test('gives valid JSON or an error with a line, wherever it strikes', () => {
    fc.assert(
      fc.property(json, fc.nat(), fc.nat(5), imitation, (text, place, removed, added) => {
        const table = writeTables(parse(text));
        const at = place % table.length;
        let decoded: string;
        try {
          decoded = decodeJson(table.slice(0, at) + added + table.slice(at + removed));
        } catch (error) {
          expect((error as Error).message).toMatch(/^line \d+: (?!undefined)/);
          return;
        }
        for (const line of decoded.split('\n')) expect(JSON.parse(line)).toBeTypeOf('object');
      }),
      RUNS,
    );
  });
});
