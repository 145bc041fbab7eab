import { cachePricesOf, isPriced, pricesOf } from '../../../hooks/billing/prices.ts';
import type { LedgerEntry } from '../../../hooks/ledger/entry.ts';
import { balanceOf, rewrittenBy } from '../../../hooks/levers/balance.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import type { Carries } from './report.ts';

/** A ledger that names more unknown models than this is damaged. */
const MAX_MODELS = 20;

export function noCarries(): Carries {
  const tokens = { tokensNotSent: 0, tokensRewritten: 0, lookUpTokens: 0, tokensSaved: 0 };
  return { count: 0, requests: 0, lookUps: 0, ...tokens, dollars: 0, unknownModels: [] };
}

/** A look-up takes a request only because of a carry, so its entry belongs to the carries too. */
export function isOfCarry({ event, requestTokens }: LedgerEntry): boolean {
  return event === 'carry' || event === 'carried' || requestTokens !== undefined;
}

/** A token that was not sent would have been read from the cache, unless that had gone cold. */
function dollarsOf(entry: LedgerEntry, settings: Settings): number {
  const prices = pricesOf(settings, entry.model);
  const { read, write } = cachePricesOf(prices, entry.cacheLifetime);
  const notWritten = entry.wasCold ? entry.tokensBefore - entry.tokensAfter : -rewrittenBy(entry);
  const tokens = entry.event === 'carry' ? notWritten * (write - read) : balanceOf(entry).saved * read;
  return (tokens * prices.input) / 1e6;
}

export function addToCarries(carries: Carries, entry: LedgerEntry, settings: Settings): void {
  const { saved } = balanceOf(entry);
  carries.tokensSaved += saved;
  carries.dollars += dollarsOf(entry, settings);
  if (entry.event === 'carry') {
    carries.count++;
    carries.tokensRewritten -= saved;
  } else if (entry.event === 'carried') {
    carries.requests += entry.requests ?? 0;
    carries.tokensNotSent += saved;
  } else {
    carries.lookUps++;
    carries.lookUpTokens -= saved;
  }
  const { unknownModels } = carries;
  const model = entry.model ?? '(unnamed)';
  if (!isPriced(model) && !unknownModels.includes(model) && unknownModels.length < MAX_MODELS)
    unknownModels.push(model);
}
