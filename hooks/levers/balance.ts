import type { LedgerEntry } from '../ledger/entry.ts';

/** What one entry adds to the totals. `stats` and the status line both ask here. */
export interface Balance {
  /** Negative for a carry's cache rewrite, and for the request that a look-up or loading a tool takes. */
  saved: number;
  spent: number;
}

/** The tokens that a carry made the client write to the cache again, as far as no other entry has counted them. */
export function rewrittenBy({ tokensAfter, tokensKept = 0, wasCold }: LedgerEntry): number {
  return wasCold ? 0 : Math.max(0, tokensAfter - tokensKept);
}

export function balanceOf(entry: LedgerEntry): Balance {
  const { event, tokensBefore, tokensAfter, requestTokens = 0 } = entry;
  if (['replace', 'carried', 'deferred', 'tool-load'].includes(event))
    return { saved: tokensBefore - tokensAfter, spent: 0 };
  // What a carry removed is credited request by request, in the `carried` entries.
  if (event === 'carry') return { saved: 0 - rewrittenBy(entry), spent: 0 };
  return { saved: 0 - requestTokens, spent: tokensAfter - tokensBefore };
}
