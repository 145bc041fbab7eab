import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { OFF_NOTICE, ON_NOTICE, REMINDER, RULES } from '../../rules/text.ts';
import { BURIED_ERROR, noisyLog, savedPath } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { answer } from '../shared/runtime/run-hook.ts';
import { dialect } from './dialect.ts';

const LOG = noisyLog(15_000);
const PATHS = Array.from({ length: 4000 }, (_, at) => `src/folder${at % 40}/file${at}.ts`);
const HOOK = [process.execPath, resolve('dist/hook-claude.js')];
const fixture = (name) => JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures', `${name}.json`), 'utf8'));

function open(env = {}) {
  const box = makeSandbox();
  Object.assign(box.env, env);
  let calls = 0;
  const payload = (name, more) => ({
    ...fixture(name),
    session_id: 's',
    cwd: box.project,
    transcript_path: join(box.home, 's.jsonl'),
    tool_use_id: `t${calls++}`,
    ...more,
  });
  const send = (name, more) => answer(dialect, payload(name, more), box.machine);
  const context = async (name, more) => (await send(name, more))?.hookSpecificOutput.additionalContext;
  const shell = (stdout, command = 'make') => ({
    tool_input: { command },
    tool_response: { stdout, stderr: '', interrupted: false },
  });
  const bash = async (stdout, more) =>
    (await send('PostToolUse.Bash', { ...shell(stdout), ...more }))?.hookSpecificOutput.updatedToolOutput.stdout;
  return {
    box,
    payload,
    send,
    context,
    shell,
    bash,
    say: (prompt) => send('UserPromptSubmit', { prompt }),
    hear: () => context('UserPromptSubmit'),
  };
}

describe('rules', () => {
  test('start, resume and ten prompts put them in context once', async () => {
    const { context, hear } = open();
    const heard = [await context('SessionStart.startup'), await context('SessionStart.resume')];
    for (let turn = 0; turn < 10; turn++) heard.push(await hear());
    expect(heard).toEqual([RULES, undefined, ...Array(10).fill(REMINDER)]);
  });

  test('they come again after clear and compaction, and once to a subagent', async () => {
    const { context } = open();
    const events = [
      'SessionStart.clear',
      'SessionStart.compact',
      'SessionStart.fork',
      'SubagentStart',
      'SubagentStart',
      'UserPromptSubmit.task-notification',
    ];
    const heard = [];
    for (const name of events) heard.push(await context(name));
    expect(heard).toEqual([RULES, RULES, undefined, RULES, undefined, undefined]);
  });

  test('a broken settings file is shown to the user', async () => {
    const { box, send } = open();
    const path = box.write('.config/tersel/config.json', '{"defaultMode": "sometimes"}');
    expect(await send('SessionStart.startup')).toEqual({
      systemMessage: expect.stringContaining(`${path}: "defaultMode" is "sometimes"`),
    });
  });
});

describe('the switch', () => {
  test('off stops compression and tells the model once; on does not repeat the rules', async () => {
    const { context, say, hear, bash } = open();
    await context('SessionStart.startup');
    expect(await say('/toggle')).toEqual({ decision: 'block', reason: 'tersel is off for this conversation.' });
    expect([await hear(), await hear(), await bash(LOG), await context('SubagentStart')]).toEqual([
      OFF_NOTICE,
      undefined,
      undefined,
      undefined,
    ]);
    expect(await context('SessionStart.startup', { session_id: 'other' })).toBe(RULES);
    await say('/toggle');
    expect([await hear(), await hear()]).toEqual([ON_NOTICE, REMINDER]);
  });

  test('off outlasts compaction, after which on brings the whole rules', async () => {
    const { context, say, hear } = open();
    await say('Tersel off.');
    expect([await context('SessionStart.compact'), await hear()]).toEqual([undefined, undefined]);
    await say('turn tersel on');
    expect(await hear()).toBe(RULES);
  });

  test("the default lasts, keeps the file's comments, and yields to the variable", async () => {
    const { box, context, say } = open();
    const path = box.write('.config/tersel/config.json', '{ /* mine */ }');
    await say('/toggle default off');
    expect(box.read(path)).toBe('{"defaultMode": "off" /* mine */ }');
    expect(await context('SessionStart.startup', { session_id: 'next' })).toBeUndefined();
    box.env.TERSEL_DEFAULT_MODE = 'on';
    expect(await context('SessionStart.startup', { session_id: 'third' })).toBe(RULES);
  });

  test.each(['why is tersel off?', 'tersel off and fix the bug', 'what does /toggle do', '/toggle-dark-mode'])(
    '"%s" is an ordinary prompt',
    async (prompt) => {
      expect((await open().say(prompt)).hookSpecificOutput.additionalContext).toBe(REMINDER);
    },
  );

  test("a wrong argument gets the usage, and the user's own /toggle is not taken over", async () => {
    const { box, say } = open();
    expect((await say('/toggle maybe')).reason).toMatch(/^Use \/toggle/);
    box.write('.claude/commands/toggle.md', 'Flip the theme');
    expect((await say('/toggle')).decision).toBeUndefined();
  });
});

