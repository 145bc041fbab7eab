import { readFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contextKey, ledgerPath } from '../../../hooks/ledger/ledger.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { claudeReply, claudeTalk, jsonl } from '../../../scripts/testing/rig/usage.ts';

const spendIn = (box, ...args) =>
  JSON.parse(box.tersel(['replay', '--json', '--timezone', 'UTC', ...args]).stdout).spend;
const dollarsBy = (rows) => Object.fromEntries(rows.map(({ name, dollars }) => [name, dollars]));
const fixture = (name) => readFileSync(`clients/shared/transcripts/fixtures/${name}.jsonl`, 'utf8');
const rollout = (id) => `.codex/sessions/2026/03/04/rollout-2026-03-04T10-00-00-${id}.jsonl`;

const codexUsage = (input_tokens, cached_input_tokens, output_tokens) => ({
  input_tokens,
  cached_input_tokens,
  output_tokens,
});
const codexCount = (last_token_usage, total_token_usage = last_token_usage) => ({
  type: 'event_msg',
  timestamp: '2026-03-05T10:00:00Z',
  payload: { type: 'token_count', info: { last_token_usage, total_token_usage } },
});
const codexTalk = (meta, ...rows) =>
  jsonl([
    { type: 'session_meta', payload: { cwd: '/home/dev/web', ...meta } },
    { type: 'turn_context', payload: { model: 'gpt-5.5' } },
    { type: 'response_item', payload: { type: 'message', role: 'assistant', content: [{ text: 'ok' }] } },
    ...rows,
  ]);

test('the dollars are the list prices of each kind of token, in every model, client and subagent', () => {
  const box = makeSandbox();
  const first = { input: 100, write5m: 2000, write1h: 30_000 };
  box.write(
    '.claude/projects/shop/a.jsonl',
    claudeTalk(
      claudeReply('m1', { ...first, output: 2 }),
      claudeReply('m1', { ...first, output: 500 }),
      claudeReply('m2', { input: 10, write1h: 4000, read: 32_100, output: 70 }),
      claudeReply('notice', {}, { model: '<synthetic>' }),
    ),
  );
  const ofSubagent = claudeReply(
    'm3',
    { input: 7, write5m: 9000, output: 300 },
    { model: 'claude-haiku-4-5-20251001' },
  );
  box.write('.claude/projects/shop/a/subagents/agent-1.jsonl', jsonl([{ ...ofSubagent, isSidechain: true }]));
  box.write(rollout('c'), codexTalk({ id: 'c' }, codexCount(codexUsage(50_000, 20_000, 1000))));

  const opus = (110 * 5 + 2000 * 6.25 + 34_000 * 10 + 32_100 * 0.5 + 570 * 25) / 1e6;
  const haiku = (7 * 1 + 9000 * 1.25 + 300 * 5) / 1e6;
  const gpt = (30_000 * 5 + 20_000 * 0.5 + 1000 * 30) / 1e6;
  const spend = spendIn(box);
  expect(spend.dollars).toBeCloseTo(opus + haiku + gpt, 6);
  expect(spend).toMatchObject({ conversations: 2, requests: 4, from: '2026-03-04', to: '2026-03-05' });
  expect(spend).toMatchObject({ subagentDollars: haiku, cacheMissDollars: 0, estimatedDollars: 0, unknownModels: [] });
  expect(spend.tokens).toEqual({
    input: 30_117,
    cacheWrite5m: 11_000,
    cacheWrite1h: 34_000,
    cacheRead: 52_100,
    output: 1870,
  });
  expect(dollarsBy(spend.by.model)).toEqual({
    'claude-opus-4-6': opus,
    'claude-haiku-4-5-20251001': haiku,
    'gpt-5.5': gpt,
  });

  const claude = expect.closeTo(opus + haiku, 6);
  expect(dollarsBy(spend.by.day)).toEqual({ '2026-03-04': claude, '2026-03-05': gpt });
  expect(dollarsBy(spend.by.project)).toEqual({ shop: claude, web: gpt });
  expect(dollarsBy(spend.by.conversation)).toEqual({ a: claude, c: gpt });
  const filters = [['--client', 'codex'], ['--since', '2026-03-05'], ['--project', 'shop'], ['--session', 'a'], ['a']];
  expect(filters.map((args) => spendIn(box, ...args).dollars)).toEqual([gpt, gpt, claude, claude, claude]);
  expect(spendIn(box, '../.claude/projects/shop/a.jsonl').dollars).toEqual(claude);
});

