const CJK = '\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff';
/** Ranges stand in for Unicode properties, which would take longer to compile than a search takes to run. */
const RUN = new RegExp(`([${CJK}]+)|[\\w\\u00c0-\\u1fff]+`, 'g');
const PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

export const STOP_WORDS: ReadonlySet<string> = new Set(
  (
    'a an and are as at be but by can could did do does for from have how i if in is it me my of on or please should ' +
    'so that the then this to us was we were what when where which why will with would you your'
  ).split(' '),
);

/** Lower-case words, the parts of identifiers and paths, and pairs of characters where a script has no spaces. */
export function termsOf(text: string): string[] {
  const terms = new Set<string>();
  for (const [run, unspaced] of text.matchAll(RUN)) {
    if (unspaced) for (let at = 0; at < Math.max(1, run.length - 1); at++) terms.add(run.slice(at, at + 2));
    else {
      terms.add(run.toLowerCase());
      const parts = /^\w+$/.test(run) && /_|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(run) ? (run.match(PART) ?? []) : [];
      for (const part of parts) if (part.length > 1) terms.add(part.toLowerCase());
    }
  }
  return [...terms];
}
