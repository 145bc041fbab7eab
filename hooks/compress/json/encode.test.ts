import { describe, expect, test } from 'vitest';
import { decodeJson } from './decode.ts';
import { encodeJson } from './encode.ts';
import { MAX_DEPTH } from './parse.ts';

const repeat = (count: number, write: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => write(index));

function expectTable(json: string, lines: string[]): void {
  const text = lines.join('\n');
  expect(encodeJson(json)).toEqual({ form: 'table', text });
  expect(decodeJson(text)).toBe(json);
}

describe('minified', () => {
  test.each([
    ['{ "id": 1234567890123456789 }', '{"id":1234567890123456789}'],
    ['[ 1.10, 1E+2, -0 ]', '[1.10,1E+2,-0]'],
    ['[1, 2, 3]', '[1,2,3]'],
    ['{ "a": 1, "a": 2 }', '{"a":1,"a":2}'],
    ['{ "2": [], "1": {}, "__proto__": "\\u00e9 x" }', '{"2":[],"1":{},"__proto__":"\\u00e9 x"}'],
    ['{\r\n  "a": 1\r\n}\r\n\r\n[ 2 ]\r\n', '{"a":1}\n[2]'],
  ])('%j', (json, text) => {
    expect(encodeJson(json)).toEqual({ form: 'minified', text });
    expect(decodeJson(text)).toBe(text);
  });

  test.each(['', '42', '"a"', '[INFO] up', '{"a":1} ok', '{"a":1}\nok', '{"a":1}{"a":2}', '{"a":', "{'a':1}", '[1,]'])(
    'declines %j',
    (text) => expect(encodeJson(text)).toBeUndefined(),
  );
});

describe('table', () => {
  test('flattens keys and states constants once, anywhere in a document', () => {
    const row = (id: string, name: string, rate: string): string =>
      `{"id":${id},"name":"${name}","currency":"EUR","tax":{"rate":${rate}}}`;
    const rows = [row('1234567890123456789', 'Oak lamp', '1.10'), row('2', 'mug', '0.190'), row('3', 'rug', '1e-7')];
    expectTable(`{"data":{"items":[${rows}]},"next":null}`, [
      '{"data":{"items":[3 rows: id name (all currency=EUR) tax.rate',
      '1234567890123456789 "Oak lamp" 1.10',
      '2 mug 0.190',
      '3 rug 1e-7',
      ']},"next":null}',
    ]);
  });

  test('tells apart absent, null, empty, and strings that look like other things', () => {
    const values = ['null', '"null"', '""', '"-"', '1', '"1"', '[1,2,3]', '{}', '"a=b"', '"https://x.test/?a=b"'];
    const rows = values.map((value, index) => `{"id":${index},"a.b":${value}}`);
    expectTable([...rows, '{"id":10,"note":"rare"}'].join('\n'), [
      '11 JSON lines (- = absent): id "a.b"',
      ...['0 null', '1 "null"', '2 ""', '3 "-"', '4 1', '5 "1"', '6 [1,2,3]', '7 {}', '8 "a=b"'],
      '9 https://x.test/?a=b',
      '10 note=rare -',
    ]);
  });

  test('names the exceptions to a default', () => {
    const lines = repeat(10, (index) => `{"seq":${index},"level":"${index === 9 ? 'error' : 'info'}"}`);
    expectTable(lines.join('\n'), ['10 JSON lines: seq (default level=info)', ...repeat(9, String), '9 level=error']);
  });

  test('labels the rows of a map', () => {
    const entries = ['@x/a', 'b c', '__proto__'].map((key, at) => `"${key}":{"version":"1.0.${at}","license":"MIT"}`);
    expectTable(`{${entries}}`, [
      '{3 keyed rows: version (all license=MIT)',
      '@x/a: 1.0.0',
      '"b c": 1.0.1',
      '__proto__: 1.0.2',
      '}',
    ]);
  });
});

describe('abbreviated', () => {
  const json = `[${repeat(20, (index) => `[{"a":${index},"last_modified_by_user":true}]`)}]`;

  test('is opt-in', () => expect(encodeJson(json)).toEqual({ form: 'minified', text: json }));

  test('never takes the name of a real key', () => {
    const text = `keys: b=last_modified_by_user\n[${repeat(20, (index) => `[{"a":${index},"b":true}]`)}]`;
    expect(encodeJson(json, { abbreviateKeys: true })).toEqual({ form: 'abbreviated', text });
    expect(decodeJson(text)).toBe(json);
  });
});

describe('size', () => {
  const nestTables = (depth: number): string =>
    depth < 2 ? '1' : `[{"a":1,"b":2,"c":3,"d":${nestTables(depth - 2)}},{"a":4,"b":5,"c":6,"d":7}]`;

  test.each([
    ['10 MB of rows', () => `[${repeat(50_000, (index) => `{"id":${index},"text":"${'word '.repeat(36)}${index}"}`)}]`],
    ['10 MB of escapes', () => `["${'\\n'.repeat(5e6)}"]`],
    ['a new key in every row', () => `[${repeat(30_000, (index) => `{"id":${index},"k${index}":1}`)}]`],
    ['very wide rows', () => `[${repeat(2, (row) => `{${repeat(50_000, (key) => `"k${key}":${row * (key % 2)}`)}}`)}]`],
    ['tables nested to the limit', () => nestTables(MAX_DEPTH)],
  ])('%s round-trips', (_, write) => {
    const json = write();
    expect(decodeJson(encodeJson(json)?.text ?? '') === json).toBe(true);
  });
});
