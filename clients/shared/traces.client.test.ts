import { expect, test } from 'vitest';
import { clientProgram, converse, runInstalled } from '../../scripts/testing/rig/driver.ts';
import { codexTerminal } from '../../scripts/testing/rig/drivers/codex.ts';
import { CONFIG, OPENCLAW } from '../../scripts/testing/rig/drivers/openclaw.ts';
import { install, prepare, SUBJECTS, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';

/** The clients write entries for tersel into their own settings here, and an uninstall must take those out. */

const subject = (id) => SUBJECTS.find((one) => one.id === id);
/** The sandbox's own name, and the permission that the rig's user wrote, have the word too. */
const namesTersel = (box, path) => /(?<!plugin_|tersel_)tersel/.test(box.read(path).replaceAll(box.root, ''));

function expectRemoved(box, paths) {
  const named = () => paths.filter((path) => namesTersel(box, path));
  expect(named()).toEqual(paths);
  expect(runInstalled(box, ['uninstall']).status).toBe(0);
  expect(named()).toEqual([]);
}

function run(box, ...argv) {
  const env = { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_API_KEY: 'not-a-key' };
  const { status, stdout, stderr } = box.run(argv, { env });
  expect(status, stderr).toBe(0);
  return stdout + stderr;
}

test('Claude Code: the counts of use, and the plugin switched off', async () => {
  const { box, begin } = talkTo(subject('claude'));
  await begin({ prompt: '/tersel-review' });
  run(box, clientProgram('claude'), 'plugin', 'disable', 'tersel@skills-dir');
  expectRemoved(box, ['.claude.json', '.claude/settings.json']);
  expect(box.read('.claude.json')).toContain('"demo"');
});

test('Gemini CLI: the extension switched off', () => {
  const { box } = talkTo(subject('gemini'));
  run(box, clientProgram('gemini'), 'extensions', 'disable', 'tersel');
  expectRemoved(box, ['.gemini/extensions/extension-enablement.json']);
});

test('Copilot CLI: the server and a skill switched off', () => {
  const { box } = talkTo(subject('copilot-cli'));
  box.write('.copilot/skills/mine/SKILL.md', '---\nname: mine\ndescription: Mine\n---\n');
  run(box, clientProgram('copilot'), 'mcp', 'disable', 'tersel');
  for (const name of ['tersel-review', 'mine']) run(box, clientProgram('copilot'), 'skill', 'disable', name);
  expectRemoved(box, ['.copilot/settings.json']);
  expect(JSON.parse(box.read('.copilot/settings.json')).disabledSkills).toEqual(['mine']);
});

test('OpenCode: its list of terminal plugins', async () => {
  const { box } = talkTo(subject('opencode'));
  const terminal = await openTerminal(subject('opencode').driver, box);
  await terminal.until('tersel on');
  await terminal.leave();
  expectRemoved(box, ['.local/state/opencode/plugin-meta.json']);
});

test('OpenClaw: the consent, after which it starts with no word of tersel', async () => {
  const box = prepare(subject('openclaw'));
  const config = JSON.parse(box.read(CONFIG));
  box.write(CONFIG, JSON.stringify({ ...config, plugins: { allow: ['memory-core'], slots: config.plugins.slots } }));
  install(subject('openclaw'), box);
  run(box, ...OPENCLAW, 'config', 'set', 'plugins.allow', '["memory-core","tersel"]');
  run(box, ...OPENCLAW, 'plugins', 'enable', 'tersel');
  expectRemoved(box, [CONFIG]);
  const { stdout, stderr } = await converse(subject('openclaw').driver, box);
  expect((stdout + stderr).replaceAll(box.root, '')).not.toContain('tersel');
  expect(JSON.parse(box.read(CONFIG)).plugins.allow).toEqual(['memory-core']);
});

test("Codex: the approvals go, and a later hook of the user's stays approved", async () => {
  const { box } = talkTo(subject('codex'));
  const file = JSON.parse(box.read('.codex/hooks.json'));
  file.hooks.SessionStart.push({ hooks: [{ type: 'command', command: 'echo MY_OWN_HOOK' }] });
  box.write('.codex/hooks.json', JSON.stringify(file));
  const { interactive } = codexTerminal;
  const launch = (...args) => {
    const { argv, env } = interactive.launch(...args);
    return { argv: argv.filter((word) => word !== '--dangerously-bypass-hook-trust'), env };
  };
  const isReady = (screen) => screen.includes('Hooks need review');
  const terminal = await openTerminal({ ...codexTerminal, interactive: { ...interactive, launch, isReady } }, box);
  terminal.press('Down');
  await terminal.until('› 2. Trust all');
  terminal.press('Enter');
  await terminal.until(() => interactive.isReady(terminal.screen()));
  await terminal.leave();

  const approvals = () => box.read('.codex/config.toml').match(/trusted_hash/g).length;
  expect(approvals()).toBeGreaterThan(1);
  expectRemoved(box, ['.codex/config.toml']);
  expect(approvals()).toBe(1);
  expect((await converse(subject('codex').driver, box, { args: [] })).context).toContain('MY_OWN_HOOK');
});
