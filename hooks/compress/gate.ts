import { isErrorLine } from './signals.ts';
import { estimateTokens } from './tokens.ts';
import type { ToolResult } from './types.ts';

/** The margin covers the estimate's error, and keeps a result from being rewritten for next to nothing. */
const MIN_GAIN_TOKENS = 50;
const MIN_GAIN_SHARE = 0.04;
const SAMPLED_CHARS = 1024;

interface Weighed {
  wins: boolean;
  tokensBefore: number;
  tokensAfter: number;
}

/** Weighs a replacement, marker included, against what the client would have sent. */
export function weigh(result: ToolResult, text: string): Weighed {
  const sent = result.baseline ?? result.output;
  // Where the outcome is beyond doubt, a sample is enough for the ledger.
  const budget =
    text.length < sent.length / 4 ? Math.max(SAMPLED_CHARS, Math.min(sent.length / 64, 8 * SAMPLED_CHARS)) : undefined;
  const tokensBefore = estimateTokens(sent, budget);
  const tokensAfter = estimateTokens(text, budget);
  const margin = Math.max(MIN_GAIN_TOKENS, tokensBefore * MIN_GAIN_SHARE);
  const fits = text.length < sent.length && text.length <= (result.limit ?? text.length);
  return { wins: fits && tokensAfter + margin <= tokensBefore, tokensBefore, tokensAfter };
}

/** The one case in which a replacement may cost more: it shows a failure that the client's own cut would hide. */
export function revealsFailure({ baseline, kind, output, limit }: ToolResult, text: string, maxChars: number): boolean {
  if (baseline === undefined || kind === 'search' || text.length > Math.min(limit ?? text.length, maxChars + 1000))
    return false;
  return text.split('\n').some((line) => isErrorLine(line) && !baseline.includes(line) && output.includes(line));
}
