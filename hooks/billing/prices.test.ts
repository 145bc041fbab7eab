import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { defaultSettings, loadSettings } from '../settings/load.ts';
import { cacheSecondsOf, FLAT_PRICES, isPriced, priceRequest, pricesOf } from './prices.ts';

test.each([
  'claude-opus-4-5-20251101',
  'anthropic/claude-opus-4.5',
  'global.anthropic.claude-opus-4-5-20251101-v1:0',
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

test.each([
  ['claude-opus-5-6', { speed: 'fast' }, [8, 0.4, 40]],
  ['claude-opus-4-6', { speed: 'fast' }, [30, 3, 150]],
  ['claude-sonnet-5-6', { speed: 'fast' }, [2, 0.1, 10]],
  ['claude-opus-5-6', { speed: 'fast', isRegional: true }, [8.8, 0.44, 44]],
  ['claude-opus-5-6', { context: 900_000 }, [4, 0.2, 20]],
  ['claude-haiku-5-5', { context: 100_000 }, [0.1, 0.01, 0.5]],
  ['claude-haiku-5-5', { context: 100_001 }, [0.5, 0.05, 2.5]],
  ['gpt-6-sol', { speed: 'fast' }, [4, 0.4, 20]],
  ['gpt-6-sol', { speed: 'flex' }, [1, 0.1, 5]],
  ['gpt-6-sol', { context: 272_001 }, [4, 0.4, 15]],
  ['gpt-5.5', { speed: 'fast' }, [12.5, 1.25, 75]],
  ['gpt-5.2-codex', { context: 300_000 }, [1.75, 0.175, 14]],
  ['gpt-5.1-codex-max', {}, [1.25, 0.125, 10]],
  ['gemini-3.8-flash', {}, [1.5, 0.15, 7.5]],
  ['gemini-3.1-flash-lite-preview', {}, [0.25, 0.025, 1.5]],
  ['gemini-3.1-pro-preview-customtools', { context: 200_001 }, [4, 0.4, 18]],
  ['eu.anthropic.claude-sonnet-4-5-20250929-v1:0', {}, [3.3, 0.33, 16.5]],
  ['us.anthropic.claude-opus-4-6-v1', { isRegional: true }, [5.5, 0.55, 27.5]],
  ['us.anthropic.claude-opus-4-1-20250805-v1:0', {}, [15, 1.5, 75]],
  ['openai.gpt-6-sol', {}, [2.2, 0.22, 11]],
  ['amazon-bedrock/global.openai.gpt-6-sol', {}, [2, 0.2, 10]],
])('%s with %j costs %j for input, a cache read and output', (model, tier, expected) => {
  const prices = pricesOf(defaultSettings(), model, tier);
  const perMillion = ['input', 'cacheRead', 'output'].map((kind) => priceRequest({ [kind]: 1e6 }, prices));
  expect(perMillion).toEqual(expected.map((price) => expect.closeTo(price, 6)));
});

test('a surcharge applies on top of a price that the user has set', () => {
  const settings = { ...defaultSettings(), 'prices.input': 3 };
  expect(pricesOf(settings, 'claude-opus-5-6', { speed: 'fast' }).input).toBe(6);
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
