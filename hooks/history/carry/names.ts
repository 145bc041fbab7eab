import { estimateTokens } from '../../compress/tokens.ts';

const WORD = /\w+(?:[.-]\w+)*/g;
const FILE = /^[\w.-]+\.[a-z]{1,5}$/;
export const FILE_ENDING =
  /\.(?:[cm]?[jt]sx?|go|pyi?|rs|rb|php|java|kt|swift|cs|[ch]|cc|[ch]pp|sh|sql|mdx?|txt|jsonl?|ya?ml|toml|ini|cfg|xml|html|css|lock|log|csv|env)$/;
/** Mixed case, an underscore, letters beside digits, or three words with hyphens: what prose does not have. */
const IDENTIFIER = /[a-z][A-Z]|[A-Z]{2}[a-z]{2}|\w_|_\w|[A-Za-z]\d|\d[A-Za-z]|\w-\w+-\w/;
const VERSION = /^v?\d+(?:\.\d+){2,}$/;
const HASH = /^(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}$/;
const DECLARED =
  /^(?: *\d+[→\t:])?\+? *(?:(?:export|pub|async|default|public|private|static) )*(?:func(?: \([^)\n]*\))?|function|class|def|type|interface|fn|struct|enum|trait) +(\w+)|^(?: *\d+[→\t:])?\+?(?:export )?(?:const|var) (\w+)/gm;

/** In escaped text, `\u003cdiv` and `\nfooBar` would give names that nothing has. */
const ESCAPE = /\\+(?:u[\da-f]{4}|[nrt])|%[\dA-F]{2}/g;
/** A measure such as `2m25s`, or a generated id that changes between digits and both cases of letters. */
const JUNK = /^(?:\d+[a-z]{1,2}){1,3}$|^(?=.{20})(?:.*?\d[A-Za-z]){4}(?<=[A-Z].*)/;

/** Only the start of a very long text is searched for names. */
const MAX_CHARS = 100_000;

function namesOfWord(word: string): string[] {
  if (word.length < 4 || word.length > 100) return [];
  if (HASH.test(word)) return [word.slice(0, 7)];
  if (VERSION.test(word) || (FILE.test(word) && FILE_ENDING.test(word))) return [word];
  return word.split('.').filter((part) => part.length >= 5 && IDENTIFIER.test(part) && !JUNK.test(part));
}

/** The identifiers, file names, versions and hashes in a text, in the order of their first use. */
export function namesIn(text: string): string[] {
  return [...new Set([...new Set(text.slice(0, MAX_CHARS).replace(ESCAPE, ' ').match(WORD))].flatMap(namesOfWord))];
}

/** The same, with what the text declares first, and then its files. */
export function namesByWeight(text: string): string[] {
  const declared = [...text.slice(0, MAX_CHARS).matchAll(DECLARED)].map(([, name, constant]) => name ?? constant ?? '');
  const names = namesIn(text);
  return [...new Set([...declared, ...names.filter((name) => FILE_ENDING.test(name)), ...names])];
}

/** The first names that fit in `tokens`. */
export function takeNames(names: Iterable<string>, tokens: number): string[] {
  const taken: string[] = [];
  let spent = 0;
  for (const name of names) {
    spent += estimateTokens(` ${name}`);
    if (spent > tokens) break;
    taken.push(name);
  }
  return taken;
}
