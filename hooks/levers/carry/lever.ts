import { type Tokens, writeKind } from '../../billing/request.ts';
import type { LedgerEntry } from '../../ledger/entry.ts';
import type { Credit, Lever } from '../lever.ts';
import { onIdle } from './apply.ts';
import { type CarryAccount, decide, isAvailable } from './decide.ts';

/**
 * A `carry` has the context before it and that of the first request after it. `carried` has the summed contexts of the
 * requests that followed, that first one included, as they would have been and as they were.
 */
function credit(entry: LedgerEntry): Credit {
  const { event, tokensBefore, tokensAfter, tokensKept = 0, requestTokens = 0, outputTokens = 0, wasCold } = entry;
  const removed = tokensBefore - tokensAfter;
  const writtenNotRead = (tokens: number): Partial<Tokens> => ({
    [writeKind(entry.cacheLifetime)]: tokens,
    cacheRead: -tokens,
  });
  // A token that was not sent would have been read from the cache.
  if (event === 'carried') return { saved: removed, tokens: { cacheRead: removed } };
  // A look-up in the history file takes a request that only the carry made needed.
  if (event === 'reread') return { saved: -requestTokens, tokens: { cacheRead: -requestTokens } };
  // What was fetched again is written to the cache, where it would have been read.
  if (event === 'refetch') {
    const tokens = { ...writtenNotRead(-tokensAfter), cacheRead: tokensAfter - requestTokens, output: -outputTokens };
    return { saved: -tokensAfter - requestTokens, tokens };
  }
  // A cold cache would have been written again whole.
  if (wasCold) return { tokens: writtenNotRead(removed) };
  const rewritten = Math.max(0, tokensAfter - tokensKept);
  return { saved: -rewritten, tokens: writtenNotRead(-rewritten) };
}

export const carry: Lever<CarryAccount> = {
  id: 'carry',
  title: 'carrying long histories',
  events: ['carry', 'carried', 'reread', 'refetch'],
  credit,
  pause: { setting: 'carry', use: 'carry', leastUses: 5 },
  isAvailable,
  decide,
  on: { idle: onIdle },
};
