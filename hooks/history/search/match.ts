import { STOP_WORDS, termsOf } from './terms.ts';

export interface Query {
  terms: string[];
  /** What counts as the whole query: as typed, and without its quotes if it had any. */
  phrases: string[];
  /** In lower case, and for an identifier in the other naming styles too. */
  respelled: string[];
  /** A query in double quotes matches only as a whole. */
  quoted: boolean;
  /** The texts to be matched are records as they are stored, in JSON. */
  stored?: boolean;
  /** The weight of each term, where hits from several conversations have to be compared. */
  rarity?: number[];
}

export interface Place {
  /** For a term, how often it occurs. For the whole query, how exactly. */
  strength: number;
  at: number;
}

const MAX_TERMS = 24;
/** BM25 has all but levelled off by here. */
const MAX_COUNT = 8;

function respell(phrase: string): string[] {
  const parts = /^[\w-]+$/.test(phrase) ? phrase.split(/[_-]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean) : [];
  const styles = parts.length > 1 ? ['', '_', '-'].map((joint) => parts.join(joint)) : [];
  return [...new Set([phrase, ...styles].map((spelling) => spelling.toLowerCase()))];
}

export function parseQuery(text: string): Query {
  const typed = text.trim();
  const inner = /^"([^"]+)"$/.exec(typed)?.[1];
  const all = termsOf(typed);
  const telling = all.filter((term) => !STOP_WORDS.has(term));
  const terms = (telling.length > 0 ? telling : all).slice(0, MAX_TERMS);
  if (inner) return { terms, phrases: [typed, inner], respelled: [inner.toLowerCase()], quoted: true };
  if (!typed) return { terms, phrases: [], respelled: [], quoted: false };
  return { terms, phrases: [typed], respelled: respell(typed), quoted: false };
}

export function forStored(query: Query): Query {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  return { ...query, phrases: query.phrases.map(escaped), respelled: query.respelled.map(escaped), stored: true };
}

const isLower = (code: number): boolean => code >= 97 && code <= 122;
const isLetter = (code: number): boolean => isLower(code | 32);
const isWord = (code: number): boolean => isLetter(code) || code === 95 || (code >= 48 && code <= 57);

/** The character before `at`, where the `n` of `\n` is no letter. */
function codeBefore(text: string, at: number): number {
  return at === 0 || (at > 1 && text.charCodeAt(at - 2) === 92) ? 32 : text.charCodeAt(at - 1);
}

/** A term counts where a word or a part of an identifier starts: `log` is in `getLog` and `logs`, not in `catalog`. */
export function findTerm(text: string, lower: string, term: string, stored = false): Place {
  const found = { strength: 0, at: -1 };
  // A few letters change length with their case, and then offsets hold only in the lower-case text.
  const cased = text.length === lower.length ? text : lower;
  for (
    let at = lower.indexOf(term);
    at >= 0 && found.strength < MAX_COUNT;
    at = lower.indexOf(term, at + term.length)
  ) {
    const inside = isLetter(codeBefore(cased, at)) && isLower(cased.charCodeAt(at));
    const isKey = stored && lower.startsWith('":', at + term.length);
    if (!inside && !isKey && found.strength++ === 0) found.at = at;
  }
  return found;
}

/** 4: with its quotes. 3: as typed, and not inside a longer word. 2: as typed. 1: in another case or naming style. */
export function findPhrase(text: string, lower: string, { phrases, respelled, quoted }: Query): Place {
  let loose = -1;
  for (const spelling of respelled) if (loose < 0) loose = lower.indexOf(spelling);
  if (loose < 0) return { strength: 0, at: -1 };
  const withQuotes = quoted ? text.indexOf(phrases[0] ?? '') : -1;
  if (withQuotes >= 0) return { strength: 4, at: withQuotes };
  const phrase = phrases.at(-1) ?? '';
  const first = text.indexOf(phrase);
  for (let at = first; at >= 0; at = text.indexOf(phrase, at + phrase.length)) {
    if (!isWord(codeBefore(text, at)) && !isWord(text.charCodeAt(at + phrase.length))) return { strength: 3, at };
  }
  return first >= 0 ? { strength: 2, at: first } : { strength: 1, at: loose };
}
