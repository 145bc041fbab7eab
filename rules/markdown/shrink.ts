import { LANGS, type Lang } from '../style.ts';
import { readLines } from './blocks.ts';
import { english } from './en/index.ts';
import { detectLanguage } from './language.ts';
import { mask } from './mask.ts';
import { type Group, groupLines } from './paragraphs.ts';
import type { Language } from './phrase.ts';
import { portuguese } from './pt/index.ts';
import { rewrite } from './rewrite.ts';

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
