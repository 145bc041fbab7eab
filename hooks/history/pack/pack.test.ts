import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRange } from './range.ts';
import { openPack } from './read-pack.ts';
import { assemblePack, trimEntry, writeBlocks } from './write-pack.ts';

const deflate = (text) => Buffer.from(text);
const inflate = (bytes) => bytes;
const build = (records, blockChars = 200) => {
  const { frames } = writeBlocks(records, deflate, blockChars);
  return Buffer.concat(assemblePack({ id: 'p', records: records.length }, frames, deflate('[]')));
};
const entries = (pack, ...range) => [...pack.records(...range)].map(([, entry]) => entry);
const TALK = Array.from({ length: 40 }, (_, at) => ({ role: 'user', text: `message ${at} `.repeat(5) }));

test('any records come back, with fields of their own and repeated outputs', () => {
  const output = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('x'.repeat(300), '\ud800\n'.repeat(200)));
  const record = fc.record({ role: fc.string(), output, extra: fc.jsonValue() });
  fc.assert(
    fc.property(fc.array(record), (records) => {
      expect(JSON.stringify(entries(openPack('p', build(records), inflate)))).toBe(JSON.stringify(records));
    }),
    { seed: 1 },
  );
});

test('a repeated output is stored once, even across blocks', () => {
  const call = { role: 'tool', output: `needle${'.'.repeat(400)}` };
  expect(
    build([call, ...TALK, call])
      .toString()
      .split('needle'),
  ).toHaveLength(2);
});

test('a range inflates only its own block', () => {
  const inflated = [];
  const pack = openPack('p', build(TALK), (bytes) => inflated.push(bytes) && inflate(bytes));
  expect(entries(pack, 20, 20)).toEqual([TALK[20]]);
  expect(inflated).toHaveLength(1);
});

test('a changed byte anywhere is reported, costs one block at most, and never gives a wrong record', () => {
  const whole = build(TALK);
  for (let at = 0; at < whole.length; at += 7) {
    const bytes = Buffer.from(whole);
    bytes[at] ^= 0x41;
    const pack = openPack('p', bytes, inflate);
    const records = [...pack.records()];
    expect(pack.damage).toHaveLength(1);
    expect(records.length).toBeGreaterThanOrEqual(TALK.length - 3);
    expect(records).toEqual(records.map(([index]) => [index, TALK[index]]));
  }
});

test('a pack that was cut short names the missing records', () => {
  expect(openPack('p', build(TALK).subarray(0, -5), inflate).damage).toEqual(['records 39-39']);
});

test('a copy of a damaged output says so', () => {
  const call = { role: 'tool', output: `needle${'.'.repeat(400)}` };
  const bytes = build([call, call]);
  bytes[bytes.indexOf('needle')] = 0;
  expect(entries(openPack('p', bytes, inflate))[0].output).toContain('damaged record 0');
});

test('other files and newer packs are refused by name', () => {
  expect(() => openPack('a.txt', Buffer.from('hello'), inflate)).toThrow('a.txt is not a pack');
  expect(() => openPack('b', Buffer.from('tersel pack 2\n'), inflate)).toThrow('b was written by a newer tersel');
});

test('ranges', () => {
  expect(['3', '3-5', '#3-#5', '3-', '3-99'].map((text) => parseRange(text, 10).join())).toEqual([
    '3,3',
    '3,5',
    '3,5',
    '3,9',
    '3,9',
  ]);
  for (const text of ['5-3', 'x', '', '10']) expect(() => parseRange(text, 10)).toThrow(RangeError);
});

test('a trim says what went and keeps an error from the middle', () => {
  const half = 'fine\n'.repeat(2000);
  const { output } = trimEntry({ role: 'tool', output: `${half}FATAL: disk full\n${half}end` });
  expect(output).toMatch(/\[tersel: trimmed \d+ characters.*\nFATAL: disk full\n[\s\S]*end$/);
  expect(output.length).toBeLessThan(3200);
});
