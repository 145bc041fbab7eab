import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { OFF_NOTICE, RULES } from '../../rules/text.ts';
import { BURIED_ERROR, noisyLog, savedPath } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { answer } from '../shared/runtime/run-hook.ts';
import { ALLOW, ENABLE, problems } from './config.ts';
import { dialect } from './dialect.ts';

const OPENING = 'SECURITY NOTICE: untrusted.\n\n<<<EXTERNAL_UNTRUSTED_CONTENT id="1f">>>\nSource: API\n---\n';
const CLOSING = '\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="1f">>>';
const LOG = noisyLog(15_000);

const ask = (box, payload) => answer(dialect, { id: 's', ...payload }, box.machine);
const blocks = (text) => [{ type: 'text', text }];

function jsonOf(text, source = 'mcp') {
  return JSON.stringify({ tool: { name: 'ci__log', source }, result: { content: blocks(text), details: {} } }, null, 2);
}

async function throughToolCall(box, json) {
  const call = { toolName: 'tool_call', args: {}, content: blocks(OPENING + json + CLOSING) };
  return (await ask(box, { event: 'tool', call })).text;
}

test('an MCP result stays JSON inside its warning', async () => {
  const box = makeSandbox();
  const output = `"quoted" C:\\path\n${LOG}`;
  const text = await throughToolCall(box, jsonOf(output));
  expect([text.startsWith(OPENING), text.endsWith(CLOSING)]).toEqual([true, true]);
  const shorter = JSON.parse(text.slice(OPENING.length, -CLOSING.length)).result.content[0].text;
  expect([shorter.includes(BURIED_ERROR), box.read(savedPath(shorter))]).toEqual([true, output]);
  expect(await throughToolCall(box, jsonOf(output, 'openclaw'))).toBeUndefined();
});

test.each([0, 1])('an MCP result that OpenClaw cut %i characters into an escape is called incomplete', async (into) => {
  const json = jsonOf(noisyLog(30_000));
  const text = await throughToolCall(
    makeSandbox(),
    `${json.slice(0, json.indexOf('\\n', 19_900) + into)}\n[truncated]`,
  );
  expect([text.includes('incomplete original'), text.endsWith(`\n[truncated]${CLOSING}`)]).toEqual([true, true]);
});

test("beside a workspace's rules the system prompt gets only the switch", async () => {
  const box = makeSandbox();
  const rules = async () => (await ask(box, { event: 'prompt', text: '' })).rules;
  expect(await rules()).toBe(RULES);
  box.write('app/AGENTS.md', RULES);
  expect(await rules()).toBe('');
  await ask(box, { event: 'command', text: '/toggle off' });
  expect([await rules(), await rules()]).toEqual([OFF_NOTICE, OFF_NOTICE]);
});

test.each([
  ['', [ENABLE, ALLOW]],
  ["// Mine: 'x'\n{ url: 'http://a', plugins: { entries: { tersel: { enabled: true, }, }, }, }", [ALLOW]],
  ['{"plugins":{"entries":{"tersel":{"enabled":true,"hooks":{"allowConversationAccess":true}}}}}', []],
])('doctor asks for the consent that is missing from %j', (config, fixes) => {
  const box = makeSandbox();
  box.write('.openclaw/openclaw.json', config);
  const target = { machine: box.machine, root: join(box.home, '.openclaw'), options: [] };
  expect(problems(target).map(({ fix }) => fix)).toEqual(fixes);
});

test('the install and the uninstall say what is left to do in settings that the user wrote', () => {
  const box = makeSandbox();
  const config = (text) => box.write('.openclaw/openclaw.json', text);
  config("{ plugins: { allow: ['memory-core'] }, agents: { defaults: { sandbox: { mode: 'all' } } } }");
  const { stdout } = box.tersel(['install', 'openclaw', '--openclaw-shorten']);
  expect(stdout).toContain('It does not get shorter tool output');
  expect(stdout).toMatch(/First let tersel through plugins\.allow .* Run "openclaw plugins enable tersel" and/);
  expect(box.tersel(['uninstall']).stdout).not.toContain('Take tersel out');

  config('{ plugins: { entries: { tersel: { enabled: true, hooks: { allowConversationAccess: true } } } } }');
  expect(box.tersel(['install', 'openclaw']).stdout).not.toContain('plugins enable');
  expect(box.tersel(['uninstall']).stdout).toContain('Take tersel out of "plugins"');
});

