import { isErrorLine } from '../signals.ts';
import { byFolder, joinNames } from './paths.ts';
import { CODE_LINE, MAX_LINE, matchLine, type Reducer } from './reducer.ts';

const LEAST = 5;

function differences(a: readonly string[], b: readonly string[] | undefined): number[] | undefined {
  return a.length === b?.length ? a.flatMap((word, at) => (word === b[at] ? [] : at)) : undefined;
}

/** Lines in a row that differ in one word, the same one each time, become the first of them and a list of that word. */
export const listAlike: Reducer = (lines, { search }) => {
  if (search) return undefined;
  const words = lines.map((line) => (line.length > MAX_LINE || matchLine(CODE_LINE, line) ? [] : line.split(' ')));
  const out: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const first = words[at] ?? [];
    const [slot = -1, second] = differences(first, words[at + 1]) ?? [];
    let end = at + 1;
    while (slot >= 0 && second === undefined && differences(first, words[end])?.join() === `${slot}`) end++;
    const line = lines[at] ?? '';
    const shared = line.trim().length - (first[slot]?.length ?? 0);
    if (end - at < LEAST || shared < 8 || lines.slice(at, end).some(isErrorLine)) {
      end = Math.max(at + 1, end - 1);
      for (const one of lines.slice(at, end)) out.push(one);
    } else {
      const values = words.slice(at + 1, end).map((one) => one[slot] ?? '');
      const paths = values.every((value) => /^[\w./@-]+\/[\w.@-]+$/.test(value));
      out.push(line, ` likewise: ${paths ? byFolder(values.map((value) => [value])).join(' ') : joinNames(values)}`);
    }
    at = end;
  }
  return out.length < lines.length ? { lines: out } : undefined;
};
