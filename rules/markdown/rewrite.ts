import { BLOCK, CODE_SPAN } from './mask.ts';
import { type Language, LETTER, type Phrase, START } from './phrase.ts';

const SENTENCE_START = new RegExp(`(?:${START})[*_(]{0,4}$`);
const LINE_START = new RegExp(`[\\n${BLOCK}]$`);
/** What can neither start a block nor, after a space, change what an emphasis marker means. */
const PLAIN_START = new RegExp(`^(?:[*_]{1,3})?(?:${LETTER}|${CODE_SPAN})`, 'i');
const PLAIN_END = new RegExp(`(?:${LETTER}|${CODE_SPAN})[*_]{0,3}[.,;:]? $`, 'i');
const NEXT_WORD = /^([*_]{0,3})([a-zà-ÿ][a-zà-ÿ'’-]*)(?=[*_]{0,3}[.,;:!?]?[*_]{0,3}(?:[\s\uE000]|$))/;

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

function keepsGuarded(from: string, to: string, { guarded }: Language): boolean {
  const wordsOf = (text: string): string[] =>
    text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter((word) => guarded.test(word));
  const kept = wordsOf(to);
  return wordsOf(from).every((word) => kept.includes(word));
}

/** Whether the Markdown around a deleted phrase still means the same. */
function canClose(before: string, after: string): boolean {
  if (/[*_]$/.test(before)) return /^[a-zà-ÿ]/i.test(after);
  return LINE_START.test(before) ? PLAIN_START.test(after) : /^[^\s.,;:!?)\uE000]/.test(after) || after[0] === ' ';
}

/** The new text of a match and how many characters after it that covers, or nothing if the match is to stay. */
function replacement(
  match: RegExpExecArray,
  phrase: Phrase,
  before: string,
  language: Language,
): [string, number] | undefined {
  const [from] = match;
  const after = match.input.slice(match.index + from.length, match.index + from.length + 48);
  const to = phrase.to.replace('$', () => match.groups?.k?.toLowerCase() ?? '');
  const capitalised = from[0] !== from[0]?.toLowerCase();
  // Capitals inside a sentence are a name, a label or a shout.
  const rest = from.slice(1).replace(/\bI\b/g, 'i');
  if (rest !== rest.toLowerCase() || (capitalised && !SENTENCE_START.test(before))) return undefined;
  if (!keepsGuarded(from, to, language) || (to === '' && !canClose(before, after))) return undefined;
  if (!capitalised || to !== '') return [capitalised ? capital(to) : to, 0];
  const [all = '', marks = '', word = ''] = NEXT_WORD.exec(after) ?? [];
  if (language.common.test(word) || (word && phrase.capitalise)) return [marks + capital(word), all.length];
  // "The tersel folder" can become neither "Tersel folder" nor a sentence in lower case, for the sake of one word.
  return /^[*_]*[a-zà-ÿ]/.test(after) && !/\s\S/.test(from) ? undefined : ['', 0];
}

/** Applies one phrase to masked text. Every line stays a line, so a break inside a match moves to its start. */
export function rewrite(text: string, phrase: Phrase, language: Language): string {
  const done: string[] = [];
  let tail = '';
  let at = 0;
  for (const match of text.matchAll(phrase.pattern)) {
    if (match.index < at) continue;
    const gap = text.slice(at, match.index);
    const before = (tail + gap.slice(-16)).slice(-16);
    const breaks = match[0].split('\n').length - 1;
    if (breaks > 1 || (breaks === 1 && !(gap && PLAIN_END.test(before)))) continue;
    const [to, covers = 0] = replacement(match, phrase, breaks ? `${before.slice(0, -1)}\n` : before, language) ?? [];
    if (to === undefined) continue;
    const piece = breaks ? `${gap.slice(0, -1)}\n${to}` : gap + to;
    done.push(piece);
    tail = (tail + piece.slice(-16)).slice(-16);
    at = match.index + match[0].length + covers;
  }
  return done.join('') + text.slice(at);
}
