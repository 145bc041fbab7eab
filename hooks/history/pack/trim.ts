import { isErrorLine } from '../../compress/signals.ts';
import { asText } from '../../values.ts';
import { type Entry, LINE } from '../model.ts';
import { clip } from '../text.ts';

const LARGE_CHARS = 6000;
const END_CHARS = 1500;
const MAX_ERRORS = 10;

/** Cuts the middle out of a large output, but for its first error lines. Any other record is returned as it is. */
export function trimEntry(entry: Entry): Entry {
  const output = asText(entry.output);
  if (output.length <= LARGE_CHARS) return entry;
  const middle = output.slice(END_CHARS, -END_CHARS);
  const errors = middle
    .split('\n')
    .map((line) => clip(line, 200))
    .filter(isErrorLine)
    .slice(0, MAX_ERRORS);
  const marker = `[tersel: trimmed ${middle.length} characters when packing${errors.length ? '; errors among them:' : ''}]`;
  const kept = [output.slice(0, END_CHARS), marker, ...errors, output.slice(-END_CHARS)];
  return { ...entry, output: kept.join('\n'), [LINE]: undefined };
}