test('a request that was rewound is paid for, and a miss costs a write less a read', () => {
  const box = makeSandbox();
  const rows = [
    { type: 'user', uuid: 'u', parentUuid: null, message: { content: 'go' } },
    { ...claudeReply('m1', { write5m: 50_000 }), uuid: 'r1', parentUuid: 'u' },
    { ...claudeReply('m2', { write5m: 41_000, read: 10_000 }), uuid: 'r2', parentUuid: 'u' },
  ];
  box.write('.claude/projects/shop/a.jsonl', jsonl(rows));
  expect(spendIn(box)).toMatchObject({ requests: 2, cacheMissDollars: (40_000 * (6.25 - 0.5)) / 1e6 });
});

test("a subagent's request counts once and whole, when the parent's file has the start of it too", () => {
  const box = makeSandbox();
  const progress = { type: 'progress', data: { agentId: '1', message: claudeReply('m2', { input: 1000, output: 1 }) } };
  box.write('.claude/projects/shop/a.jsonl', claudeTalk(claudeReply('m1', { input: 200 }), progress));
  const own = { ...claudeReply('m2', { input: 1000, output: 400 }), sessionId: 'a', isSidechain: true };
  box.write('.claude/projects/shop/agent-1.jsonl', jsonl([own]));
  expect(spendIn(box)).toMatchObject({
    conversations: 1,
    requests: 2,
    subagentDollars: 0.015,
    tokens: { output: 400 },
  });
});

test('the requests that a fork copied count once, even when the period leaves its parent out', () => {
  const box = makeSandbox();
  for (const name of ['parent', 'child'])
    box.write(`.claude/projects/shop/${name}.jsonl`, fixture(`claude-fork/${name}`));
  expect(spendIn(box)).toMatchObject({ requests: 3, tokens: { cacheRead: 63_000 } });

  const parent = box.write(rollout('parent'), fixture('codex-fork/parent'));
  box.write(rollout('child'), fixture('codex-fork/child').replaceAll('2026-03-04', '2026-03-09'));
  utimesSync(parent, new Date('2026-03-04'), new Date('2026-03-04'));
  expect(spendIn(box, '--client', 'codex')).toMatchObject({ requests: 3, tokens: { input: 63_000 } });
  expect(spendIn(box, '--since', '2026-03-09')).toMatchObject({ requests: 1, tokens: { input: 22_000 } });
});

test("Codex's two records of a request, and a count that is written again, are one request", () => {
  const box = makeSandbox();
  const usage = codexUsage(1000, 400, 50);
  const record = { type: 'token_usage_record', payload: { response_id: 'r1', usage } };
  const second = codexCount(usage, codexUsage(2000, 800, 100));
  box.write(rollout('c'), codexTalk({ id: 'c' }, record, codexCount(usage), codexCount(usage), second));
  const source = { subagent: { thread_spawn: { parent_thread_id: 'c' } } };
  box.write(rollout('d'), codexTalk({ id: 'd', source }, codexCount(codexUsage(2000, 0, 0))));
  expect(spendIn(box, '--session', 'c')).toMatchObject({ conversations: 1, requests: 3, subagentDollars: 0.01 });
});

test.each([
  ['pi', { input: 3200, cacheRead: 4800 }],
  ['copilot-cli', { input: 1600, cacheRead: 2400 }],
  ['codex', { input: 1200, cacheRead: 800 }],
])("the spend of %s's recorded transcript is the sum of its usage", (client, tokens) => {
  const box = makeSandbox();
  box.write('app/t.jsonl', readFileSync(`clients/${client}/fixtures/transcript.jsonl`));
  expect(spendIn(box, 't.jsonl')).toMatchObject({ tokens, estimatedDollars: 0 });
});

test('a model without a price is counted at the flat prices, and named', () => {
  const box = makeSandbox();
  box.write('.claude/projects/shop/a.jsonl', claudeTalk(claudeReply('m1', { input: 1e6 }, { model: 'new\x1bmodel' })));
  expect(spendIn(box)).toMatchObject({ dollars: 3, unknownModels: [{ dollars: 3 }] });
  expect(box.tersel(['replay']).stdout).toContain('$3.00 is for unknown models, which got the flat prices: new?model.');
});

