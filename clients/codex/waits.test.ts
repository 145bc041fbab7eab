import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { CONFIG_SHAPES } from './fixtures/configs.ts';
import { LONG_WAIT } from './waits.ts';

const CONFIG = '.codex/config.toml';
const LINE = 'default_exec_yield_time_ms = 300000';

function setVersion(box, version) {
  box.write(join(box.bin, 'codex'), `#!/bin/sh\necho codex-cli ${version}`, 0o755);
}

function installOver(config, version = '0.177.4') {
  const box = makeSandbox();
  setVersion(box, version);
  box.write(CONFIG, config);
  const { status, stdout } = box.tersel(['--only', 'codex']);
  expect(status, stdout).toBe(0);
  return { box, stdout };
}

function hasKeyAfter(box, ...args) {
  expect(box.tersel(args).status).toBe(0);
  return box.read(CONFIG).includes(LINE);
}

test.each(CONFIG_SHAPES)('an install over %j says what it did about the key, and is undone', (config, takesKey) => {
  const { box, stdout } = installOver(config);
  expect(box.read(CONFIG).includes(LINE)).toBe(takesKey);
  expect(stdout).toMatch(takesKey ? `adds features.code_mode.${LINE}, so that` : /note: .*default_exec_yield_time_ms/);
  box.tersel(['uninstall']);
  expect(box.read(CONFIG)).toBe(config);
});

test('the key follows the version and the setting, and stays as it is while the version is not known', () => {
  const { box } = installOver('', 'unknown');
  expect(box.read(CONFIG)).not.toContain(LINE);
  setVersion(box, '0.150.1');
  expect(hasKeyAfter(box, 'update')).toBe(true);
  expect(hasKeyAfter(box, 'config', 'set', 'longWaits', 'false')).toBe(false);
  expect(hasKeyAfter(box, 'config', 'set', 'longWaits', 'true')).toBe(true);
  rmSync(join(box.bin, 'codex'));
  expect(hasKeyAfter(box, 'update')).toBe(true);
  setVersion(box, '0.140.0');
  expect(hasKeyAfter(box, 'update')).toBe(false);
});

test.each([
  ['with direct tools', (box) => box.tersel(['--only', 'codex', '--codex-direct-tools'])],
  ['without the record', (box) => rmSync(join(box.home, '.local/share/tersel/install.json'))],
])('uninstall restores the bytes %s', (_, change) => {
  const { box } = installOver('# Mine\n');
  change(box);
  box.tersel(['uninstall']);
  expect(box.read(CONFIG)).toBe('# Mine\n');
});

function hook(box, fields, env) {
  const input = JSON.stringify({ session_id: 'one', cwd: box.project, ...fields });
  return box.run([process.execPath, resolve('dist/hook-codex.js')], { input, env }).stdout;
}

test('each new context gets the rule, unless that is switched off', () => {
  const box = makeSandbox();
  const gives = (fields, env) =>
    hook(box, { hook_event_name: 'SessionStart', ...fields }, env).includes(LONG_WAIT.rule);
  expect(['startup', 'resume', 'compact'].map((source) => gives({ source }))).toEqual([true, false, true]);
  expect(gives({ hook_event_name: 'SubagentStart', agent_id: 'a' })).toBe(true);
  expect(gives({}, { TERSEL_LONG_WAITS: 'false' })).toBe(false);
  expect(gives({}, { TERSEL_DEFAULT_MODE: 'off' })).toBe(false);
});

const asLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const item = (seconds, payload) => ({
  timestamp: new Date(Date.now() + 1000 * seconds),
  type: 'response_item',
  payload,
});
const event = (payload) => ({ type: 'event_msg', payload });
const usage = (input_tokens, cached_input_tokens) => {
  const last_token_usage = { input_tokens, cached_input_tokens, output_tokens: 100 };
  return event({ type: 'token_count', info: { last_token_usage, total_token_usage: last_token_usage } });
};

test.each([
  ['a long script', {}, 40_000],
  ['a short script', { age: 20 }, 0],
  ['a script that waited for an approval', { secs: 1 }, 0],
  ['a script that set its own time', { input: '// @exec: {"yield_time_ms": 90000}\n' }, 0],
  ['a script that has returned', { after: [item(0, { type: 'custom_tool_call_output' })] }, 0],
  ["the user's own setting", { config: `[features.code_mode]\n${LINE}\n` }, 0],
])('stats credits %s with at most one request', (_, given, tokens) => {
  const { age = 75, secs = 75, input = '', after = [], config = '' } = given;
  const { box } = installOver(config);
  const rows = [
    usage(40_000, 0),
    item(-age, { type: 'custom_tool_call', name: 'exec', call_id: 'script', input }),
    ...after,
    event({ item: { id: 'exec-1', exit_code: 0, duration: { secs } } }),
  ];
  const transcript_path = box.write('t.jsonl', asLines(rows));
  const result = { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_use_id: 'exec-1', transcript_path };
  hook(box, result);
  hook(box, result);
  const { byLever } = JSON.parse(box.tersel(['stats', '--json']).stdout);
  expect(byLever.find(({ lever }) => lever === 'waits').netTokensSaved).toBe(tokens);
});

/** The requests that `replay` drops, of calls that were made at these seconds. */
function droppedOf(calls) {
  const rows = calls.flatMap(([seconds, name, input], at) => [
    item(seconds, { type: 'function_call', name, call_id: `c${at}`, arguments: JSON.stringify(input) }),
    item(seconds, { type: 'function_call_output', call_id: `c${at}`, output: 'Process running with session ID 7' }),
    usage(100_000 + at, 100_000),
  ]);
  const box = makeSandbox();
  box.write('app/t.jsonl', asLines([{ type: 'session_meta', payload: { id: 'one' } }, ...rows]));
  const { levers } = JSON.parse(box.tersel(['replay', 't.jsonl', '--prices', 'flat', '--json']).stdout);
  // A request reads 100,000 tokens from the cache, at the flat price.
  return Math.abs(Math.round(levers.waits.dollarsSaved / 0.0315));
}

test('replay drops the polls that one long wait would have covered', () => {
  const launch = [0, 'exec_command', { cmd: 'make' }];
  const poll = (seconds, chars = '') => [seconds, 'write_stdin', { session_id: 7, chars }];
  expect(droppedOf([launch, poll(10), poll(40), poll(70), poll(100)])).toBe(3);
  expect(droppedOf([launch, poll(10), poll(200), poll(300), poll(330)])).toBe(2);
  expect(droppedOf([launch, poll(10), poll(40, 'y\n'), poll(70)])).toBe(0);
});
