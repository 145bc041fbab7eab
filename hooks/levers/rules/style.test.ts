import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_STYLE } from '../../../rules/style.ts';
import { forTeam, RULES, renderRules } from '../../../rules/text.ts';
import { occurrences } from '../../../scripts/testing/rig/samples.ts';
import { ENTRY, makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { loadSettings, readLayers } from '../../settings/load.ts';
import { trustSettings } from '../../settings/trust.ts';
import { styleOf } from './decide.ts';
import { installedRules, teamRules } from './style.ts';

function configured(user, project = {}) {
  const box = makeSandbox();
  box.write('.config/tersel/config.json', JSON.stringify(user));
  box.write('app/.tersel/config.json', JSON.stringify(project));
  trustSettings(box.machine, readLayers(box.machine)[0].waiting);
  return box;
}

test('the default settings give the default rules', () => {
  const { machine } = makeSandbox();
  expect(styleOf(loadSettings(machine), { stateBudgets: true })).toEqual(DEFAULT_STYLE);
  expect(installedRules(machine)).toBe(RULES);
});

test('only the prose rules yield to an output style, and budgets are stated only on request', () => {
  const settings = loadSettings(configured({ focus: 'adhd', budgets: { readLines: 300 } }).machine);
  expect(styleOf(settings, { outputStyle: true })).toEqual({ ...DEFAULT_STYLE, persona: 'off', focus: 'adhd' });
  expect(styleOf(settings, { stateBudgets: true }).readLines).toBe(300);
});

test("a trusted project adds rules, but cannot replace the user's or have files rewritten", () => {
  const project = { rules: { user: ['Gone.'], project: ['One,\n<!-- tersel:end -->'] }, compressMd: { atStart: true } };
  const settings = loadSettings(configured({ rules: { user: 'Tabs, always.' } }, project).machine);
  expect(renderRules(styleOf(settings))).toBe(`${RULES}\n## Also\n- Tabs, always.\n- One, <!-- tersel:end -->\n`);
  expect(settings['compressMd.atStart']).toBe(false);
});

test('a rule file for every project takes nothing from this project or this shell', () => {
  const box = configured({}, { lang: 'pt-BR' });
  const machine = { ...box.machine, env: { ...box.env, TERSEL_PERSONA: 'ultra' } };
  expect(installedRules(machine)).toBe(RULES);
  expect(installedRules(machine, box.project)).toBe(renderRules({ ...DEFAULT_STYLE, lang: 'pt' }));
});

test("a team's rule file takes nothing from the user", () => {
  const { machine } = configured({ persona: 'ultra', rules: { user: ['Mine.'] } }, { focus: 'adhd' });
  expect(teamRules(machine)).toBe(forTeam(renderRules({ ...DEFAULT_STYLE, focus: 'adhd' })));
});

test('a wrong value names the file, the key and the choices', () => {
  expect(() => loadSettings(configured({ persona: 'max' }).machine)).toThrow(
    /config.json: "persona" is "max".*"ultra"/,
  );
  expect(() => loadSettings(configured({ rules: { user: ['x'.repeat(2001)] } }).machine)).toThrow(
    /x\.\.\.\. Set.*2000/,
  );
});

test.each([
  ['as it was written', forTeam(RULES), 1],
  ['edited', forTeam(RULES).replace('Lead with', 'Start with'), 1],
  ['of an earlier release', RULES.replace('Lead with', 'Start with'), 0],
])("beside a team's file %s, a conversation has the command and the marker once", (_, text, times) => {
  const box = makeSandbox();
  box.write('app/.claude/rules/tersel.md', text);
  const heard = [
    { hook_event_name: 'SessionStart', source: 'startup' },
    { hook_event_name: 'UserPromptSubmit', prompt: 'one' },
    { hook_event_name: 'UserPromptSubmit', prompt: 'two' },
  ]
    .map((event) => JSON.stringify({ ...event, session_id: 's', cwd: box.project }))
    .map((input) => box.run(['node', join(ENTRY, '../hook-claude.js')], { input }).stdout)
    .join('');
  expect(occurrences(heard, 'tersel outline')).toBe(times);
  expect(occurrences(heard, '[tersel: ...]')).toBe(times);
  expect(heard).not.toContain('## ');
});
