/** Control codes, line separators, and the marks that reorder the text around them. */
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const WIDE =
  /[\u1100-\u115f\u2600-\u27bf\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\ud800-\udbff]/;

/** A name that someone else chose, made safe to print. */
export function printable(text: string): string {
  return text.replace(UNSAFE, '?');
}

/** The terminal cells that text takes. It errs on the wide side, so that what is said to fit does. */
export function widthOf(text: string): number {
  let width = 0;
  for (const char of text) width += char > '\u10ff' && WIDE.test(char) ? 2 : 1;
  return width;
}

/** Printable, and at most `width` cells wide. */
export function fitted(text: string, width: number): string {
  const chars = [...printable(text.slice(0, 2 * width + 2))];
  if (widthOf(chars.join('')) <= width) return chars.join('');
  while (chars.length > 0 && widthOf(chars.join('')) >= width) chars.pop();
  return `${chars.join('')}…`;
}
