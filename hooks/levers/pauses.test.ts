import { expect, onTestFinished, test, vi } from 'vitest';
import { dialect } from '../../clients/claude/dialect.ts';
import { loggedRequests, noisyLog } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { priceRequest, pricesOf } from '../billing/prices.ts';
import { requestOfSize } from '../billing/request.ts';
import { estimateTokens } from '../compress/tokens.ts';
import { effectText, findEffect } from '../conversation/effects.ts';
import { handle } from '../events/handle.ts';
import { CARRY_TEXT } from '../history/model.ts';
import { contextKey, recordInLedger } from '../ledger/ledger.ts';
import { DAY_MS } from '../platform/time.ts';
import { defaultSettings } from '../settings/load.ts';
import { pausesPath, readPauses, reviewSoon } from './pauses.ts';
import { dollarsSavedIn } from './totals.ts';

const MODEL = 'claude-opus-4-6';
const PREFIX = 15_000;
const many = (count, item) => Array.from({ length: count }, (_, at) => item(at));
const view = (name) => ({
  tool: 'Read',
  kind: 'read',
  input: { file_path: `/app/${name}.ts` },
  output: many(300, (line) => `${line + 1}\tconst total${line} = weigh('${name}', ${line});`).join('\n'),
});
const FILES = many(20, (at) => view(`part${at}`));
const SETTINGS = { carryTokens: 60_000, memory: false, rules: { code: false } };

/** A small client that keeps its own bill. Without a sandbox it has no tersel. */
function openClient(box, { id = 's', client = 'claude' } = {}) {
  const records = [];
  const counts = [];
  const held = { dollars: 0, carries: 0 };
  let context = PREFIX;
  let cached = 0;
  const openTranscript = async () => ({ client, id, time: 0, skipped: [], records, ...loggedRequests(counts) });
  const conversation = { machine: box?.machine, client, id, capabilities: dialect.capabilities, openTranscript };
  const send = async (event) => (box ? handle(conversation, event) : []);
  const use = () => ({ tokens: cached, window: 1_000_000, model: MODEL });
  const request = (entry) => {
    const tokens = { cacheRead: cached, cacheWrite5m: context - cached, output: 60 };
    held.dollars += priceRequest(tokens, pricesOf(defaultSettings(), MODEL));
    records.push({ ...entry, req: counts.push([context, tokens.output, cached]) - 1 });
    cached = context;
    context += tokens.output + estimateTokens(entry.output ?? '');
    return cached;
  };
  const carry = async (automatic) => {
    const text = effectText(await send({ type: 'carry', automatic, context: use() }), 'replace-history');
    if (!text) return;
    records.push({ role: 'compact', carried: true }, { role: 'user', text: text.split('\n')[0], [CARRY_TEXT]: text });
    context = PREFIX + estimateTokens(text);
    cached = 0.6 * PREFIX;
    held.carries++;
    await send({ type: 'history-replaced', by: 'carry' });
  };
  const turn = async (calls) => {
    records.push({ role: 'user', text: 'Go on.' });
    await send({ type: 'prompt', text: 'Go on.' });
    const moves = [...calls.map((call) => ({ role: 'tool', ...call })), { role: 'assistant', text: 'Done.' }];
    const requests = moves.map(request);
    const advice = await send({ type: 'idle', context: use(), requests: requests.map(requestOfSize) });
    if (findEffect(advice, 'request-carry')) await carry(true);
  };
  return { held, conversation, send, turn, carry };
}

function openHome(settings = SETTINGS) {
  const box = makeSandbox();
  box.write('.config/tersel/config.json', JSON.stringify(settings));
  return box;
}

const statsOf = (box) => JSON.parse(box.tersel(['stats', '--json']).stdout);
const pausedIn = (box) => readPauses(box.machine, defaultSettings()).map(({ client, lever }) => `${client} ${lever}`);

/** In each turn it reads every file that it no longer has. */
async function readAllAgain({ held, turn }, turns) {
  let readAt = -1;
  for (let at = 0; at < turns; at++) {
    const isFolded = readAt !== held.carries;
    readAt = held.carries;
    await turn(isFolded ? FILES : []);
  }
}

test('an agent that reads everything again after each carry shows as a loss, and pauses the carry', async () => {
  const box = openHome();
  box.tersel(['install', 'claude']);
  const client = openClient(box);
  const bare = openClient();
  await readAllAgain(client, 10);
  await readAllAgain(bare, 10);
  expect([client.held.carries, pausedIn(box)]).toEqual([6, ['claude carry']]);

  const { carries, estimate } = statsOf(box);
  // Each carry keeps the last few files, and reading those again is not charged.
  const shareOfLoss = carries.dollars / (bare.held.dollars - client.held.dollars);
  expect(shareOfLoss).toBeGreaterThan(0.6);
  expect(shareOfLoss).toBeLessThanOrEqual(1);
  expect(box.tersel(['stats']).stdout).toMatch(
    /has saved nothing so far.*carrying long histories +6 carries +-.* -\$/s,
  );
  expect(dollarsSavedIn(box.machine, contextKey('claude', 's'), defaultSettings())).toBeCloseTo(estimate.dollars, 5);

  const said = /Paused: carrying long histories, which lost about \$\d.*\n.*config set autoPause false/;
  expect(box.tersel(['status']).stdout).toMatch(said);
  expect(effectText(await client.send({ type: 'command', text: '/tersel status' }), 'reply')).toMatch(said);

  expect(findEffect(await client.send({ type: 'command', text: '/carry' }), 'request-carry')).toBeDefined();
  await client.carry(false);
  await client.turn(FILES);
  expect(client.held.carries).toBe(7);
  box.tersel(['config', 'set', 'autoPause', 'false']);
  await client.turn([]);
  expect(client.held.carries).toBe(8);
  expect(box.tersel(['status']).stdout).not.toContain('Paused');
});

