import { describe, expect, test } from 'vitest';
import { pricesOf } from '../../../hooks/billing/prices.ts';
import { countTokens, modelRequest } from '../../../hooks/billing/request.ts';
import { renderCarry } from '../../../hooks/history/carry/text.ts';
import { carry } from '../../../hooks/levers/carry/lever.ts';
import { LEVERS } from '../../../hooks/levers/index.ts';
import { rules } from '../../../hooks/levers/rules/lever.ts';
import { defaultSettings } from '../../../hooks/settings/load.ts';
import { loggedRequests, noisyLog } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { SAVED_AT } from './output.ts';
import { recordingOf } from './recording.ts';
import { asRecorded, simulate, trialOf } from './simulate.ts';

const many = (count, item) => Array.from({ length: count }, (_, at) => item(at));
const user = { role: 'user', text: 'go on' };
const reply = (req, text = 'ok') => ({ role: 'assistant', text, req });
const shell = (req, output) => ({ role: 'tool', tool: 'Bash', kind: 'shell', command: 'make', output, req });
const BY_MODEL = { isFlat: false, pricesFor: (model) => pricesOf(defaultSettings(), model) };
const carrying = (settings) => ({ ...trialOf({ ...defaultSettings(), ...settings }), levers: [carry] });
const AUTO = carrying();
const record = (entries, counts, more) => recordingOf('t', entries, { ...loggedRequests(counts), ...more });
const HOUR = 3_600_000;

/** One turn of 30 requests, which ends at about 165,000 tokens. A stub has no room for the number in the first. */
const OLD = [user, shell(0, `port 48213\n${'plain words\n'.repeat(2000)}`)];
const TURN = [...OLD, ...many(28, (at) => shell(at + 1, 'other words\n'.repeat(1550))), reply(29)];
const GROWING = many(30, (at) => [10_000 + 5350 * at, 10]);
const later = (count, context = 166_000) => many(count, () => [context, 10]);
const replies = (count, from = 30) => many(count, (at) => reply(from + at));

describe('with the logged cache counts', () => {
  const request = (model, time, counts) =>
    modelRequest({ model, time, tokens: countTokens({ output: 100, ...counts }) });
  const requests = [
    request('claude-opus-5-5', 0, { input: 1000, cacheWrite: 9000, cacheWrite1h: 9000 }),
    request('claude-opus-5-5', 1000, { cacheRead: 10_000, cacheWrite: 2000 }),
    request('gpt-5.5', HOUR, { input: 13_000 }),
  ];
  const dollars = (pricing) => asRecorded(recordingOf('t', replies(3, 0), { requests, pricing })).dollars;

  test('each request has the prices of its model and its cache, and an expiry is paid for', () => {
    const first = 1000 * 4 + 9000 * 8 + 100 * 20;
    const second = 10_000 * 0.2 + 2000 * 5 + 100 * 20;
    const third = 13_000 * 5 + 100 * 30;
    expect(dollars(BY_MODEL)).toBeCloseTo((first + second + third) / 1e6, 9);
  });

  test('the flat model ignores them', () => {
    expect(dollars(undefined)).toBeCloseTo((3 * (1.25 * 13_000 + 0.1 * 22_000 + 5 * 300)) / 1e6, 9);
  });

  test('a cold cache brings a carry forward', () => {
    const carries = (time, cacheRead) => {
      const requests = [
        request(undefined, 0, { input: 10_000 }),
        request(undefined, 0, { input: 110_000, cacheRead: 10_000 }),
        request(undefined, time, { input: 121_000 - cacheRead, cacheRead }),
      ];
      const entries = [...TURN.slice(1, -1).map((call) => ({ ...call, req: 0 })), reply(1), user, reply(2)];
      return simulate(recordingOf('t', entries, { requests, pricing: BY_MODEL }), AUTO).carries;
    };
    expect([carries(1000, 120_000), carries(HOUR, 0)]).toEqual([0, 1]);
  });
});

