import { estimateTokens } from '../../compress/tokens.ts';
import { clip } from '../text.ts';

export const STATE_TOKENS = 600;

export const MEMORY_TOKENS = 100;

/** The estimate can fall a fifth short on odd ASCII text. */
const MARGIN = 1.3;

/** The estimate prices other scripts by their common characters, so here they get the price of their rare ones. */
function priceAtWorst(code: number): number {
  if ((code >= 0x410 && code < 0x450) || code === 0x2026) return 1;
  if (code >= 0x3041 && code < 0x30f7) return 1.3;
  if (code < 0x800 || (code >= 0xd800 && code < 0xe000)) return 2;
  return code >= 0x4e00 && code < 0xa000 ? 2.2 : 3;
}

/** The tokens to allow for a line and its line break, so that a promised limit holds for the real tokenizer. */
export function allowanceFor(line: string): number {
  let wide = 0;
  const ascii = line.replace(/[^\x00-\x7f]+/g, (run) => {
    for (let at = 0; at < run.length; at++) wide += priceAtWorst(run.charCodeAt(at));
    return '\n';
  });
  return Math.ceil(estimateTokens(ascii) * MARGIN + wide) + 1;
}

/** The longest start of `text` that fits the allowance. */
export function clipToAllowance(text: string, tokens: number): string {
  let line = clip(text, Math.max(2, tokens * 5));
  while (line.length > 2 && allowanceFor(line) > tokens) line = clip(line, Math.floor(line.length * 0.9));
  return line;
}
