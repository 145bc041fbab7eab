import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { OFF_NOTICE, ON_NOTICE, REMINDER, RULES } from '../../rules/text.ts';
import { BURIED_ERROR, noisyLog, savedPath } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';

const PYTHON = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).stdout?.trim();
const LOG = noisyLog(15_000);
const session = { session_id: 's' };
const turnWith = (fields) => ['pre_llm_call', { ...session, user_message: 'go', platform: 'cli', ...fields }];
const turn = turnWith({});
const said = (count) => Array.from({ length: count }, () => ({ role: 'user', content: 'go' }));
const after = (...history) => turnWith({ conversation_history: history, is_first_turn: history.length === 1 });
const SUMMARY = { role: 'user', content: '[CONTEXT COMPACTION] So far.', _compressed_summary: true };
const tool = (tool_name, args, result, tool_call_id = 'call_1') => [
  'transform_tool_result',
  { ...session, tool_name, args, tool_call_id, result: JSON.stringify(result) },
];
const terminal = (command) => tool('terminal', { command }, { output: LOG, exit_code: 3, error: null });

function open() {
  const box = makeSandbox({ homeName: "Ann O'Neil" });
  box.tersel(['--only', 'hermes']);
  box.env.PATH += `:${dirname(PYTHON)}`;
  const argv = [
    PYTHON,
    join(import.meta.dirname, 'fixtures/stand_in.py'),
    join(box.home, '.hermes/plugins/tersel/__init__.py'),
  ];
  const run = (steps, env, ...flags) => box.run([...argv, ...flags], { input: JSON.stringify(steps), env });
  return { box, run, play: (steps, ...flags) => JSON.parse(run(steps, {}, ...flags).stdout) };
}

/** Saves a conversation "s" as Hermes would. */
function saveConversation(box) {
  const sql = `CREATE TABLE sessions (id, cwd); INSERT INTO sessions VALUES ('s', NULL);
    CREATE TABLE messages (id, session_id, role, content, timestamp);
    INSERT INTO messages VALUES (1, 's', 'user', 'Fix the cart', 1), (2, 's', 'assistant', 'It is fixed.', 2);`;
  const script = 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])';
  box.run([PYTHON, '-c', script, join(box.home, '.hermes/state.db'), sql]);
}

