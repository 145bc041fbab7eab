import { LANGS, type Lang } from '../style.ts';
import { readLines } from './blocks.ts';
import { english } from './en/index.ts';
import { mask } from './mask.ts';
import { type Group, groupLines } from './paragraphs.ts';
import { exactly, type Language, oneOf } from './phrase.ts';
import { portuguese } from './pt/index.ts';
import { rewrite } from './rewrite.ts';

/** Words that are frequent in one language and rare in the others. "a" and "as" mean different things in each. */
const SIGNS: Record<Lang | 'other', RegExp> = {
  en: exactly(
    oneOf('the and of to is are with you that this it be should must not when before please always never from your we'),
  ),
  pt: exactly(
    oneOf(
      'não você é são um uma com os ao à da dos das na em seu sua também deve sempre isso ou pelo pela já está muito nós',
    ),
  ),
  other: exactly(
    oneOf(
      'el los las y una con del usted siempre es le les et est une des pour vous dans il di che è per gli und der die nicht ist mit het een niet',
    ),
  ),
};

/** The language that most of the telling words are in, if any is ahead. */
function detectLanguage(text: string): Lang | 'other' | undefined {
  const words = text.replace(/`[^`]*`/g, ' ').split(/[\s.,;:!?*()]+/);
  const [first, second] = Object.entries(SIGNS)
    .map(([name, signs]) => ({
      name: name as keyof typeof SIGNS,
      count: words.filter((word) => signs.test(word)).length,
    }))
    .sort((a, b) => b.count - a.count);
  return first && first.count > (second?.count ?? 0) ? first.name : undefined;
}

export interface ShrinkOptions {
  /** Without it, each paragraph's language is detected. */
  lang?: Lang;
  ultra?: boolean;
}

const BUILDERS: Record<Lang, () => Language> = { en: english, pt: portuguese };
const built: Partial<Record<Lang, Language>> = {};

/** Real text settles in about six rounds. */
const MAX_ROUNDS = 24;

/** Repeats `step` until it changes nothing. A text that does not settle stays as it was, so this is idempotent. */
function settle(source: string, step: (text: string) => string): string {
  for (let round = 0, text = source; round < MAX_ROUNDS; round++) {
    const next = step(text);
    if (next === text) return text;
    text = next;
  }
  return source;
}

function firstChange(text: string, lang: Lang, ultra: boolean): string {
  built[lang] ??= BUILDERS[lang]();
  const language = built[lang];
  for (const stage of ultra ? [...language.stages, language.ultra] : language.stages) {
    const next = stage.reduce((current, phrase) => rewrite(current, phrase, language), text);
    if (next !== text) return next;
  }
  return text;
}

const proseOf = ({ lines, prose }: Group): string => (prose ? lines.map(({ text }) => text).join(' ') : '');

/** The language of each group. A paragraph too short to tell has that of the file. */
function languagesOf(groups: Group[], lang?: Lang): (string | undefined)[] {
  const usual = lang ?? detectLanguage(groups.map(proseOf).join(' '));
  return groups.map((group) => (group.prose ? (detectLanguage(proseOf(group)) ?? usual) : undefined));
}

function shrinkOnce(source: string, { lang, ultra = false }: ShrinkOptions): string {
  let text = source;
  for (const one of lang ? [lang] : LANGS) {
    const groups = groupLines(readLines(text));
    const languages = languagesOf(groups, lang);
    if (!languages.includes(one)) continue;
    const masked = mask(groups.map(({ lines }, at) => ({ lines, prose: languages[at] === one })));
    text = masked.restore(settle(masked.text, (prose) => firstChange(prose, one, ultra)));
  }
  return text;
}

/**
 * Shortens the prose of a Markdown text, and keeps every line, block and protected span. The result is a fixed point,
 * so a second run changes nothing. Throws a SyntaxError when a managed block has lost a marker.
 */
export function shrinkMarkdown(source: string, options: ShrinkOptions = {}): string {
  return settle(source, (text) => shrinkOnce(text, options));
}
