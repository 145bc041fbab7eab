import { expect, test } from 'vitest';
import { compress } from '../hooks/compress/compress.ts';
import { judge, readCases, score } from './cases.ts';

const savedAt = '/home/dev/.local/state/tersel/spill/123456789.txt';

test.each([
  ['corpus', { meanNetCut: 62, harmed: 0 }],
  ['holdout/a', { meanNetCut: 48, harmed: 1 }],
  ['holdout/b', { meanNetCut: 40, harmed: 0 }],
])('the score on %s does not fall', (set, { meanNetCut, harmed }) => {
  const rows = readCases(`benchmarks/${set}`).map((one) =>
    judge(one, compress({ ...one, kind: 'shell', toolName: 'Bash' }, { savedAt }).text ?? one.output),
  );
  const scored = score(rows);
  expect(scored).toMatchObject({ viewsAltered: 0, grew: 0 });
  expect(scored.harmed, JSON.stringify(rows.filter(({ lost }) => lost.length > 0))).toBeLessThanOrEqual(harmed);
  expect(scored.meanNetCut).toBeGreaterThanOrEqual(meanNetCut);
});

test('a lost fact is charged the original on top', () => {
  const one = { id: 'x', output: `${'word '.repeat(399)}42`, keep: ['42'] };
  expect(score([judge(one, '142')])).toMatchObject({ harmed: 1, factsLost: 1, cut: 99.8, meanNetCut: -0.2 });
});
