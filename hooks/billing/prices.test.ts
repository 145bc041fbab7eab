import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { defaultSettings, loadSettings } from '../settings/load.ts';
import { cacheSecondsOf, FLAT_PRICES, isPriced, priceRequest, pricesOf } from './prices.ts';

test.each([
  'claude-opus-4-5-20251101',
  'anthropic/claude-opus-4.5',
  'us.anthropic.claude-opus-4-5-20251101-v1:0',
  'claude-opus-4-5@20251101',
  'claude-opus-4-6[1m]',
])('%s is found under the name that a client or a cloud gives it', (model) => {
  expect(pricesOf(defaultSettings(), model)).toEqual({ ...FLAT_PRICES, input: 5 });
});

test.each(['claude-opus-5-9', 'gpt-5.5-pro', 'claude', '', undefined])('%s gets the flat prices', (model) => {
  expect([isPriced(model), pricesOf(defaultSettings(), model)]).toEqual([false, FLAT_PRICES]);
});

test("each kind of token has the model's own price", () => {
  const perMillion = (model, kind) => priceRequest({ [kind]: 1e6 }, pricesOf(defaultSettings(), model));
  expect(perMillion('claude-fable-5-1', 'cacheRead')).toBe(0.25);
  expect(perMillion('claude-fable-5-1', 'cacheWrite1h')).toBe(20);
  expect(perMillion('claude-opus-5-5', 'cacheWrite5m')).toBe(5);
  expect(perMillion('gpt-5.5', 'cacheWrite1h')).toBe(5);
  expect(perMillion('gpt-5.5', 'output')).toBe(30);
});

test('only a price that the user has set overrides the table, also if it is 0 or equals a flat one', () => {
  const box = makeSandbox();
  const withSettings = (prices) => {
    box.write('.config/tersel/config.json', JSON.stringify({ prices }));
    return pricesOf(loadSettings(box.machine), 'claude-opus-5-5');
  };
  const listed = { input: 4, cacheRead: 0.05, cacheWrite: 1.25, cacheWrite1h: 2, output: 5 };
  expect(withSettings({ input: 'auto' })).toEqual(listed);
  expect(withSettings({ cacheRead: 0.1 })).toEqual({ ...listed, cacheRead: 0.1 });
  expect(withSettings({ cacheWrite: 0 })).toEqual({ ...listed, cacheWrite: 0, cacheWrite1h: 0 });
  expect(withSettings({ cacheWrite1h: 3, output: 8 })).toEqual({ ...listed, cacheWrite1h: 3, output: 8 });
});

test.each([
  ['gpt-5.6-sol', 1800],
  ['gpt-6-luna', 1800],
  ['openai/gpt-6.2-sol', 1800],
  ['openai.gpt-6-1-terra', 1800],
  ['gpt-5.5', 300],
  ['gpt-5-2025-08-07', 300],
  ['gpt-35-turbo', 300],
  ['gpt-oss-120b', 300],
  ['claude-sonnet-5-6', 300],
  [undefined, 300],
])('the cache of %s lasts %i seconds', (model, seconds) => {
  expect(cacheSecondsOf(model)).toBe(seconds);
});
