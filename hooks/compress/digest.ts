import { stripCodes } from './scrub.ts';
import { isErrorLine, mayHoldError } from './signals.ts';

/** Above this many characters an output is summarised in one pass, and never split into lines as a whole. */
export const HUGE_CHARS = 2 * 2 ** 20;

const END_LINES = 100;
const MAX_KINDS = 3000;
const MAX_ERRORS = 3000;
const SHAPE_CHARS = 400;
const BLOCK_CHARS = 4096;

/** A hash of the line without its numbers. A word with a digit in it counts as a number, which covers ids. */
function shapeHash(text: string, start: number, end: number): number {
  let hash = 0;
  let word = 0;
  let numeric = false;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) numeric = true;
    else if (code > 64) word = (word * 31 + code) | 0;
    else {
      hash = (Math.imul(hash, 1_000_003) + (numeric ? 1 : word) + code) | 0;
      word = 0;
      numeric = false;
    }
  }
  return (Math.imul(hash, 1_000_003) + (numeric ? 1 : word)) >> 2;
}

interface Entry {
  line: string;
  alike: number;
}

function startOfTail(text: string): number {
  let at = text.length;
  for (let count = 0; count <= END_LINES && at > 0; count++) at = text.lastIndexOf('\n', at - 1);
  return at + 1;
}

/** Both ends, the first line of each kind with a count of the others, and the errors. */
export function digest(text: string): { lines: string[]; total: number } {
  const entries: Entry[] = [];
  const kinds = new Map<number, Entry>();
  const tail = startOfTail(text);
  let [total, errors, unlisted, clearUntil, suspectUntil] = [0, 0, 0, 0, 0];
  for (let start = 0, end = 0; start < text.length; start = end + 1, total++) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    // Searching a block at a time is far quicker than asking each line.
    if (start >= clearUntil && start >= suspectUntil) {
      const blockEnd = Math.max(end, text.lastIndexOf('\n', start + BLOCK_CHARS));
      if (mayHoldError(text.slice(start, blockEnd))) suspectUntil = blockEnd;
      else clearUntil = blockEnd;
    }
    const trouble = start < suspectUntil && errors < MAX_ERRORS && isErrorLine(text.slice(start, end));
    const hash = shapeHash(text, start, Math.min(end, start + SHAPE_CHARS)) ^ Number(trouble);
    const kind = kinds.get(hash);
    const atAnEnd = total < END_LINES || start >= tail;
    // Errors of one kind differ in their ids, so a few more of them are kept.
    if (kind && !(start >= tail && end >= text.length - 1) && !(trouble && errors < 50)) kind.alike++;
    else if (atAnEnd || trouble || kinds.size < MAX_KINDS) {
      const entry = { line: text.slice(start, end), alike: 0 };
      entries.push(entry);
      kinds.set(hash, entry);
      errors += Number(trouble);
    } else unlisted++;
  }
  const lines = entries.map(({ line, alike }) => {
    const shown = stripCodes(line.slice(line.trimEnd().lastIndexOf('\r') + 1)).trimEnd();
    return alike > 0 ? `${shown} [+${alike} alike]` : shown;
  });
  if (unlisted > 0) lines.splice(END_LINES, 0, `[… ${unlisted} more lines, spread through the output]`);
  return { lines, total };
}
