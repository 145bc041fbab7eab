import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { updateState } from '../hooks/conversation/state.ts';
import { recordInLedger } from '../hooks/ledger/ledger.ts';
import { costOf } from '../hooks/levers/lever.ts';
import { makeSandbox } from '../scripts/testing/rig/sandbox.ts';
import { render } from './render.ts';
import { widthOf } from './text.ts';
import { branchAt } from './view.ts';

function open(client = 'claude', fixture = client) {
  const box = makeSandbox();
  box.write('app/.git/HEAD', 'ref: refs/heads/fix/login\n');
  const recorded = JSON.parse(readFileSync(`statusline/fixtures/${fixture}.json`, 'utf8'));
  const payload = { ...recorded, workspace: { current_dir: box.project } };
  const feed = (input) =>
    box.run([process.execPath, resolve(`dist/hook-${client}-status.js`)], {
      input,
      env: { NO_COLOR: '1', COLUMNS: '140' },
    });
  const draw = (more) => feed(JSON.stringify({ ...payload, ...more })).stdout;
  return { box, feed, draw, conversation: { machine: box.machine, client, id: payload.session_id } };
}

test.each([
  ['claude', 'claude', '[tersel]  ctx ░░░░░░░░░░ 1%  Opus 5.6  fix/login\n'],
  ['claude', 'claude.start', '[tersel]  Opus 5.6  fix/login\n'],
  ['copilot-cli', 'copilot-cli', '[tersel]  ctx █░░░░░░░░░ 10%  mock  fix/login\n'],
])('%s draws the recorded payload %s', (client, fixture, line) => {
  expect(open(client, fixture).draw()).toBe(line);
});

test("it shows the quotas, and this conversation's mode", () => {
  const { draw, conversation } = open();
  updateState(conversation, { mode: 'off' });
  const rate_limits = { five_hour: { used_percentage: 41.5 }, seven_day: { used_percentage: 130 } };
  expect(draw({ rate_limits })).toMatch(/^\[tersel off\].* {2}5h ██░░░ 41% {2}7d █████ 100%/);
  expect(draw({ session_id: 'other' })).toMatch(/^\[tersel\]/);
});

test("it shows the net dollars of this conversation and its subagents, at its model's prices, from a cent on", () => {
  const { draw, conversation } = open();
  const save = (who, tokensBefore) =>
    recordInLedger(who, { event: 'replace', charsBefore: 9, charsAfter: 8, tokensBefore, tokensAfter: 100 });
  save({ ...conversation, id: 'other' }, 90_100);
  recordInLedger(conversation, { ...costOf('rules', ''), tokensAfter: 400 });
  save(conversation, 300);
  expect(draw()).not.toContain('$');
  save({ ...conversation, agent: 'a1' }, 20_300);
  expect(draw()).toContain('  saved ~$0.10  ');
  expect(draw({ session_id: 'other' })).toContain('  saved ~$0.45  ');
  expect(draw({ session_id: 'other', prompt_cache: { ttl: '1h' } })).toContain('  saved ~$0.72  ');
});

test('a carry that saved tokens and cost money is a loss, in red, of the size that stats gives', () => {
  const { box, draw, conversation } = open();
  const sizes = { charsBefore: 0, charsAfter: 0, model: 'claude-opus-5-6' };
  recordInLedger(conversation, { event: 'carry', ...sizes, tokensBefore: 150_000, tokensAfter: 50_000 });
  recordInLedger(conversation, { event: 'carried', ...sizes, tokensBefore: 450_000, tokensAfter: 150_000 });
  expect(draw()).toContain('  lost ~$0.18  ');
  expect(box.tersel(['stats']).stdout).toMatch(/net +250,000 +-\$0\.18/);
  expect(render({ mode: 'on', dollarsSaved: -0.18 }, 80, true)).toContain('\x1b[31mlost ~$0.18');
});

test('a carry is marked over the threshold, sooner with a cold cache, and never when it is off', () => {
  const { box, draw } = open();
  const marked = (total_input_tokens, warm = true) =>
    draw({ context_window: { total_input_tokens }, prompt_cache: { warm, caching_observed: true } }).includes('/carry');
  expect([marked(120_000), marked(120_001), marked(90_000, false), marked(9000, false)]).toEqual([
    false,
    true,
    true,
    false,
  ]);
  box.env.TERSEL_CARRY = 'off';
  expect(marked(500_000)).toBe(false);
});

test.each(['', '{"a":', '[]', '{"model":7,"context_window":{"used_percentage":"x"},"cwd":"\\u0000"}'])(
  'the input %j still gives a line',
  (input) => {
    expect(open().feed(input)).toMatchObject({
      status: 0,
      stderr: '',
      stdout: expect.stringMatching(/^\[tersel.*\n$/),
    });
  },
);

test('settings that cannot be read show in the badge', () => {
  const { box, draw } = open();
  box.write('.config/tersel/config.json', '{"a":');
  expect(draw()).toMatch(/^\[tersel: run doctor\] {2}ctx/);
});

test('the context bar turns yellow at 50% and red at 80%', () => {
  const colour = (contextPercent) => /\[(\d+)mctx/.exec(render({ mode: 'on', contextPercent }, 80, true))[1];
  expect([49.9, 50, 79.9, 80].map(colour)).toEqual(['32', '33', '33', '31']);
});

test('whatever the names and the width, it is one line that fits and has no control code', () => {
  const name = fc.oneof(fc.string({ unit: 'binary', maxLength: 60 }), fc.constant('\x1b]0;日本語\x07\n'.repeat(9)));
  fc.assert(
    fc.property(name, name, fc.integer({ min: 1, max: 150 }), (model, branch, width) => {
      const gauges = { contextPercent: 55, fiveHourPercent: 3, sevenDayPercent: 99 };
      const line = render({ mode: 'on', model, branch, carry: true, dollarsSaved: -9876.5, ...gauges }, width, false);
      expect(widthOf(line)).toBeLessThanOrEqual(width);
      expect(line).not.toMatch(/[\x00-\x1f\x7f-\x9f]/);
    }),
    { seed: 1 },
  );
  expect(widthOf('日本a')).toBe(5);
});

test('the branch is found from a subfolder, in a worktree and on a detached head', () => {
  const box = makeSandbox();
  box.write('app/.git/HEAD', `1a2b3c4${'0'.repeat(33)}\n`);
  box.write('app/.git/worktrees/w/HEAD', 'ref: refs/heads/side\n');
  box.write('w/.git', 'gitdir: ../app/.git/worktrees/w\n');
  expect(['app/src', 'w'].map((folder) => branchAt(resolve(box.home, folder)))).toEqual(['1a2b3c4', 'side']);
});
