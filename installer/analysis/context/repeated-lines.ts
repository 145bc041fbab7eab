import { estimateTokens } from '../../../hooks/compress/tokens.ts';

export interface Repeat {
  first: string;
  second: string;
  tokens: number;
  /** The first line that both have. */
  sample: string;
}

/** Shorter lines, such as headings and fences, are alike by chance. */
const MIN_CHARS = 30;

/** Lines that are loaded more than once, summed for each pair of texts, largest first. */
export function findRepeats(texts: { name: string; text: string }[]): Repeat[] {
  const firstIn = new Map<string, string>();
  const repeats = new Map<string, Repeat>();
  for (const { name: second, text } of texts) {
    for (const line of text.split('\n')) {
      const sample = line
        .replace(/^[\s>*+#\d.)-]+/, '')
        .trim()
        .replace(/\s+/g, ' ');
      if (sample.length < MIN_CHARS || !/\p{L}{3}/u.test(sample)) continue;
      const first = firstIn.get(sample.toLowerCase());
      if (first === undefined) {
        firstIn.set(sample.toLowerCase(), second);
        continue;
      }
      const pair = `${first}\n${second}`;
      const repeat = repeats.get(pair) ?? { first, second, tokens: 0, sample };
      repeats.set(pair, { ...repeat, tokens: repeat.tokens + estimateTokens(line) });
    }
  }
  return [...repeats.values()].sort((a, b) => b.tokens - a.tokens);
}
