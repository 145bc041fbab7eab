import { lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runConfig, splitConfig } from '../../hooks/commands/config.ts';
import { loadSettings } from '../../hooks/settings/load.ts';
import { SCHEMA } from '../../hooks/settings/schema.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';

const USER = '.config/tersel/config.json';
const PROJECT = 'app/.tersel/config.json';

/** Runs what follows `/tersel config`. */
function typeConfig(machine, args) {
  const { words, scope } = splitConfig(args);
  return runConfig(machine, words, scope);
}

test('set and reset keep comments, encoding, line endings, mode and symlink', () => {
  const box = makeSandbox();
  const text = '\uFEFF{\r\n    // mine\r\n    "lang": "en" // why\r\n}\r\n';
  const real = box.write('dotfiles/tersel.json', Buffer.from(text, 'utf16le'), 0o640);
  mkdirSync(`${box.home}/.config/tersel`, { recursive: true });
  symlinkSync(real, `${box.home}/${USER}`);
  expect(box.tersel(['config', 'set', 'budgets.readLines', '300']).status).toBe(0);
  expect(readFileSync(real, 'utf16le')).toContain('"en", // why\r\n    "budgets": {\r\n        "readLines": 300');
  expect(box.tersel(['config', 'get', 'budgets.readLines']).stdout).toBe('300\n');
  expect(box.tersel(['config', 'reset', 'budgets.readLines']).stdout).toContain('Removed budgets.readLines = 300');
  expect(readFileSync(real, 'utf16le')).toBe(text);
  expect([lstatSync(`${box.home}/${USER}`).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
});

test('list says where each value came from, and set says what hides it', () => {
  const box = makeSandbox();
  const env = { TERSEL_FOCUS: 'adhd' };
  box.tersel(['config', 'set', 'lang', 'pt-BR']);
  box.tersel(['config', 'set', '--project', 'persona', 'ultra']);
  const { settings } = JSON.parse(box.tersel(['config', 'list', '--json'], { env }).stdout);
  expect(settings.slice(0, 4).map(({ value, source }) => `${value} ${source}`)).toEqual([
    'on default',
    'ultra project',
    'adhd environment',
    'pt user',
  ]);
  expect(box.tersel(['config', 'set', 'persona', 'lite']).stdout).toContain(`${PROJECT} overrides it here.`);
  expect(box.tersel(['config', 'path', '--project']).stdout).toBe(`${box.home}/${PROJECT}\n`);
});

test.each([
  [['set', 'persna', 'ultra'], /Did you mean "persona"/],
  [['set', 'persona', 'max'], /persona takes one of "off"/],
  [['set', 'compress.maxChars', '5'], /200 or more/],
  [['set', 'rules.user', '["open'], /list of sentences/],
  [['set', '--project', 'compressMd.atStart', 'on'], /project's file cannot set/],
  [['get'], /name a setting/],
  [['constructor'], /config takes/],
])('config %j is a usage error that changes nothing', (args, message) => {
  const box = makeSandbox();
  const before = box.snapshot();
  expect(box.tersel(['config', ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(box.snapshot()).toEqual(before);
});

test.each([
  ['{"persona":', 0o600, /config\.json/],
  ['{"version": 2}', 0o600, /newer tersel/],
  ['{}', 0o400, /read-only/],
])('%s with mode %o is refused and left alone', (text, mode, message) => {
  const box = makeSandbox();
  box.write(USER, text, mode);
  expect(() => typeConfig(box.machine, 'set lang pt')).toThrow(message);
  expect(box.read(USER)).toBe(text);
});

test('a wrong value is shown by list, and can be fixed', () => {
  const box = makeSandbox();
  box.write(USER, '{"persona": "max", "lnag": "pt"}');
  const { failed, lines } = typeConfig(box.machine, 'list');
  expect([failed, ...lines.slice(-2)]).toEqual([
    true,
    expect.stringContaining('"lnag" is no setting'),
    expect.stringContaining('is "max"'),
  ]);
  expect(typeConfig(box.machine, 'set persona lite').restyled).toBe(true);
  expect(typeConfig(box.machine, 'get persona').lines).toEqual(['lite']);
});

test.each([
  '{"compress": false}',
  '{"compress.enabled": false, "compress.maxChars": 300}',
  '{"compress": {"enabled": false, "maxChars": 1, "maxChars": 300}}',
])('every way to write a key is set and reset: %s', (text) => {
  const box = makeSandbox();
  box.write(USER, text);
  typeConfig(box.machine, 'set compress.maxChars 900');
  expect(loadSettings(box.machine)).toMatchObject({ 'compress.enabled': false, 'compress.maxChars': 900 });
  typeConfig(box.machine, 'reset');
  expect(JSON.parse(box.read(USER))).toEqual({});
});

test('a rule typed in a conversation is one rule, and a list can be JSON', () => {
  const { machine } = makeSandbox();
  typeConfig(machine, 'set rules.project "Use tabs, always." --project');
  typeConfig(machine, 'set compress.bypass ["git diff", "make"]');
  expect(loadSettings(machine)).toMatchObject({
    'rules.project': ['Use tabs, always.'],
    'compress.bypass': ['git diff', 'make'],
  });
});

test('the JSON Schema has every setting, nested and with its dot', () => {
  const { properties } = JSON.parse(readFileSync('rules/generated/config.schema.json', 'utf8'));
  for (const [key, setting] of Object.entries(SCHEMA)) {
    const [group, name] = key.split('.');
    expect(properties[key].default).toEqual(setting.default);
    if (name) expect(properties[group].properties[name].$ref).toBe(`#/properties/${key}`);
  }
  expect(properties.persona.enum).toEqual(['off', 'lite', 'full', 'ultra']);
  expect(properties['compress.maxChars']).toMatchObject({ type: 'integer', minimum: 200 });
});

test('a persona setting refreshes the installed rule files, and a project reaches only its own', () => {
  const box = makeSandbox();
  box.tersel(['--only', 'codex,kiro']);
  const files = () => ['.codex/AGENTS.md', 'app/.kiro/steering/tersel.md'].map(box.read);
  const before = files();
  expect(box.tersel(['config', 'set', 'persona', 'ultra']).stdout).toContain('Refreshed ~/.codex/AGENTS.md');
  box.tersel(['config', 'set', '--project', 'rules.project', 'Use tabs.']);
  box.tersel(['update']);
  expect(files().map((text) => [text.includes('Fragments are fine'), text.includes('Use tabs.')])).toEqual([
    [true, false],
    [true, true],
  ]);
  box.tersel(['config', 'reset']);
  box.tersel(['config', 'reset', '--project']);
  expect(files()).toEqual(before);
  expect(box.read('.local/share/tersel/program/config.schema.json')).toContain('"persona"');
});