describe('tool results', () => {
  const short = expect.stringContaining(BURIED_ERROR);
  const blocks = (text) => [{ type: 'text', text }];

  test.each([
    ['Bash', { stdout: LOG }, { stdout: short }],
    [
      'Grep.content',
      { content: PATHS.map((path) => `${path}:1:match`).join('\n') },
      { content: expect.stringContaining('[tersel:') },
    ],
    ['Grep.files_with_matches', { filenames: PATHS }, { filenames: expect.toSatisfy((names) => names.length < 2000) }],
    ['Glob', { filenames: PATHS }, { filenames: expect.toSatisfy((names) => names.length < 2000) }],
    ['WebFetch', { result: LOG }, { result: short }],
    ['WebSearch', { results: [LOG] }, { results: [short] }],
    ['Agent', { content: blocks(LOG) }, { content: blocks(short) }],
  ])('%s comes back in its own shape', async (tool, given, expected) => {
    const response = fixture(`PostToolUse.${tool}`).tool_response;
    const reply = await open().send(`PostToolUse.${tool}`, { tool_response: { ...response, ...given } });
    expect(reply).toEqual({
      hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: { ...response, ...expected } },
    });
  });

  test.each([
    [blocks(LOG), blocks(short)],
    [LOG, short],
  ])('an MCP result comes back in its own shape %#', async (tool_response, expected) => {
    expect((await open().send('PostToolUse.mcp.text', { tool_response })).hookSpecificOutput.updatedToolOutput).toEqual(
      expected,
    );
  });

  test.each([
    ['Read', { tool_response: { type: 'text', file: { content: LOG } } }],
    ['Bash', { tool_response: LOG }],
    ['Bash', { tool_response: { stdout: 'x'.repeat(60) } }],
    ['Bash', { tool_response: { stdout: LOG, backgroundTaskId: 'b' } }],
    ['Bash', { tool_response: { stdout: LOG }, cursor_version: '3' }],
    ['Agent.async', {}],
    ['mcp.text', { tool_response: [...blocks(LOG), { type: 'image' }] }],
    ['mcp.text', { tool_name: 'mcp__fs__read_file', tool_response: blocks(LOG) }],
  ])('%s is left alone %#', async (tool, more) => {
    expect(await open().send(`PostToolUse.${tool}`, more)).toBeUndefined();
  });

  test('a pointer names only what this agent still has in context', async () => {
    const { bash, send } = open();
    const isPointer = async (more) => (await bash(LOG, more)).startsWith('[tersel: same output');
    expect([await isPointer({ tool_use_id: 'same' }), await isPointer({ tool_use_id: 'same' })]).toEqual([
      false,
      false,
    ]);
    expect(await isPointer({ agent_id: 'sub' })).toBe(false);
    expect([await isPointer(), await isPointer()]).toEqual([true, false]);
    for (const event of ['PreCompact', 'SessionStart.compact']) {
      await send(event);
      expect(await isPointer()).toBe(false);
    }
  });

  test('the saved original is whole, and reading it is never compressed', async () => {
    const { box, bash, shell } = open();
    const path = savedPath(await bash(LOG));
    expect([dirname(path), box.read(path)]).toEqual([join(box.home, 's/tool-results/tersel'), LOG]);
    expect(await bash(LOG, shell(LOG, `grep -v nothing ${path}`))).toBeUndefined();
  });

  test("only the client's preview is credited for a huge output", async () => {
    const { box, bash } = open();
    const huge = noisyLog(5_000_000);
    const text = await bash('', {
      tool_response: { stdout: huge.slice(0, 30_000), persistedOutputPath: box.write('full.txt', huge) },
    });
    const { calls, charsBefore, charsAfter } = JSON.parse(box.tersel(['stats', '--json']).stdout);
    expect([calls, charsAfter, text.includes(BURIED_ERROR)]).toEqual([1, text.length, true]);
    expect(charsBefore).toBeLessThan(2300);
    expect(charsAfter).toBeLessThan(charsBefore);
  });
});

