import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const CONSENT = { enabled: true, hooks: { allowConversationAccess: true } };
const HERMES = '.hermes/config.yaml';
const GRANT = '    tersel:\n      allow_tool_override: false\n';

/** Each row is a file as the client leaves it while tersel is installed, and as it must be afterwards. */
const ROWS = {
  claude: [
    [
      '.claude.json',
      json({ pluginUsage: { 'tersel@skills-dir': {} }, skillUsage: { 'tersel-review': {}, 'tersel-mine': {} } }),
      json({ skillUsage: { 'tersel-mine': {} } }),
    ],
  ],
  cline: [
    [
      '.cline/data/settings/global-settings.json',
      json({ disabledPlugins: ['HOME/.cline/plugins/tersel.js', 'other.js'] }),
      json({ disabledPlugins: ['other.js'] }),
    ],
  ],
  gemini: [['.gemini/mcp-server-enablement.json', json({ db: {}, tersel: { enabled: false } }), json({ db: {} })]],
  pi: [
    [
      '.pi/agent/settings.json',
      json({ packages: ['npm:a', { source: './tersel', skills: [] }] }),
      json({ packages: ['npm:a'] }),
    ],
  ],
  openclaw: [
    [
      '.openclaw/openclaw.json',
      json({ plugins: { allow: ['a', 'tersel'], entries: { tersel: CONSENT } } }),
      json({ plugins: { allow: ['a'] } }),
    ],
    [
      '.openclaw/openclaw.json',
      json({ plugins: { allow: ['tersel'], entries: { tersel: CONSENT } } }),
      json({ plugins: { allow: ['tersel'] } }),
    ],
    ['.openclaw/openclaw.json', '{ plugins: { entries: { tersel: {} } } }', '{ plugins: { entries: { tersel: {} } } }'],
  ],
  hermes: [
    [HERMES, `plugins:\n  enabled:\n  - tersel\n  entries:\n${GRANT}model: a\n`, 'plugins:\n  enabled: []\nmodel: a\n'],
    [
      HERMES,
      `plugins:\r\n  disabled:\r\n    - tersel\r\n    # Slow.\r\n    - b\r\ntags:\r\n  - tersel\r\n`,
      `plugins:\r\n  disabled:\r\n    # Slow.\r\n    - b\r\ntags:\r\n  - tersel\r\n`,
    ],
    [
      HERMES,
      `plugins:\n  enabled:\n  - a\n  - tersel\n  entries:\n${GRANT}    a:\n      tags:\n      - tersel\n`,
      'plugins:\n  enabled:\n  - a\n  entries:\n    a:\n      tags:\n      - tersel\n',
    ],
    [HERMES, `plugins:\n  entries:\n${GRANT}      mine: 1\n`, `plugins:\n  entries:\n${GRANT}      mine: 1\n`],
  ],
};

test.each(Object.entries(ROWS).flatMap(([id, rows]) => rows.map((row) => [id, ...row])))(
  'uninstall takes out what %s wrote about tersel in %s, and nothing else (%#)',
  (id, path, during, after) => {
    const box = makeSandbox();
    box.tersel(['install', id]);
    box.write(path, during.replace('HOME', box.home));
    expect(box.tersel(['uninstall']).status).toBe(0);
    expect(box.read(path)).toBe(after);
  },
);

test("entries that were there before the install are the user's, also after an update", () => {
  const box = makeSandbox();
  const settings = json({ enabledPlugins: { 'tersel@skills-dir': true } });
  box.write('.claude/settings.json', settings);
  for (const args of [['install', 'claude'], ['update'], ['uninstall']]) box.tersel(args);
  expect(box.read('.claude/settings.json')).toBe(settings);
});

test('a dry run lists the removal, and a read-only file does not stop the uninstall', () => {
  const box = makeSandbox();
  box.tersel(['install', 'claude']);
  const state = json({ pluginUsage: { 'tersel@skills-dir': {} } });
  const path = box.write('.claude.json', state);
  expect(box.tersel(['uninstall', '--dry-run']).stdout).toContain('change ~/.claude.json\n    removes the entries');
  chmodSync(path, 0o444);
  expect(box.tersel(['uninstall']).status).toBe(0);
  expect(box.read(path)).toBe(state);
});

test("in Codex the approvals of the user's hooks follow them to their new places", () => {
  const box = makeSandbox();
  const hook = (command) => ({ type: 'command', command });
  const file = box.write('.codex/hooks.json', json({ hooks: { SessionStart: [{ hooks: [hook('first')] }] } }));
  box.write('.codex/config.toml', '# Mine\n');
  box.tersel(['install', 'codex']);
  const { hooks } = JSON.parse(box.read(file));
  hooks.SessionStart.push({ hooks: [hook('last')] });
  hooks.PreCompact[0].hooks.push(hook('joined'));
  box.write(file, json({ hooks }));
  const approvals = (places) =>
    Object.entries(places)
      .map(([hash, place]) => `\n[hooks.state."${file}:${place}"]\ntrusted_hash = "${hash}"\n`)
      .join('');
  const users = { first: 'session_start:0:0', last: 'session_start:2:0', joined: 'pre_compact:0:1' };
  const own = { a: 'session_start:1:0', b: 'pre_compact:0:0' };
  box.write('.codex/config.toml', box.read('.codex/config.toml') + approvals({ ...own, ...users }));
  box.tersel(['uninstall']);
  const moved = approvals({ ...users, last: 'session_start:1:0', joined: 'pre_compact:0:0' });
  expect(box.read('.codex/config.toml')).toBe(`# Mine\n${moved}`);
});
