import { BLOCK, CODE_SPAN, SPAN } from './mask.ts';

/** How the phrase tables are written. Patterns are regular expressions in which a space also matches a line break. */

export interface Phrase {
  pattern: RegExp;
  /** `$` stands for the group named `k`. */
  to: string;
  /** The next word is no name, so it can take over a capital letter. */
  capitalise?: boolean;
}

export interface Place {
  after?: string;
  notAfter?: string;
  /** The whole next word, or words. */
  before?: string;
  notBefore?: string;
  capitalise?: boolean;
}

export interface Language {
  /** Negations, conditions and modals: no rewrite may lose one. */
  guarded: RegExp;
  /** Words that can be given a capital letter without becoming another name. */
  common: RegExp;
  /** A stage runs once those before it find nothing, since a phrase is recognised by its articles too. */
  stages: Phrase[][];
  ultra: Phrase[];
}

export const LETTER = '[a-zà-ÿ]';
export const WORD = `${LETTER}{1,30}`;
export const START = `${BLOCK}|${BLOCK}${SPAN} |[.!?:][*_)]{0,3}\\s{1,2}`;
export const CLAUSE = `${START}|[,;—–] |\\s- |[(]`;
export const ANY_SPAN = `[${CODE_SPAN}${SPAN}]`;

/** A list of words as a pattern. */
export const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;
export const exactly = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`, 'i');

const WORD_START = `(?<=[\\s(—${BLOCK}][*_]{0,3})`;
const WORD_END = `(?=[*_]{0,3}[.,;:!?)]{0,3}[*_]{0,3}[\\s${BLOCK}])`;

const compile = (source: string): RegExp => new RegExp(source.replaceAll(' ', '[ \\n]').replaceAll("'", "['’]"), 'gi');

function placed(from: string, { after, notAfter, before, notBefore }: Place, gap: string): RegExp {
  const next = (words: string): string => `${gap}[*_]{0,3}(?:${words})(?!${LETTER}|')`;
  return compile(
    [
      WORD_START,
      after && `(?<=(?:${after})[*_]{0,3})`,
      notAfter && `(?<!(?<!${LETTER})(?:${notAfter})[*_]{0,3} [*_]{0,3})`,
      from,
      before && `(?=${next(before)})`,
      notBefore && `(?!${next(notBefore)})`,
    ].join(''),
  );
}

/** Phrases that go, with the space after them. */
export function drop(place: Place, ...phrases: string[]): Phrase {
  return { pattern: placed(`(?:${phrases.join('|')}) `, place, ''), to: '', capitalise: place.capitalise };
}

/** Phrases that have a shorter form, as lines of `long > short`. */
export function swap(place: Place, table: string): Phrase[] {
  return table
    .trim()
    .split('\n')
    .map((line) => {
      const [from, to = ''] = line.trim().split(' > ');
      return { pattern: placed(`(?:${from})${WORD_END}`, place, ' '), to };
    });
}

/** Phrases between commas, which go with both when they follow one of the words `after`. */
export function aside(after: string, ...phrases: string[]): Phrase {
  return { pattern: compile(`(?<= (?:${after})), (?:${phrases.join('|')}),(?= )`), to: '' };
}