test('damaged lines and counts hide no other request', () => {
  const box = makeSandbox();
  const odd = { ...claudeReply('m2', { input: -5, read: '9', output: 10 }), timestamp: 1e30 };
  box.write('.claude/projects/shop/a.jsonl', `${claudeTalk(claudeReply('m1', { input: 1000 }), odd)}{"usage":{"inp`);
  const { stdout, stderr } = box.tersel(['replay', '--json']);
  expect(JSON.parse(stdout).spend.tokens).toMatchObject({ input: 1000, cacheRead: 0, output: 10 });
  expect(stderr).toBe('tersel: claude a: left out 1 damaged line(s), from line 4.\n');
});

/** A reply of Claude Code's, with more fields in its usage. */
function replyWith(fields, ...reply) {
  const row = claudeReply(...reply);
  return { ...row, message: { ...row.message, usage: { ...row.message.usage, ...fields } } };
}

test("an advisor's answer is counted once, at its own model's prices", () => {
  const box = makeSandbox();
  const iterations = [
    { type: 'message', input_tokens: 400, output_tokens: 300 },
    { type: 'advisor_message', model: 'claude-opus-4-6', input_tokens: 100_000, output_tokens: 4000 },
    { type: 'message', input_tokens: 600, output_tokens: 700 },
  ];
  const sonnet = { model: 'claude-sonnet-4-6' };
  const start = claudeReply('m1', { input: 400, output: 1 }, sonnet);
  const whole = replyWith({ iterations }, 'm1', { input: 1000, output: 1000 }, sonnet);
  box.write('.claude/projects/shop/a.jsonl', claudeTalk(start, whole, whole));
  box.write('.claude/projects/shop/fork.jsonl', claudeTalk(whole, start));
  const spend = spendIn(box);
  expect(spend).toMatchObject({ dollars: 0.618, subagentDollars: 0.6, tokens: { input: 101_000, output: 5000 } });
  expect(dollarsBy(spend.by.model)).toEqual({ 'claude-opus-4-6': 0.6, 'claude-sonnet-4-6': 0.018 });
});

test.each([
  ['claude-opus-5-6', { speed: 'fast' }, 1.28],
  ['claude-opus-5-6', { inference_geo: 'us' }, 0.704],
  ['claude-opus-5-6', { speed: 'standard', inference_geo: 'not_available' }, 0.64],
  ['claude-haiku-5-5', {}, 0.08],
])('the spend and the simulation price %s with %j alike', (model, fields, dollars) => {
  const box = makeSandbox();
  const reply = replyWith(fields, 'm1', { write5m: 120_000, output: 2000 }, { model });
  box.write('.claude/projects/shop/a.jsonl', claudeTalk(reply));
  const replayed = JSON.parse(box.tersel(['replay', '--json']).stdout);
  expect(replayed.spend.dollars).toBe(dollars);
  expect(replayed.dollars).toBeCloseTo(dollars, 2);
});

test("Codex's requests have the speed of the settings that were last applied", () => {
  const box = makeSandbox();
  const settings = (thread_settings) => ({
    type: 'event_msg',
    payload: { type: 'thread_settings_applied', thread_settings },
  });
  const request = (nth) => codexCount(codexUsage(1000, 0, 0), codexUsage(nth * 1000, 0, 0));
  const rows = [request(1), settings({ service_tier: 'priority' }), request(2), settings({}), request(3)];
  box.write(rollout('c'), codexTalk({ id: 'c' }, ...rows));
  expect(spendIn(box).dollars).toBe((1000 * (5 + 12.5 + 5)) / 1e6);
});

test('a compressed transcript is named until it has been unpacked', () => {
  const box = makeSandbox();
  box.write(rollout('c'), codexTalk({ id: 'c' }, codexCount(codexUsage(1000, 0, 0))));
  box.write(`${rollout('c')}.zst`, 'packed');
  const packed = box.write(`${rollout('d')}.zst`, 'packed');
  const warning = `tersel: left out 1 compressed transcript(s). To count one, run: zstd -d ${packed}\n`;
  for (const args of [['replay'], ['replay', '../.codex/sessions'], ['stats']])
    expect(box.tersel(args).stderr).toBe(warning);
});

