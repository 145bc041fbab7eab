import { lineEnding } from './jsonc/edit.ts';

/** Adds lines after a blank one. A file that ends without a line break still does, which makes removal exact. */
export function appendParagraph(text: string, paragraph: string): string {
  const eol = lineEnding(text);
  if (text === '') return paragraph + eol;
  return text.endsWith('\n') ? text + eol + paragraph + eol : text + eol + eol + paragraph;
}

/** Undoes `appendParagraph`, also when more was added after it. */
export function cutParagraph(text: string, start: number, end: number): string {
  const before = text.slice(0, start);
  const after = text.slice(end);
  const breaks = lineEnding(text.slice(start, end)) === '\n' ? /\n{1,2}$/ : /(?:\r?\n){1,2}$/;
  if (after === '') return before.replace(breaks, '');
  return before.replace(/(?<=\n)\r?\n$/, '') + after.replace(/^[ \t]*\r?\n/, '');
}
