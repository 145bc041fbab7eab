import { expect, test } from 'vitest';
import { groupAlike } from './alike.ts';

test('a chain of resemblances does not make a group', () => {
  const pairs = ['ab', 'bc', 'cd', 'de', 'ce'].map(([a, b], at) => ({ a, b, similarity: (9 - at) / 10 }));
  expect(groupAlike(pairs)).toEqual([
    { ids: ['a', 'b'], similarity: 0.9 },
    { ids: ['c', 'd', 'e'], similarity: 0.5 },
  ]);
});
