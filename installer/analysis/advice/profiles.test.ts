import { expect, test } from 'vitest';
import { recommend } from './profiles.ts';

/** Each conversation is its requests, and its cost with the balanced and with the aggressive profile. */
function choose(...conversations) {
  const pairsAt = (column) =>
    conversations.map((row, at) => ({
      name: `talk-${at}`,
      requests: row[0],
      recorded: { dollars: row[1] },
      simulated: { dollars: row[column] },
    }));
  return recommend([
    { name: 'balanced', pairs: pairsAt(1) },
    { name: 'aggressive', pairs: pairsAt(2) },
  ]);
}

test('one tiny conversation neither blocks a profile nor earns it a recommendation', () => {
  expect(choose([200, 20, 18], [2, 0.02, 0.04])).toEqual({
    recommended: 'aggressive',
    reason: expect.stringContaining('saves 9.9% more'),
  });
  expect(choose([2, 0.04, 0.02])).toEqual({ recommended: 'balanced', reason: expect.stringContaining('there are 2') });
  expect(choose([200, 20, 20], [2, 0.04, 0.02]).recommended).toBe('balanced');
});

test('a large loss in a sizeable conversation blocks a profile, and is named', () => {
  expect(choose([200, 20, 16], [80, 5, 6])).toEqual({
    recommended: 'balanced',
    reason: expect.stringContaining('makes talk-1 over 10.0% more expensive'),
  });
});