describe('a simulated carry', () => {
  const run = (entries, usage, levers = AUTO) => simulate(record(entries, usage), levers);

  test('leaves the text of a real one, which is written to the cache once', () => {
    const recording = record([...TURN, user, ...replies(10)], [...GROWING, ...later(10)]);
    const { tokensAfter } = renderCarry(TURN, { id: 'replayed', project: '', historyFile: SAVED_AT });
    const kept = recording.scale * tokensAfter;
    const removed = 165_150 - recording.base - kept;
    const saved = asRecorded(recording).bill - simulate(recording, AUTO).bill;
    const { rereadingDollars } = simulate(recording, AUTO);
    const rereading = (rereadingDollars * 1e6) / 3;
    expect((saved + rereading) / (10 * 0.1 * removed - 1.15 * kept)).toBeCloseTo(1, 1);
    // Ten requests read 6,400 tokens again, and take 0.8 more requests to do so.
    const extraRequests = 0.8 * (0.1 * (recording.base + kept + 2880) + 5 * 100);
    expect(rereading / (1.25 * 6400 + 0.1 * 10 * 2880 + extraRequests)).toBeCloseTo(1, 1);
  });

  test('waits for a prompt, unless it may act in the middle of a turn', () => {
    const always = carrying({ carry: 'always' });
    expect([run(TURN, GROWING).carries, run(TURN, GROWING, always).carries]).toEqual([0, 1]);
  });

  test('is not made in a headless run, unless it is set to "always"', () => {
    const headless = record([...TURN, user, reply(30)], [...GROWING, ...later(1)], { isHeadless: true });
    expect(simulate(headless, AUTO).carries).toBe(0);
    expect(simulate(headless, carrying({ carry: 'always' })).carries).toBe(1);
  });

  test('is not made in a subagent, whose own requests are paid for too', () => {
    const long = record([...TURN, user, reply(30)], [...GROWING, ...later(1)]);
    const parent = { ...long, subagents: [long] };
    expect(simulate(parent, AUTO).carries).toBe(1);
    expect(asRecorded(parent).bill).toBeCloseTo(2 * asRecorded(long).bill);
  });

  test('may also come before a prompt that the client wrote', () => {
    const notice = { role: 'user', text: '<task-notification>done</task-notification>' };
    expect(run([...TURN, notice, reply(30)], [...GROWING, ...later(1)]).carries).toBe(1);
  });

  test('obeys a threshold that the user has set', () => {
    const carries = (threshold) =>
      run([...TURN, user, reply(30)], [...GROWING, ...later(1)], carrying({ carryTokens: threshold }));
    expect([carries(165_000).carries, carries(166_000).carries]).toEqual([1, 0]);
  });

  test('is charged one look-up for a fact that it no longer holds, and none for one that it does', () => {
    const using = (text) => run([...TURN, user, reply(30, text), reply(31, text)], [...GROWING, ...later(2)]);
    expect([using('48213').lookUps, using('go on').lookUps]).toEqual([1, 0]);
    expect(using('48213').bill - using('go on').bill).toBeGreaterThan(1.25 * 4000);
  });

  test('is charged a look-up for an edit that quotes a folded line', () => {
    const entries = [user, shell(0, `the folded line of some file\n${'plain words\n'.repeat(2000)}`), ...TURN.slice(2)];
    const input = { file_path: 'a', old_string: 'the folded line of some file', new_string: '' };
    const edit = { role: 'tool', tool: 'Edit', kind: 'edit', input, output: '', req: 30 };
    expect(run([...entries, user, edit], [...GROWING, ...later(1)]).lookUps).toBe(1);
  });

  test("is not credited with the client's own compaction, which it puts off", () => {
    const entries = [...TURN, user, reply(30), { role: 'compact' }, ...replies(20, 31)];
    const cost = (context) => run(entries, [...GROWING, ...later(1), ...later(20, context)]).bill;
    expect(cost(12_000)).toBeCloseTo(cost(20_000));
  });

  test('does not keep, as its prefix, the history that a transcript starts in the middle of', () => {
    const entries = [user, ...replies(3, 0), { role: 'compact' }, ...replies(2, 3)];
    const baseOf = (first) => record(entries, [...later(3, first), ...later(2, 50_000)]).base;
    expect(baseOf(130_000)).toBe(50_000);
    expect(baseOf(20_000)).toBeLessThan(20_000);
  });
});