describe.runIf(PYTHON)('the shim', () => {
  test('gives the rules, shrinks results in their own shape, and leaves source alone', () => {
    const { box, play } = open();
    const source = tool('read_file', { path: 'a.ts' }, { content: LOG });
    const [rules, reminder, shell, mcp, read] = play([
      ['section', session],
      turn,
      terminal('./job'),
      tool('mcp_demo_report', {}, { result: LOG }),
      source,
    ]);
    expect([rules, reminder, read]).toEqual([RULES, REMINDER, null]);
    expect(JSON.parse(shell)).toEqual({ output: expect.stringContaining(BURIED_ERROR), exit_code: 3, error: null });
    expect(box.read(savedPath(JSON.parse(shell).output))).toBe(LOG);
    expect(JSON.parse(mcp).result.length).toBeLessThan(LOG.length / 2);
  });

  test('leaves the result of a call from an execute_code script exact', () => {
    const result = { output: LOG, exit_code: 0 };
    const steps = [turn, tool('terminal', { command: './job' }, result, ''), tool('mcp_a_b', {}, { result: LOG }, '')];
    expect(open().play(steps).slice(1)).toEqual([null, null]);
  });

  test('finds an error in the middle that Hermes cut, and saves the whole output', () => {
    const { box, play } = open();
    const cut = {
      output: `${LOG.slice(0, 2000)}\n...\n${LOG.slice(-3000)}`,
      exit_code: 3,
      truncation_note: 'head+tail',
    };
    expect(cut.output).not.toContain(BURIED_ERROR);
    const full_output_path = box.write('whole.log', LOG);
    const [shrunk, expired] = play([
      tool('terminal', { command: './job' }, { ...cut, full_output_path }),
      tool('terminal', { command: './job' }, { ...cut, full_output_path: `${full_output_path}.gone` }),
    ]);
    const { output, ...rest } = JSON.parse(shrunk);
    expect(output).toContain(BURIED_ERROR);
    expect(box.read(savedPath(output))).toBe(LOG);
    expect(rest).toEqual({ exit_code: 3, full_output_path });
    expect(expired).toBe(null);
  });

  test("works in the conversation's own folder, which need not be the process's", () => {
    const { box, play } = open();
    const cwd = dirname(box.write('other/AGENTS.md', RULES));
    box.write(join(cwd, '.git/HEAD'), '');
    box.write('other/.tersel/config.json', '{"compress":{"enabled":false}}');
    const steps = [['section', { ...session, cwd }], turn, terminal('./job')];
    expect(play(steps)).toEqual(['', REMINDER, null]);
  });

  test('says that it is off once, and again after a compaction or an undone turn has taken that away', () => {
    const steps = [
      ['/toggle', { args: 'off' }],
      ['section', session],
      after(...said(1)),
      after(...said(3)),
      ['section', session],
      after(SUMMARY, ...said(5)),
      after(SUMMARY, ...said(7)),
      after(SUMMARY, ...said(5)),
    ];
    expect(open().play(steps).slice(2)).toEqual([OFF_NOTICE, null, RULES, OFF_NOTICE, null, OFF_NOTICE]);
  });

  test('carries into the next conversation, and gives any later one the map of a pack', () => {
    const { box, play } = open();
    saveConversation(box);
    const reset = ['on_session_reset', {}];
    const next = turnWith({ session_id: 'next' });
    const [, reply, , opening, later] = play([turn, ['/carry', { args: '' }], reset, next, next]);
    const [, id] = /packed this conversation as (\w+)/.exec(reply);
    expect(opening).toMatch(/carried history of pack[\s\S]*Fix the cart[\s\S]*It is fixed/);
    expect(later).toBe(REMINDER);
    const [, first] = play([['/carry', { args: id }], turnWith({ session_id: 'third' })]);
    expect(first).toMatch(/another conversation[\s\S]*§0 user\nFix the cart/);
  });

  test('keeps a carry from a single query and from a program, and says when a conversation takes it', () => {
    const { box, play, run } = open();
    saveConversation(box);
    play([turn, ['/carry', { args: '' }]]);
    const runs = [
      run([turnWith({ session_id: 'query' })], { HERMES_SINGLE_QUERY_SESSION: '1' }),
      run([turnWith({ session_id: 'library', platform: '' })]),
      run([turnWith({ session_id: 'next' })]),
    ];
    expect(runs.map(({ stdout }) => stdout.includes('Fix the cart'))).toEqual([false, false, true]);
    expect(runs.map(({ stderr }) => stderr.includes('starts from the carry'))).toEqual([false, false, true]);
  });

  test('leaves a memory when a conversation ends, but not for a chat service, where the next may be a stranger', () => {
    const { box, play } = open();
    saveConversation(box);
    const [, , stranger, refusal, own] = play([
      turn,
      ['on_session_finalize', session],
      turnWith({ session_id: 'chat', platform: 'telegram' }),
      ['/carry', { args: 'last' }],
      turnWith({ session_id: 'next' }),
    ]);
    expect(stranger).toBe(REMINDER);
    expect(refusal).toContain('cannot carry');
    expect(own).toMatch(/last conversation here.* map \w+\]/);
    expect(own).not.toContain('It is fixed');
  });

  test("searches past work and shows a conversation's map, but not in a chat service", () => {
    const { box, play, run } = open();
    saveConversation(box);
    const steps = ['search --all cart', 'map s', 'range s 1'].map((args) => ['/tersel', { args }]);
    expect(play(steps)).toEqual([
      expect.stringContaining('s #0 user: Fix the cart'),
      expect.stringContaining('Last request:\n#0 Fix the cart'),
      '#1 assistant\nIt is fixed.',
    ]);
    const { stdout } = run([...steps, ['/carry', { args: 's' }]], { _HERMES_GATEWAY: '1' });
    expect(stdout).toContain('no other conversations here');
    expect(stdout).not.toMatch(/Fix the cart|It is fixed/);
  });

  test('sends the text of a prompt command to the model', () => {
    const [sent] = open().play([['/tersel-review', { args: 'src/a.ts' }]]);
    expect(sent.user).toMatch(/^Review the current diff.*\n.*: src\/a\.ts\n/);
  });

  test('keeps a switch made before the first turn', () => {
    const steps = [
      ['/toggle', { args: 'off' }],
      ['section', session],
      turn,
      turn,
      terminal('./job'),
      ['/toggle', { args: '' }],
      turn,
    ];
    expect(open().play(steps).slice(2)).toEqual([
      OFF_NOTICE,
      null,
      null,
      'tersel is on for this conversation.',
      ON_NOTICE,
    ]);
  });

  test('gives an older Hermes the rules with the turn, and does nothing without the program', () => {
    const { box, play } = open();
    const kept = { role: 'user', content: 'go', api_content: `go\n\n${RULES}` };
    const steps = [after(...said(1)), after(...said(3)), after(kept, ...said(4))];
    expect(play(steps, '--old')).toEqual([RULES, RULES, REMINDER]);
    rmSync(join(box.home, '.local/share/tersel'), { recursive: true });
    expect(play([['section', session], turn, terminal('./job')])).toEqual(['', null, null]);
  });
});
