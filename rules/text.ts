import { DEFAULT_STYLE, type Lang, type Style, type Wording } from './style.ts';
import { EN } from './wording-en.ts';
import { PT } from './wording-pt.ts';

/** The one source of everything the model is told. */

const WORDINGS: Record<Lang, Wording> = { en: EN, pt: PT };

/** The title is the same in every language, because it is how the rules are recognised in a transcript. */
export const RULES_TITLE = '# tersel rules';

type Line = string | false | undefined;

const bullets = (lines: readonly Line[]): string =>
  lines
    .filter(Boolean)
    .map((line) => `- ${line}`)
    .join('\n');

function replies({ persona, focus }: Style, words: Wording): Line[] {
  if (persona === 'off') return [words.language];
  const terse = persona === 'lite' ? [] : [focus === 'off' && words.plain, words.full];
  return [words.language, words.lite, ...terse, persona === 'ultra' && words.ultra, ...words.keep, words.exempt];
}

/** The rules, or '' when every part of them is switched off. */
export function renderRules(style: Style): string {
  const words = WORDINGS[style.lang];
  const bodies: Wording['headings'] = {
    replies: bullets(replies(style, words)),
    structure: style.focus === 'adhd' ? bullets([...words.structure, words.structureExempt]) : '',
    code: style.code ? words.ladder : '',
    reading: bullets([
      ...(style.reading ? words.reading : []),
      style.readLines > 0 && words.readLimit(style.readLines),
      style.searchResults > 0 && words.searchLimit(style.searchResults),
    ]),
    own: bullets(style.own),
  };
  const sections = (Object.keys(bodies) as (keyof typeof bodies)[])
    .filter((name) => bodies[name])
    .map((name) => `## ${words.headings[name]}\n${bodies[name]}`);
  return sections.length > 0 ? `${[RULES_TITLE, ...sections].join('\n\n')}\n` : '';
}

/** The rules as a team commits them: without the command and the marker, which a teammate may not have. */
export function forTeam(rules: string): string {
  const parts = Object.values(WORDINGS).flatMap(({ needsProgram }) => needsProgram);
  return parts.reduce((text, part) => text.replace(part, ''), rules);
}

/** The line that goes with each prompt, or '' when there is nothing to remind of. */
export function renderReminder({ persona, focus, lang, code, reading }: Style): string {
  const words = WORDINGS[lang].reminder;
  const chat = `${words[persona]}${focus === 'adhd' ? words.adhd : ''} ${words.exempt}`;
  const parts = [(persona !== 'off' || focus !== 'off') && chat, code && words.code, reading && words.reading];
  return parts.some(Boolean) ? `tersel: ${parts.filter(Boolean).join(', ')}.` : '';
}

export const RULES = /* @__PURE__ */ renderRules(DEFAULT_STYLE);

export const REMINDER = /* @__PURE__ */ renderReminder(DEFAULT_STYLE);

export const OFF_NOTICE = 'tersel is off: the tersel rules no longer apply. Reply and work in your normal style.';

export const ON_NOTICE = 'tersel is on: the tersel rules given earlier apply again.';

/** Goes before the lines that a team's file leaves out. */
export const INSTALLED_NOTICE = 'tersel is installed, so also:';

/** Goes before the new rules when the style changes in the middle of a conversation. */
export const CHANGE_NOTICE = 'tersel: the rules given earlier no longer apply. Any that follow replace them.';