test('whatever the event and the settings, a shell command is neither rewritten nor permitted', async () => {
  const { box, send, shell } = open();
  box.write('.config/tersel/config.json', '{"budgets":{"readLines":5,"searchResults":5,"agentPromptChars":500}}');
  const event = fc.constantFrom('PreToolUse', 'PermissionRequest', 'PostToolUse', 'PostToolUseFailure');
  const command = fc.oneof(fc.constantFrom('cat big.ts', 'rg x', 'rm -rf build'), fc.string());
  const property = fc.asyncProperty(
    event,
    command,
    fc.constantFrom('', LOG),
    async (hook_event_name, typed, output) => {
      const { hookSpecificOutput = {}, ...rest } =
        (await send('PostToolUse.Bash', { ...shell(output, typed), hook_event_name })) ?? {};
      expect(['hookEventName', 'updatedToolOutput', 'additionalContext']).toEqual(
        expect.arrayContaining(Object.keys(hookSpecificOutput)),
      );
      expect(rest).toEqual({});
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describe('the process', () => {
  test.each(['', '{"a":', '[]', Buffer.from([0xff, 0, 0x80])])(
    'bad input passes in silence, and doctor shows it %#',
    (input) => {
      const box = makeSandbox();
      expect(box.run(HOOK, { input })).toMatchObject({ status: 0, stdout: '', stderr: '' });
      expect(box.tersel(['doctor'])).toMatchObject({
        status: 1,
        stdout: expect.stringContaining('is not a JSON object'),
      });
    },
  );

  test('32 hooks at once are all counted, and multi-byte text survives the pipe', async () => {
    const { box, payload, shell } = open();
    const logs = Array.from({ length: 32 }, (_, at) => noisyLog(25_000, at * 1000).replaceAll('worker', '作業者🙂'));
    const runs = await Promise.all(
      logs.map((log) => box.start(HOOK, { input: JSON.stringify(payload('PostToolUse.Bash', shell(log))) })),
    );
    expect(
      runs.map(({ stdout }) => box.read(savedPath(JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout))),
    ).toEqual(logs);
    expect(JSON.parse(box.tersel(['--stats', '--json']).stdout)).toMatchObject({ calls: 32, damagedLines: 0 });
  });

  test('under umask 000 state is private, holds no argument, and an id cannot leave its folder', () => {
    const { box, payload, shell } = open();
    const call = {
      ...shell(LOG, 'API_TOKEN=fake123 deploy --password fake456'),
      session_id: '../../../../out',
      agent_id: '../x',
    };
    const { stdout } = box.run(['/bin/sh', '-c', 'umask 000; exec "$@"', 'sh', ...HOOK], {
      input: JSON.stringify(payload('PostToolUse.Bash', call)),
    });
    const state = box.snapshot('.local/state');
    expect(Object.keys(state).filter((path) => /recent.*\.jsonl$/.test(path))).toHaveLength(1);
    expect(new Set(Object.values(state).map((entry) => entry.slice(0, 3)))).toEqual(new Set(['700', '600']));
    expect(JSON.stringify(state)).not.toMatch(/fake123|fake456/);
    const path = savedPath(JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout);
    expect([path, dirname(path)].map((one) => statSync(one).mode & 0o777)).toEqual([0o600, 0o700]);
  });
});
