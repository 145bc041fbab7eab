import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { readLedger } from '../../ledger/ledger.ts';
import { nudge } from './nudges.ts';

const shell = (target, more) => ({ kind: 'shell', target, outputChars: 100, ...more });
const edit = (target) => ({ kind: 'edit', target, outputChars: 50 });
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** The number of each call that got a nudge, with its line. */
function nudged(events, env = {}, box = makeSandbox()) {
  const conversation = { machine: { ...box.machine, env: { ...box.env, ...env } }, client: 'test', id: 'one' };
  return events.flatMap((event, at) => {
    const line = nudge(conversation, event);
    return line ? [`${at + 1} ${line}`] : [];
  });
}

const ERRORS = times(6, (at) => shell(`make ${at}`, { error: `Exit code 2\nno rule for x (${at}.3s)` }));
const BUILD = shell('npm test', { outputChars: 9000 });
const growing = (count, from, step) =>
  times(count, (at) => shell(`ls ${at}`, { contextTokens: from + at * step, contextWindow: 200_000 }));
const edits = (count, step, path = (at) => `${at}.ts`) =>
  times(count, (at) => ({ ...edit(path(at)), contextTokens: 20_000 + at * step }));

test.each([
  ['sent together', edits(9, 0, () => 'a.ts')],
  ['with room for a read between them', edits(9, 4000)],
  ['in a client that reports no context', times(9, (at) => edit(`${at}.ts`))],
  ['with a command between them', edits(9, 300).flatMap((one) => [one, shell('ls')])],
])('edits %s get no line', (_, events) => {
  expect(nudged(events)).toEqual([]);
});

test.each([
  ['edits one at a time', edits(9, 300), /^4 tersel: the last four edits/],
  ['the same error', ERRORS, /^3 tersel: the same error/],
  ['one file', times(9, () => edit('a.ts')), /^5 tersel: this file/],
  ['a large output', times(8, () => BUILD), /^4 tersel: this command/],
  ['a slow command', times(5, () => shell('make', { durationMs: 20_000 })), /^4 tersel: this command/],
  ['the context', growing(20, 140_000, 2000), /^12 tersel: about 19 calls/],
  [
    'reported subagents',
    times(4, () => ({ kind: 'agent', target: '', outputChars: 400, agentTokens: 30_000 })),
    /^2 tersel: subagents/,
  ],
  [
    "subagents' output",
    [shell('a', { agent: 'x', outputChars: 400_000 }), shell('b'), shell('c')],
    /^2 tersel: subagents/,
  ],
])('%s gets one line, once', (_, events, line) => {
  expect(nudged(events)).toEqual([expect.stringMatching(line)]);
});

test.each([
  ['fewer failures each time', times(5, (at) => shell('npm test', { error: `${9 - at} failed` }))],
  ['a search without a match', times(5, (at) => shell(`grep ${at}`, { error: 'Exit code 1' }))],
  ['an error that was mended in between', times(8, (at) => shell('make', at % 2 ? {} : { error: 'boom' }))],
  ['one error in three agents', times(3, (at) => shell('make', { error: 'boom', agent: `a${at}` }))],
  ['a test after each edit', times(6, (at) => [BUILD, edit(`${at}.ts`)]).flat()],
  ['a cheap command', times(9, () => shell('git status'))],
  ['a compaction', [...growing(4, 170_000, 5000), ...growing(9, 20_000, 1000)]],
  [
    'subagents beside a larger parent',
    [shell('a', { agent: 'x', outputChars: 400_000 }), shell('b', { contextTokens: 150_000 })],
  ],
])('%s is no cause', (_, events) => {
  expect(nudged(events)).toEqual([]);
});

test('nudges are capped under a focus, and stop with their switch or with tersel', () => {
  const events = times(20, (at) => edit(`${Math.floor(at / 5)}.ts`));
  const envs = [{}, { TERSEL_FOCUS: 'adhd' }, { TERSEL_NUDGES: '0' }, { TERSEL_DEFAULT_MODE: 'off' }];
  expect(envs.map((env) => nudged(events, env).length)).toEqual([4, 2, 0, 0]);
});

test('a nudge is counted as a cost, and neither command nor error is stored', () => {
  const box = makeSandbox();
  nudged(
    times(3, () => shell('API_TOKEN=fake123 deploy', { error: 'bad key fake456' })),
    {},
    box,
  );
  const entries = [];
  readLedger(box.machine, (entry) => entries.push(entry));
  expect(entries).toMatchObject([{ event: 'nudge', tokensBefore: 0 }]);
  const state = box.snapshot('.local/state/tersel');
  expect(JSON.stringify(state)).not.toMatch(/fake|deploy/);
  expect(Object.values(state).filter((one) => !/^[67]00/.test(one))).toEqual([]);
});

test('state that cannot be written gives no nudge and no exception', () => {
  const box = makeSandbox();
  box.write('.local/state/tersel/conversations', 'in the way');
  expect(nudged(ERRORS, {}, box)).toEqual([]);
  expect(box.read('.local/state/tersel/errors.jsonl')).toContain('ENOTDIR');
});
