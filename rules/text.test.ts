import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { renderChange } from './change.ts';
import { PROMPT_COMMANDS } from './prompts.ts';
import { DEFAULT_STYLE, FOCUSES, LANGS, PERSONAS } from './style.ts';
import {
  CHANGE_NOTICE,
  forTeam,
  OFF_NOTICE,
  ON_NOTICE,
  REMINDER,
  RULES,
  RULES_TITLE,
  renderReminder,
  renderRules,
} from './text.ts';

const STYLES = PERSONAS.flatMap((persona) =>
  FOCUSES.flatMap((focus) => LANGS.map((lang) => ({ ...DEFAULT_STYLE, persona, focus, lang }))),
);
const BARE = { ...DEFAULT_STYLE, persona: 'off', code: false, reading: false };

test('the default texts stay within their token budgets', () => {
  expect(countTokens(RULES)).toBeLessThanOrEqual(900);
  for (const text of [REMINDER, ON_NOTICE, OFF_NOTICE, CHANGE_NOTICE])
    expect(countTokens(text)).toBeLessThanOrEqual(30);
});

test.each(STYLES)('$persona, focus $focus, $lang is within budget and has seven rungs', (style) => {
  const rules = renderRules({ ...style, readLines: 2000, searchResults: 1000 });
  expect(countTokens(rules)).toBeLessThanOrEqual(650);
  expect(countTokens(renderReminder(style))).toBeLessThanOrEqual(30);
  expect(rules.startsWith(RULES_TITLE)).toBe(true);
  expect(rules.match(/^\d\./gm)).toHaveLength(7);
  expect(rules).toMatch(style.lang === 'en' ? /^[\n -~]+$/ : /^[\n -~À-ÿ]+$/);
});

test.each(STYLES.filter(({ persona, focus }) => persona !== 'off' || focus !== 'off'))(
  '$persona, focus $focus, $lang is limited to chat replies',
  (style) => {
    const sections = renderRules(style)
      .split('\n## ')
      .filter((part) => /^(Repl|Resp|Struc|Estru).*\n.*\n-/.test(part));
    expect(sections).toHaveLength(Number(style.persona !== 'off') + Number(style.focus !== 'off'));
    for (const text of [...sections, renderReminder(style)]) {
      expect(text).toMatch(/chat replies|respostas no chat/);
      expect(text).toMatch(/commits, pull requests, docs (?:and|or|e|ou) (?:comments|comentários)/i);
    }
    for (const text of sections) expect(text).toMatch(/never \w+ existing ones|nunca \w+ os existentes/);
  },
);

test.each(STYLES)('$persona, focus $focus, $lang asks for fewer requests and less reasoning', (style) => {
  const wanted = {
    en: [
      'independent calls together',
      'consecutive edits',
      'to-dos',
      'instead of polling',
      'draft the code or the reply',
      'cause, not the symptom',
    ],
    pt: [
      'independentes juntas',
      'edições seguidas',
      'to-dos',
      'em vez de fazer polling',
      'o código nem a resposta',
      'causa, não o sintoma',
    ],
  };
  for (const words of [...wanted[style.lang], 'tersel outline']) expect(renderRules(style)).toContain(words);
});

test.each(STYLES)("$persona, focus $focus, $lang: a team's text names nothing that needs tersel", (style) => {
  const rules = renderRules({ ...style, readLines: 2000, own: ['Use tabs.'] });
  const team = forTeam(rules);
  expect(team.replace(RULES_TITLE, '')).not.toMatch(/tersel/i);
  expect(team.split('\n')).toHaveLength(rules.split('\n').length - 1);

  const [, ...added] = renderChange(team, rules).split('\n');
  expect(added).toEqual([expect.stringContaining('tersel outline'), expect.stringContaining('[tersel: ...]')]);
});

test('a teammate with tersel pays no more, since the addition stands in for the first reminder', () => {
  const team = forTeam(RULES);
  const paid = countTokens(team) + countTokens(renderChange(team, RULES));
  expect(paid).toBeLessThanOrEqual(countTokens(RULES) + countTokens(REMINDER));
});

test("a teammate's own style comes with the addition, and the other sections are not given again", () => {
  const notice = renderChange(forTeam(RULES), renderRules({ ...DEFAULT_STYLE, persona: 'ultra' }));
  expect(notice.match(/^## .*/gm)).toEqual(['## Replies']);
  expect(notice.endsWith(`\n\n${renderChange(forTeam(RULES), RULES)}`)).toBe(true);
});

test('no two styles read the same, and a focus never forbids the steps that it asks for', () => {
  expect(new Set(STYLES.map(renderRules)).size).toBe(STYLES.length);
  expect(new Set(STYLES.map(renderReminder)).size).toBe(STYLES.length);
  expect(renderRules({ ...DEFAULT_STYLE, focus: 'adhd' })).not.toContain('no numbered steps');
});

test('each part switches by itself', () => {
  const headings = (change) => renderRules({ ...BARE, ...change }).match(/(?<=^## ).*/gm);
  expect([renderRules(BARE), renderReminder(BARE)]).toEqual(['', '']);
  expect(headings({ persona: 'lite' })).toEqual(['Replies']);
  expect(headings({ code: true })).toEqual(['Code']);
  expect(headings({ reading: true })).toEqual(['Reading']);
  expect(renderReminder({ ...BARE, code: true })).toBe('tersel: least code.');
  expect(renderRules({ ...BARE, readLines: 300 })).toMatch(/## Reading\n- [^\n]*300 lines[^\n]*\n$/);
  expect(renderRules({ ...DEFAULT_STYLE, own: ['Use tabs.'] })).toBe(`${RULES}\n## Also\n- Use tabs.\n`);
});

test('the review and the audit take their argument and forbid edits', () => {
  const takers = PROMPT_COMMANDS.filter(({ hint }) => hint);
  expect(takers.map(({ name }) => name)).toEqual(['tersel-review', 'tersel-audit']);
  for (const { body } of takers) expect(body('src/a.ts')).toMatch(/Edit nothing.*\n.*: src\/a\.ts\n/);
});
