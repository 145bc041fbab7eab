import type { Tokens } from '../../../clients/shared/transcripts/usage.ts';
import type { Prices } from '../../../hooks/billing/prices.ts';

export const NO_TOKENS: Readonly<Tokens> = { input: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 };

export function addTokens(total: Tokens, more: Tokens): void {
  total.input += more.input;
  total.cacheWrite5m += more.cacheWrite5m;
  total.cacheWrite1h += more.cacheWrite1h;
  total.cacheRead += more.cacheRead;
  total.output += more.output;
}

export function contextOf({ input, cacheWrite5m, cacheWrite1h, cacheRead }: Tokens): number {
  return input + cacheWrite5m + cacheWrite1h + cacheRead;
}

export function dollarsFor(tokens: Tokens, prices: Prices): number {
  const written = tokens.cacheWrite5m * prices.cacheWrite + tokens.cacheWrite1h * prices.cacheWrite1h;
  const atInputPrice = tokens.input + written + tokens.cacheRead * prices.cacheRead + tokens.output * prices.output;
  return (atInputPrice * prices.input) / 1e6;
}

/** What a request paid, above the price of a read, for tokens that the request before had in its context too. */
export function dollarsForMiss(tokens: Tokens, contextBefore: number, prices: Prices): number {
  const context = contextOf(tokens);
  const missed = contextBefore - tokens.cacheRead;
  if (context < contextBefore || missed <= 0) return 0;
  const uncached = context - tokens.cacheRead;
  const paid = dollarsFor({ ...tokens, cacheRead: 0, output: 0 }, prices);
  const ifRead = dollarsFor({ ...NO_TOKENS, cacheRead: uncached }, prices);
  return Math.max(0, ((paid - ifRead) * missed) / uncached);
}
