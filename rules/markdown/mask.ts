import type { Group } from './paragraphs.ts';
import { CODE, FREE, LITERAL, markSpans } from './spans.ts';

/**
 * Phrases are rewritten in a copy of the text in which each protected piece is one character, so no phrase can reach
 * into one. A line feed stands for a soft line break with its indentation.
 */

export const BLOCK = '\uE000';
export const CODE_SPAN = '\uE001';
export const SPAN = '\uE002';

const STAND_INS = /[\uE000-\uE002\n]/g;

interface Masked {
  text: string;
  /** Puts the pieces back, into a text that still has every stand-in, in order. */
  restore: (text: string) => string;
}

export function mask(groups: Group[]): Masked {
  const pieces: string[] = [];
  const hide = (standIn: string, piece: string): string => {
    pieces.push(piece);
    return standIn;
  };
  const maskLine = (text: string, marks: Uint8Array): string => {
    let masked = '';
    for (let start = 0, end = 0; start < text.length; start = end) {
      while (end < text.length && marks[end] === marks[start]) end++;
      const piece = text.slice(start, end);
      // Only a span in single backticks is safe at the start of a line.
      const standIn = marks[start] === CODE && /^`[^`]/.test(piece) ? CODE_SPAN : SPAN;
      masked += marks[start] === FREE ? piece : hide(standIn, piece);
    }
    return masked;
  };
  const maskGroup = ({ lines, prose }: Group): string => {
    if (!prose) return hide(BLOCK, lines.map(({ prefix, text, suffix }) => prefix + text + suffix).join(''));
    const whole = lines.map(({ text }) => text).join('\n');
    const marks = markSpans(whole);
    for (const { index } of whole.matchAll(STAND_INS)) marks[index] ||= LITERAL;
    let offset = 0;
    const parts = lines.map(({ prefix, text }, at) => {
      const before = lines[at - 1]?.suffix;
      // A hard break must not move, so it counts as the start of a block.
      const lead = hide(before && /^[\r\n]/.test(before.replace(/^ /, '')) ? '\n' : BLOCK, (before ?? '') + prefix);
      offset += text.length + 1;
      return lead + maskLine(text, marks.subarray(offset - text.length - 1));
    });
    return parts.join('') + hide(BLOCK, lines.at(-1)?.suffix ?? '');
  };
  const restore = (text: string): string => {
    let next = 0;
    return text.replace(STAND_INS, () => pieces[next++] as string);
  };
  return { text: groups.map(maskGroup).join(''), restore };
}
