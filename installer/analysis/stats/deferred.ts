import { cachePricesOf, pricesOf } from '../../../hooks/billing/prices.ts';
import type { LedgerEntry } from '../../../hooks/ledger/entry.ts';
import { balanceOf } from '../../../hooks/levers/balance.ts';
import { LOAD_CALL_TOKENS } from '../../../hooks/levers/deferred-tools/sizes.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import type { Deferred } from './report.ts';

export function noDeferred(): Deferred {
  return { requests: 0, tokensNotSent: 0, loads: 0, loadTokens: 0, tokensSaved: 0, dollars: 0 };
}

export function isOfDeferred({ event }: LedgerEntry): boolean {
  return event === 'deferred' || event === 'tool-load';
}

/** A definition would have been read from the cache, except in a request that wrote the whole prefix to it. */
function dollarsOf(entry: LedgerEntry, settings: Settings): number {
  const { event, tokensAfter, tokensKept = 0, wasCold } = entry;
  const prices = pricesOf(settings, entry.model);
  const { read, write } = cachePricesOf(prices, entry.cacheLifetime);
  const notSent = balanceOf(entry).saved * (wasCold ? write : read);
  const load = tokensKept * read + (tokensAfter - tokensKept) * write + LOAD_CALL_TOKENS * prices.output;
  return ((event === 'deferred' ? notSent : -load) * prices.input) / 1e6;
}

export function addToDeferred(deferred: Deferred, entry: LedgerEntry, settings: Settings): void {
  const { saved } = balanceOf(entry);
  deferred.tokensSaved += saved;
  deferred.dollars += dollarsOf(entry, settings);
  if (entry.event === 'deferred') {
    deferred.requests += entry.requests ?? 0;
    deferred.tokensNotSent += saved;
  } else {
    deferred.loads++;
    deferred.loadTokens -= saved;
  }
}
