import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fingerprint } from './fingerprint.ts';

test('one changed character changes the leading digits, which name a saved original', () => {
  const differs = (before: string, after: string, a: string, b: string) =>
    a === b || fingerprint(before + a + after).slice(0, 9) !== fingerprint(before + b + after).slice(0, 9);
  const char = fc.string({ unit: 'grapheme', maxLength: 1 });
  fc.assert(fc.property(fc.string(), fc.string(), char, char, differs), { seed: 1, numRuns: 500 });
});

test('leading zero bytes count', () => {
  expect(new Set(['', '\0', '\0\0', '\0a', 'a'].map(fingerprint)).size).toBe(5);
});

test('a long output is told apart by a character on the border of two slices', () => {
  const faces = ['😀', '😁'];
  const [a, b] = faces.map((face) => fingerprint(`${'x'.repeat(2 ** 18 - 1)}${face}tail`));
  expect(a).toMatch(/^[\da-z]{13}$/);
  expect(a).not.toBe(b);
});