test('an agent that reads nothing again is charged nothing, and the carry goes on', async () => {
  const box = openHome();
  const client = openClient(box);
  for (let turn = 0; turn < 8; turn++) {
    reviewSoon(box.machine);
    await client.turn(many(20, (at) => view(`new${turn}-${at}`)));
  }
  const { carries } = statsOf(box);
  expect([client.held.carries, carries.refetchTokens, pausedIn(box)]).toEqual([8, 0, []]);
  expect(carries.dollars).toBeGreaterThan(0);
});

const run = (command, output) => ({ tool: 'Bash', kind: 'shell', command, output, exitCode: 0 });
const TESTS = run('make test', many(200, (at) => `ok case ${at} of the cart holds`).join('\n'));
const EDIT = { tool: 'Edit', kind: 'edit', input: { file_path: '/app/a.ts' }, output: 'Edited.' };
const UNNUMBERED = FILES[0].output.replace(/^\d+\t/gm, '');

test.each([
  ['a file', [[FILES[0]]], 1],
  ['a file by another tool', [[run('cat part0.ts', UNNUMBERED)]], 1],
  ['a file twice, in two turns', [[FILES[0]], [FILES[0]], []], 1],
  ['a command', [[], [TESTS]], 1],
  ['a command that checks an edit', [[EDIT, TESTS]], 0],
  ['a file that the carry holds', [[view('last')]], 0],
  ['the history file', [[run('cat /state/tersel/history-a1.txt', FILES[0].output)]], 0],
  ['a file, long after the carry', [many(60, () => run('date', 'noon')), [FILES[0]]], 0],
])('fetching %s after a carry is charged once or not at all', async (_, turns, requests) => {
  const box = openHome();
  const client = openClient(box);
  await client.turn([TESTS, ...FILES, view('last')]);
  for (const calls of turns) await client.turn(calls);
  expect(statsOf(box).carries).toMatchObject({ count: 1, refetchRequests: requests });
});

const record = (event, tokensBefore, tokensAfter, more) => ({
  ...{ event, charsBefore: 0, charsAfter: 0, tokensBefore, tokensAfter },
  ...more,
});
const CARRY = record('carry', 150_000, 50_000);
const LOAD = record('tool-load', 0, 50_000);
const SHRUNK = record('replace', 200, 100);

async function review(records) {
  const box = makeSandbox();
  const client = openClient(box);
  for (const one of records) recordInLedger(client.conversation, one);
  await client.send({ type: 'start', source: 'new' });
  return { box, ...client };
}

test.each([
  ['four carries that lost', many(4, () => CARRY), []],
  ['five', many(5, () => CARRY), ['claude carry']],
  ['five that were earned back', [...many(5, () => CARRY), record('carried', 9e6, 1e6)], []],
  ['five loads', many(5, () => LOAD), ['claude prefix']],
  ['originals read back', [...many(50, () => SHRUNK), record('reread', 0, 6000, { original: '1' })], ['claude output']],
  ['a history file read', [...many(50, () => SHRUNK), record('reread', 0, 6000, { original: 'history-a' })], []],
  ['the rules', many(99, () => record('rules', 0, 500)), []],
])('after %s, the review pauses what it should', async (_, records, paused) => {
  expect(pausedIn((await review(records)).box)).toEqual(paused);
});

test('a pause stops its lever in that client only, and ends without any new use', async () => {
  const { box, send } = await review([...many(5, () => LOAD), ...many(50, () => record('replace', 100, 200))]);
  const acts = async (client, id) => {
    const { send } = openClient(box, { client, id });
    const choice = await send({ type: 'choose-tools', findRecentlyCalled: async () => [] });
    const result = { kind: 'shell', toolName: 'Bash', command: 'make', output: noisyLog(9000) };
    const effects = await send({ type: 'tool-result', envelope: { result } });
    return [findEffect(choice, 'defer-tools').tools.length > 0, findEffect(effects, 'replace-result') !== undefined];
  };
  expect([await acts('claude', 'a'), await acts('other', 'b')]).toEqual([
    [false, false],
    [true, true],
  ]);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 31 * DAY_MS);
  onTestFinished(() => clock.mockRestore());
  expect(await acts('claude', 'c')).toEqual([true, true]);
  await send({ type: 'prompt', text: 'Go on.' });
  expect(JSON.parse(box.read(pausesPath(box.machine)))).toEqual({ version: 1, pauses: [] });
});

test.each(['{', '{"version":1,"pauses":7}', '{"version":1,"pauses":[null,{"until":9e15,"setting":"x"}]}'])(
  'the damaged file %s pauses nothing',
  (text) => {
    const box = makeSandbox();
    box.write(pausesPath(box.machine), text);
    expect(pausedIn(box)).toEqual([]);
  },
);