test('doctor fails a plugin that does not load, and only warns of settings that it cannot read', () => {
  const box = makeSandbox();
  box.write('.openclaw/openclaw.json', '{ gateway: { port: 0x4965 } }');
  box.tersel(['install', 'openclaw']);
  expect(box.tersel(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('could not read') });
  const plugin = '.openclaw/extensions/tersel/index.js';
  for (const broken of ['', `import './gone.js';\n${box.read(plugin)}`]) {
    box.write(plugin, broken);
    const stdout = expect.stringMatching(/that loads .*index\.js fails.*\n.*update --only openclaw --force/);
    expect(box.tersel(['doctor'])).toMatchObject({ status: 1, stdout });
  }
  box.tersel(['update', '--only', 'openclaw', '--force']);
  expect(box.tersel(['doctor']).status).toBe(0);
});

/** Calls the installed plugin as OpenClaw would, in a process that has the sandbox's home. */
const HOST = `
const [url, json] = process.argv.slice(1);
const { config, entry, event, prompts } = JSON.parse(require('fs').readFileSync(json, 'utf8'));
import(url).then(async ({ default: plugin }) => {
  const hooks = {};
  plugin.register({
    config,
    runtime: { agent: { session: { getSessionEntry: () => entry } } },
    on: (name, handler) => { hooks[name] = handler; },
    registerCommand() {},
    registerAgentToolResultMiddleware: (handler) => { hooks.result = handler; },
  });
  const { result } = await hooks.result(event, { sessionId: 's' });
  const replies = [];
  for (const context of prompts) replies.push(await hooks.before_agent_reply({ cleanedBody: 'tersel off' }, context));
  console.log(JSON.stringify({ content: result.content, replies }));
});`;

test('the plugin shrinks nothing out of reach, and takes no command from a stranger', () => {
  const box = makeSandbox();
  box.tersel(['--only', 'openclaw', '--openclaw-shorten']);
  const url = pathToFileURL(join(box.home, '.openclaw/extensions/tersel/index.js')).href;
  const result = { content: blocks(LOG), details: { exitCode: 0 } };
  const usual = { config: {}, event: { toolName: 'exec', args: { command: './job' }, result }, prompts: [] };
  const run = (scene) =>
    JSON.parse(box.run(['node', '-e', HOST, url, box.write('scene', JSON.stringify({ ...usual, ...scene }))]).stdout);
  expect(run({ config: { agents: { defaults: { sandbox: { mode: 'all' } } } } }).content).toEqual(result.content);
  expect(run({ entry: { permissionMode: 'workspace' } }).content).toEqual(result.content);
  const { content, replies } = run({ prompts: [{ trigger: 'user', senderId: '7' }, { trigger: 'user' }] });
  expect(content[0].text).toContain('[tersel: cut');
  expect(replies).toMatchObject([null, { handled: true }]);
});

const MANIFEST = '.openclaw/extensions/tersel/openclaw.plugin.json';
const RECORD = '.local/share/tersel/install.json';

/** Whether the installed plugin registers for results, and whether its manifest lets it. */
function asksForResults(box) {
  const url = pathToFileURL(join(box.home, '.openclaw/extensions/tersel/index.js')).href;
  const api = '{ on() {}, registerCommand() {}, registerAgentToolResultMiddleware: () => console.log("asked") }';
  const { stdout } = box.run(['node', '-e', `import(process.argv[1]).then((it) => it.default.register(${api}))`, url]);
  return [stdout.includes('asked'), box.read(MANIFEST).includes('agentToolResultMiddleware')];
}

test.each([
  [[], [], false],
  [['--openclaw-shorten'], [], true],
  [['--openclaw-shorten'], ['--no-openclaw-shorten'], false],
])('after an install with %j, a lost record and an update with %j, shortening is %s', (first, then, isChosen) => {
  const box = makeSandbox();
  box.tersel(['install', 'openclaw', ...first]);
  rmSync(join(box.home, RECORD));
  box.tersel(['update', ...then]);
  expect(asksForResults(box)).toEqual([isChosen, isChosen]);
  expect(box.tersel(['doctor']).stdout.includes('update --openclaw-shorten')).toBe(!isChosen);
});

test('an update takes shortening from an install that had it without the choice', () => {
  const box = makeSandbox();
  box.tersel(['install', 'openclaw', '--openclaw-shorten']);
  box.write(RECORD, box.read(RECORD).replace('"openclaw-shorten"', ''));
  expect(asksForResults(box)).toEqual([true, true]);
  box.tersel(['update']);
  expect(asksForResults(box)).toEqual([false, false]);
});
