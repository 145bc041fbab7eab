import { cachePricesOf, type Prices } from '../../../hooks/billing/prices.ts';
import type { LedgerEntry } from '../../../hooks/ledger/entry.ts';
import { contextKey } from '../../../hooks/ledger/ledger.ts';
import { balanceOf } from '../../../hooks/levers/balance.ts';
import type { ConversationSpend } from '../spend/spend.ts';
import { requestsHolding } from '../spend/timeline.ts';
import { trackCacheReads } from './cache.ts';
import { isOfCarry } from './carries.ts';
import type { Lever } from './report.ts';

/** What some net tokens of one lever were worth. Carries and deferred tools are priced elsewhere. */
export interface Worth {
  lever: Lever;
  cacheWriteTokens: number;
  cacheReadTokens: number;
  dollars: number;
}

const LEVERS = ['output', 'reread', 'rules'] as const;

function leverOf({ event }: LedgerEntry): Lever {
  if (event === 'replace') return 'output';
  return event === 'reread' ? 'reread' : 'rules';
}

/** The requests that read an entry's tokens from the cache, if its conversation's transcript tells. */
function loggedReads({ client, context, time }: LedgerEntry, spend: ConversationSpend | undefined): number | undefined {
  if (!spend?.timeline.length || context !== contextKey(client, spend.conversation.id)) return undefined;
  return Math.max(0, requestsHolding(spend.timeline, time) - 1);
}

/**
 * Returns a function to be given every entry in order. A token is written to the cache once, and read by each later
 * request. Without a transcript those requests are known only by their own entries, so an entry can bring the reads of
 * any lever.
 */
export function trackWorth(
  pricesFor: (model?: string) => Prices,
): (entry: LedgerEntry, spend: ConversationSpend | undefined) => Worth[] {
  const trackers = LEVERS.map((lever) => ({ lever, readsAt: trackCacheReads((entry) => leverOf(entry) === lever) }));
  return (entry, spend) => {
    const prices = pricesFor(spend?.model);
    const { read, write } = cachePricesOf(prices, spend?.writesForAnHour ? '1h' : '5m');
    const { saved, spent } = balanceOf(entry);
    const tokens = (isOfCarry(entry) ? 0 : saved) - spent;
    const reads = loggedReads(entry, spend);
    return trackers.map(({ lever, readsAt }) => {
      const cacheWriteTokens = lever === leverOf(entry) ? tokens : 0;
      const cacheReadTokens = reads === undefined ? readsAt(entry) : reads * cacheWriteTokens;
      const dollars = ((cacheWriteTokens * write + cacheReadTokens * read) * prices.input) / 1e6;
      return { lever, cacheWriteTokens, cacheReadTokens, dollars };
    });
  };
}