test("Pi's cache warming, summaries and tools are counted, and a tool's model is not guessed", () => {
  const box = makeSandbox();
  const rows = [
    { type: 'session', id: 'p', cwd: '/home/dev/shop' },
    { type: 'message', message: { role: 'assistant', model: 'claude-opus-4-6', usage: { input: 1000 } } },
    { type: 'usage', kind: 'cache_warm', model: 'claude-opus-4-6', usage: { cacheRead: 50_000 } },
    { type: 'message', message: { role: 'toolResult', toolName: 'delegate', usage: { input: 10_000 } } },
    { type: 'usage', kind: 'title', model: 'claude-haiku-4-5', usage: { input: 2000 } },
    { type: 'branch_summary', usage: { input: 4000 } },
    { type: 'compaction', usage: { input: 8000 } },
  ];
  box.write('app/t.jsonl', jsonl(rows));
  const spend = spendIn(box, 't.jsonl');
  expect(dollarsBy(spend.by.model)).toEqual({ 'claude-opus-4-6': 0.09, '(unknown)': 0.03, 'claude-haiku-4-5': 0.002 });
  expect(spend).toMatchObject({ requests: 6, subagentDollars: 0.032, unknownModels: [{ name: '(unknown)' }] });
});

test("Gemini's subagents and rewound turns are counted once", () => {
  const box = makeSandbox();
  const reply = (id, input) => ({ id, type: 'gemini', content: 'ok', model: 'gemini-3.8-flash', tokens: { input } });
  const own = [reply('m1', 1000), reply('m1', 1000), reply('m2', 3000), { $rewindTo: 'm2' }];
  const chats = '.gemini/tmp/shop/chats';
  const path = box.write(`${chats}/session-1-a.jsonl`, jsonl([{ sessionId: 'a', projectHash: 'h' }, ...own]));
  box.write(`${chats}/a/b.jsonl`, jsonl([{ sessionId: 'b', projectHash: 'h', kind: 'subagent' }, reply('m3', 2000)]));
  for (const names of [[], [path], ['../.gemini']])
    expect(spendIn(box, ...names)).toMatchObject({ conversations: 1, dollars: 0.009, subagentDollars: 0.003 });
  const simulated = (name) => JSON.parse(box.tersel(['replay', '--json', name]).stdout).dollars;
  expect(simulated('../.gemini')).toBe(simulated(path));
});

test("Cline's subagents and cache writes are counted", () => {
  const box = makeSandbox();
  const talk = (sessionId, agent, metrics) => {
    const reply = { id: sessionId, role: 'assistant', content: 'ok', modelInfo: { id: 'claude-opus-4-6' }, metrics };
    return JSON.stringify({ sessionId, agent, messages: [reply] });
  };
  const folder = '.cline/data/sessions/a';
  const path = box.write(`${folder}/a.messages.json`, talk('a', 'lead', { inputTokens: 3000, cacheWriteTokens: 2000 }));
  box.write(`${folder}/b.messages.json`, talk('a__b', 'subagent', { inputTokens: 800, cacheWriteTokens: 800 }));
  for (const names of [[], [path]])
    expect(spendIn(box, ...names)).toMatchObject({ conversations: 1, dollars: 0.0225, subagentDollars: 0.005 });
});

test('stats values a saving at the speed of the conversation', () => {
  const box = makeSandbox();
  const time = Date.UTC(2026, 2, 4, 9);
  const sizes = { charsBefore: 4400, charsAfter: 400, tokensBefore: 1100, tokensAfter: 100 };
  const context = contextKey('claude', 'a');
  const entry = { version: 1, time, client: 'claude', project: 'shop', context, event: 'replace', ...sizes };
  box.write(ledgerPath(box.machine), jsonl([entry]));
  const reply = replyWith({ speed: 'fast' }, 'm1', { write5m: 5000 }, { model: 'claude-opus-5-6' });
  box.write('.claude/projects/shop/a.jsonl', claudeTalk(reply));
  const { spend, ofSpend } = JSON.parse(box.tersel(['stats', '--json']).stdout);
  expect([spend.dollars, ofSpend.dollarsSaved]).toEqual([0.05, 0.01]);
});
