import { expect, onTestFinished, test, vi } from 'vitest';
import { dialect } from '../../../clients/claude/dialect.ts';
import { priceRequest, pricesOf } from '../../../hooks/billing/prices.ts';
import { requestOfSize } from '../../../hooks/billing/request.ts';
import { hashText } from '../../../hooks/compress/hash.ts';
import { estimateTokens } from '../../../hooks/compress/tokens.ts';
import { effectText, findEffect } from '../../../hooks/conversation/effects.ts';
import { handle } from '../../../hooks/events/handle.ts';
import { CARRY_TEXT } from '../../../hooks/history/model.ts';
import { entryText } from '../../../hooks/history/text.ts';
import { LEVERS } from '../../../hooks/levers/index.ts';
import { defaultSettings } from '../../../hooks/settings/load.ts';
import { loggedRequests, noisyLog } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { outlineOf, recordingOf } from './recording.ts';
import { simulate, trialOf } from './simulate.ts';

/** One conversation is held twice by a small client that keeps its own bill: without tersel, and through `handle`. */

const MODEL = 'claude-opus-4-6';
const PREFIX = 15_000;
const TURNS = 24;
const many = (count, item) => Array.from({ length: count }, (_, at) => item(at));

function callsOf(turn) {
  const view = (at) => ({
    tool: 'Read',
    kind: 'read',
    input: { file_path: `/app/part${turn}-${at}.ts` },
    output: many(170, (line) => `const total${line} = weight * ${line} + ${turn * 100 + at};`).join('\n'),
  });
  const build = {
    tool: 'Bash',
    kind: 'shell',
    command: `make part${turn}`,
    exitCode: 0,
    output: noisyLog(9000 + 500 * turn),
  };
  return [...many(7, view), build];
}

async function hold(box) {
  const records = [];
  const counts = [];
  const held = { records, counts, dollars: 0, carries: 0 };
  let context = PREFIX;
  let cached = 0;
  let unreported = [];
  const conversation = {
    machine: box?.machine,
    client: 'claude',
    id: 'held',
    capabilities: dialect.capabilities,
    openTranscript: async () => ({
      client: 'claude',
      id: 'held',
      time: 0,
      skipped: [],
      records,
      ...loggedRequests(counts),
    }),
  };
  const send = async (event) => {
    const effects = box ? await handle(conversation, event) : [];
    context += estimateTokens(effectText(effects, 'context') ?? '');
    return effects;
  };
  const request = (entry) => {
    const output = estimateTokens(entryText({ ...entry, output: undefined }));
    const tokens = { cacheRead: cached, cacheWrite5m: context - cached, output };
    held.dollars += priceRequest(tokens, pricesOf(defaultSettings(), MODEL));
    unreported.push(context);
    const req = counts.push([context, output, cached]) - 1;
    cached = context;
    context += output;
    return { ...entry, req };
  };

  await send({ type: 'start', source: 'new' });
  for (let turn = 0; turn < TURNS; turn++) {
    const text = 'Go on with the next part.';
    records.push({ role: 'user', text });
    context += estimateTokens(text);
    await send({ type: 'prompt', text });
    for (const call of callsOf(turn)) {
      const entry = request({ role: 'tool', ...call });
      const result = { ...call, toolName: call.tool, command: call.command ?? JSON.stringify(call.input) };
      const output =
        effectText(await send({ type: 'tool-result', envelope: { result } }), 'replace-result') ?? call.output;
      records.push({ ...entry, output });
      context += estimateTokens(output);
    }
    records.push(request({ role: 'assistant', text: 'That part is sound.' }));

    const use = { tokens: cached, window: 1_000_000, model: MODEL };
    const advice = await send({ type: 'idle', context: use, requests: unreported.map(requestOfSize) });
    unreported = [];
    if (!findEffect(advice, 'request-carry') || turn === TURNS - 1) continue;
    const carry = effectText(await send({ type: 'carry', automatic: true, context: use }), 'replace-history');
    if (!carry) continue;
    records.push({ role: 'compact', carried: true }, { role: 'user', text: carry.split('\n')[0], [CARRY_TEXT]: carry });
    context = PREFIX + estimateTokens(carry);
    // The client's cache keeps the first part of the prefix.
    cached = 0.6 * PREFIX;
    held.carries++;
    await send({ type: 'history-replaced', by: 'carry' });
    await send({ type: 'start', source: 'compacted' });
  }
  return held;
}

test('replay of the conversation without tersel gives the carries and the dollars that the hooks did', async () => {
  const bare = await hold();
  const box = makeSandbox();
  const live = await hold(box);
  box.write('app/t.jsonl', bare.records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  box.write('app/usage.json', JSON.stringify({ 't.jsonl': { agent: 'claude', model: MODEL, usage: bare.counts } }));
  const replayed = JSON.parse(box.tersel(['replay', 't.jsonl', '--json']).stdout);
  const { carries, range } = replayed.levers.defaults;
  // This agent reads nothing again, which is the upper end of the range.
  const dollarsSaved = range[1] * replayed.dollars;
  expect(live.carries).toBeGreaterThan(1);
  expect(carries).toBe(live.carries);
  expect(replayed.dollars).toBeCloseTo(bare.dollars, 3);
  expect(Math.abs(dollarsSaved / (bare.dollars - live.dollars) - 1)).toBeLessThan(0.02);
  expect(Math.abs((bare.dollars - dollarsSaved) / live.dollars - 1)).toBeLessThan(0.02);
});

test("the outline of a conversation's requests has the same carries, and about the same saving", async () => {
  const { records, counts } = await hold();
  const { requests } = loggedRequests(counts);
  const carrying = { ...trialOf(), levers: LEVERS.filter(({ id }) => id === 'carry') };
  const whole = simulate(recordingOf('t', records, { requests, client: 'claude' }), carrying);
  const ends = records.filter(({ role }) => role === 'assistant').map(({ req }) => req);
  const marked = requests.map((request, req) => ({ ...request, awaitsPerson: ends.includes(req) }));
  const outline = simulate(outlineOf('t', marked, { client: 'claude' }), carrying);
  expect(outline.carries).toBe(whole.carries);
  expect(Math.abs(outline.bill / whole.bill - 1)).toBeLessThan(0.1);
});

test.each(LEVERS.filter(({ decide }) => decide))(
  'without the decision of $id, replay gives another bill',
  async (lever) => {
    const { records, counts } = await hold();
    const client = lever.id === 'waits' ? 'codex' : 'claude';
    const circumstances = { ...loggedRequests(counts.slice(0, 126)), client, idleTools: ['Workflow'] };
    const text = 'A wording that says little in many words.';
    const clientTexts = ['listing', 'notice'].map((kind) => ({ kind, text, req: 1 }));
    const known = { opening: text, length: text.length, hash: hashText(text), short: 'Little.' };
    const trial = { ...trialOf(), capabilities: { shortTexts: clientTexts.map(({ kind }) => ({ kind, ...known })) } };
    const recording = recordingOf('t', records.slice(0, 140), { ...circumstances, clientTexts });
    const { bill } = simulate(recording, trial);
    const disabled = vi.spyOn(lever, 'decide').mockReturnValue({});
    onTestFinished(() => disabled.mockRestore());
    expect(simulate(recording, trial).bill).not.toBe(bill);
  },
);
