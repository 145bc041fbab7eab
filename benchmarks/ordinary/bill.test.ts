import { expect, test } from 'vitest';
import { type Block, bill, type Sent } from './bill.ts';

const plain = (content: string): Block => ({ content, tokens: 1000 });
const marked = (content: string, mark: Block['mark'] = '5m'): Block => ({ ...plain(content), mark });

function sent(blocks: Block[], more: Partial<Sent> = {}): Sent {
  return { model: 'claude-opus-5-6', blocks, outputTokens: 0, seconds: 0, ...more };
}

const lastTokens = (...requests: Sent[]) => bill(requests).at(-1)?.tokens;

test('a request reads what an earlier one marked, writes up to its last mark, and pays list prices', () => {
  const [first, second] = bill([
    sent([plain('tools'), marked('prompt')]),
    sent([plain('tools'), plain('prompt'), marked('result'), plain('tail')], { outputTokens: 100 }),
  ]);
  expect(first?.dollars).toBeCloseTo((2000 * 5) / 1e6, 9);
  expect(second?.tokens).toEqual({ cacheRead: 2000, cacheWrite5m: 1000, cacheWrite1h: 0, input: 1000, output: 100 });
  expect(second?.dollars).toBeCloseTo((2000 * 0.2 + 1000 * 5 + 1000 * 4 + 100 * 20) / 1e6, 9);
});

test('a changed block voids the cache back to the mark before it', () => {
  const first = sent([marked('system'), plain('prompt'), plain('old'), marked('result')]);
  const second = sent([marked('system'), plain('prompt'), plain('new'), marked('result')]);
  expect(lastTokens(first, second)).toMatchObject({ cacheRead: 1000, cacheWrite5m: 3000 });
});

test('another model shares nothing', () => {
  const blocks = [marked('prompt')];
  expect(lastTokens(sent(blocks), sent(blocks, { model: 'claude-haiku-5-5' }))?.cacheRead).toBe(0);
});

test.each([
  ['claude-opus-5-6', '5m', { cacheWrite5m: 2000, cacheRead: 0 }],
  ['claude-opus-5-6', '1h', { cacheWrite1h: 1000, cacheRead: 1000 }],
  ['gpt-6.3-astra', '5m', { cacheWrite5m: 1000, cacheRead: 1000 }],
] as const)('after ten minutes, %s with a %s mark', (model, mark, expected) => {
  const first = sent([marked('prompt', mark)], { model });
  const second = sent([plain('prompt'), marked('more', mark)], { model, seconds: 600 });
  expect(lastTokens(first, second)).toMatchObject(expected);
});