test("two large results are enough to measure the vendor's tokenizer", () => {
  const entries = [...OLD, { ...OLD[1], req: 1 }, reply(2)];
  const growth = 10 + 1.5 * record(OLD, []).steps[1].givenTokens;
  const usage = many(3, (at) => [1000 + at * growth, 10]);
  expect(record(entries, usage).scale).toBeCloseTo(1.5);
});

test('a client gets only the levers that it allows', () => {
  const entries = [user, shell(0, noisyLog(9000)), ...TURN.slice(2), user, reply(30)];
  const recordedIn = (client) => record(entries, [...GROWING, ...later(1)], { client, idleTools: ['Workflow'] });
  const savedBy = (lever, recording) =>
    asRecorded(recording).bill - simulate(recording, { ...trialOf(), levers: [lever] }).bill;
  const acting = (client) => LEVERS.filter((lever) => savedBy(lever, recordedIn(client)) !== 0).map(({ id }) => id);
  expect(acting('Claude Code')).toEqual(['output', 'carry', 'prefix', 'rules']);
  expect(acting('Codex')).toEqual(['rules', 'waits']);
  expect(acting('Kiro')).toEqual(['rules']);
  expect(acting('some-agent')).toEqual([]);
  expect(savedBy(rules, recordedIn('pi'))).toBeLessThan(savedBy(rules, recordedIn('claude')));
});

test('replay reports by client, keeps the defaults apart from the settings, and names an unknown model', () => {
  const box = makeSandbox();
  const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  box.write('app/a.jsonl', jsonl([...TURN, ...replies(10)]));
  box.write('app/b.jsonl', jsonl([user, shell(0, noisyLog(9000)), reply(1)]));
  const a = { agent: 'Claude Code', model: 'claude-opus-4-6', usage: [...GROWING, ...later(10)] };
  box.write('app/usage.json', JSON.stringify({ 'a.jsonl': a, 'b.jsonl': { agent: 'Codex', model: 'new-model' } }));
  const env = { TERSEL_CARRY: 'always', TERSEL_COMPRESS: 'off' };
  const { levers, byClient, prices } = JSON.parse(box.tersel(['replay', '.', '--json'], { env }).stdout);
  expect([levers.all.outputsShrunk, levers.defaults.carries]).toEqual([0, 0]);
  expect(Math.min(levers.all.carries, levers.defaults.outputsShrunk)).toBeGreaterThan(0);
  expect(byClient).toMatchObject([
    { client: 'claude' },
    { client: 'codex', levers: { defaults: { outputsShrunk: 1 } } },
  ]);
  expect(JSON.parse(box.tersel(['replay', '.', '--json']).stdout).levers.all).toEqual(levers.defaults);
  expect(prices.unknownModels).toEqual(['new-model']);
  expect(box.tersel(['replay', '.']).stdout).toContain('got the flat prices: new-model.');
});

test("Codex's output shrinks by default only with a model that calls its tools directly", () => {
  const shrinks = (model) => {
    const recording = recordingOf('a', [user, shell(0, noisyLog(9000)), reply(1)], { client: 'Codex', model });
    return !recording.client.capabilities.replacingIsOptIn;
  };
  expect(['gpt-6.3-astra', undefined, 'gpt-5.5', 'qwen3-coder'].map(shrinks)).toEqual([false, false, true, true]);
});
