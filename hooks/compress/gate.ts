import { estimateTokens } from './tokens.ts';
import type { ToolResult } from './types.ts';

/** The margin covers the estimate's error, and keeps a result from being rewritten for next to nothing. */
const MIN_GAIN_TOKENS = 12;
const MIN_GAIN_SHARE = 0.04;

export interface Weighed {
  wins: boolean;
  tokensBefore: number;
  tokensAfter: number;
}

/** Weighs a replacement, marker included, against what the client would have sent. */
export function weigh(result: ToolResult, text: string): Weighed {
  const sent = result.baseline ?? result.output;
  const tokensBefore = estimateTokens(sent);
  const tokensAfter = estimateTokens(text);
  const margin = Math.max(MIN_GAIN_TOKENS, tokensBefore * MIN_GAIN_SHARE);
  const wins = tokensAfter + margin <= tokensBefore && text.length < sent.length;
  return { wins, tokensBefore, tokensAfter };
}
