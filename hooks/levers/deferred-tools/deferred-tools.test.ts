import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { countTokens } from '../../billing/request.ts';
import { USUAL_CAPABILITIES } from '../../conversation/capabilities.ts';
import { updateState } from '../../conversation/state.ts';
import { handle } from '../../events/handle.ts';
import { readLedger } from '../../ledger/ledger.ts';

function start(env = {}) {
  const { machine } = makeSandbox();
  const capabilities = { ...USUAL_CAPABILITIES, deferrableTools: { Plan: 1000, Wait: 500 } };
  return { machine: { ...machine, env: { ...machine.env, ...env } }, client: 'any', id: 'one', capabilities };
}

async function choose(conversation, called) {
  const [{ tools }] = await handle(conversation, { type: 'choose-tools', findRecentlyCalled: async () => called });
  return tools;
}

const request = (fields) => ({ tokens: countTokens({ cacheRead: 9000 }), model: 'm', ...fields });
const COLD = request({ tokens: countTokens({ cacheWrite: 9000 }) });

function report(conversation, { requests = [request()], announced = [], withdrawn = [] } = {}) {
  const deferred = { tools: ['Plan', 'Wait'], announced, withdrawn };
  return handle(conversation, { type: 'idle', context: {}, requests, deferred });
}

function ledgerOf({ machine }) {
  const rows = [];
  readLedger(machine, ({ event, requests, tokensBefore, tokensAfter }) => {
    rows.push([event, requests, tokensBefore, tokensAfter]);
  });
  return rows;
}

test('the choice leaves out what was called, and holds for that conversation alone', async () => {
  const conversation = start();
  expect(await choose(conversation, ['Wait'])).toEqual(['Plan']);
  updateState(conversation, { mode: 'off' });
  expect(await choose(conversation, ['Plan'])).toEqual(['Plan']);
  expect(await choose({ ...conversation, id: 'two' }, [])).toEqual(['Plan', 'Wait']);
});

test('nothing is deferred with the setting off, with tersel off, or while the recent calls are unknown', async () => {
  expect(await choose(start({ TERSEL_DEFER_TOOLS: 'false' }), [])).toEqual([]);
  expect(await choose(start({ TERSEL_DEFAULT_MODE: 'off' }), [])).toEqual([]);
  expect(await choose(start(), undefined)).toEqual([]);
});

test('a tool is credited from its announcement to that agent until it is loaded or withdrawn', async () => {
  const conversation = start();
  await report(conversation);
  await report(conversation, { announced: ['Plan', 'Wait'], requests: [COLD, request()] });
  await report({ ...conversation, agent: 'a' });
  await report(conversation, { requests: [request({ loads: ['Other'] }), request({ loads: ['Plan'] }), request()] });
  await report(conversation, { withdrawn: ['Wait'] });
  expect(ledgerOf(conversation)).toEqual([
    ['deferred', 1, 1500, 8],
    ['deferred', 1, 1500, 8],
    ['tool-load', undefined, 0, 9000],
    ['deferred', 2, 2000, 16],
    ['deferred', 1, 0, 8],
  ]);
});

test.each([
  ['hit', { cacheRead: 9000, cacheWrite: 1100 }, 9000],
  ['hit beside a large result', { cacheRead: 9000, cacheWrite: 6100 }, 14_000],
  ['missed in part', { cacheRead: 4000, cacheWrite: 6100 }, 4000],
  ['missed', { cacheWrite: 10_100 }, 0],
  ['is not used', { input: 10_100 }, 9000],
])('where the cache %s, a load is charged for writing only what it caused', async (_, counts, kept) => {
  const conversation = start();
  const load = request({ tokens: countTokens(counts), loads: ['Plan'] });
  await report(conversation, { announced: ['Plan'], requests: [request(), load] });
  const loads = [];
  readLedger(conversation.machine, (entry) => entry.event === 'tool-load' && loads.push(entry));
  expect(loads).toMatchObject([{ tokensKept: kept }]);
});
