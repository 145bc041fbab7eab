import { expect, test } from 'vitest';
import { makeReporter } from './requests.ts';

const inSeconds = (seconds) => Date.now() + seconds * 1000;
const logOf = (requests, rest = {}) => ({
  requests: requests.map(([seconds, tokens]) => ({ time: inSeconds(seconds), tokens, model: 'm' })),
  replacedAt: 0,
  cachedAt: inSeconds(-10),
  ...rest,
});

test('each answered request is reported once, and none that an earlier process made', () => {
  const report = makeReporter();
  const log = logOf([
    [-60, 900],
    [60, 1000],
    [61, 2000],
    [62, 0],
  ]);
  expect(report(log, 'mid-turn')).toMatchObject({ requests: [1000, 2000], tokens: 2000, model: 'm', isCold: false });
  expect([report(log, 'after-turn'), report(log, 'before-prompt')]).toEqual([undefined, undefined]);
});

test('a prompt is a chance to carry on resume, and once the cache has outlived its lifetime', () => {
  const report = makeReporter();
  const after = (seconds, cacheSeconds) =>
    report(logOf([[-9000, 900]], { cachedAt: inSeconds(-seconds), cacheSeconds }), 'before-prompt');
  expect([after(10), after(200), after(400), after(400, 3600), after(4000, 3600)]).toMatchObject([
    { requests: [], tokens: 900, isCold: false },
    undefined,
    { isCold: true, cacheLifetime: '5m' },
    undefined,
    { isCold: true, cacheLifetime: '1h' },
  ]);
});

test('a request from before a carry or a summary does not give the size of the context', () => {
  const replaced = { replacedAt: inSeconds(90) };
  expect(makeReporter()(logOf([[60, 900]], replaced), 'after-turn')).toMatchObject({ requests: [900], tokens: 0 });
  expect(makeReporter()(logOf([[-60, 900]], replaced), 'before-prompt')).toMatchObject({ requests: [], tokens: 0 });
  expect(makeReporter()(logOf([]), 'before-prompt')).toBeUndefined();
});
