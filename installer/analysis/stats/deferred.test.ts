import { expect, test } from 'vitest';
import { recordInLedger } from '../../../hooks/ledger/ledger.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';

test('deferred definitions are priced as cached, except where the prefix was written, and loads are deducted', () => {
  const box = makeSandbox();
  const common = { charsBefore: 0, charsAfter: 0, model: 'claude-opus-5-5', cacheLifetime: '1h' };
  const records = [
    { event: 'deferred', requests: 1, tokensBefore: 3016, tokensAfter: 16, wasCold: true },
    { event: 'deferred', requests: 10, tokensBefore: 30_160, tokensAfter: 160 },
    { event: 'tool-load', tokensBefore: 0, tokensAfter: 20_500, tokensKept: 20_000 },
  ];
  for (const record of records)
    recordInLedger({ machine: box.machine, client: 'any', id: 'one' }, { ...common, ...record });
  const { deferred, netTokensSaved, estimate } = JSON.parse(box.tersel(['stats', '--json']).stdout);
  const dollars = (3000 * 8 + 30_000 * 0.2 - (20_000 * 0.2 + 500 * 8 + 100 * 20)) / 1e6;
  expect(deferred).toMatchObject({ requests: 11, tokensNotSent: 33_000, loads: 1, loadTokens: 20_500, dollars });
  expect([netTokensSaved, estimate.dollars]).toEqual([12_500, dollars]);
});

test('an event that no lever owns is credited to none', () => {
  const box = makeSandbox();
  const record = { event: 'later', charsBefore: 0, charsAfter: 0, tokensBefore: 0, tokensAfter: 500 };
  recordInLedger({ machine: box.machine, client: 'claude', id: 's' }, record);
  expect(JSON.parse(box.tersel(['stats', '--json']).stdout)).toMatchObject({ netTokensSaved: 0, damagedLines: 0 });
});
