import { type Prices, priceRequest, pricesByTier } from '../billing/prices.ts';
import { type CacheLifetime, type Tier, writeKind } from '../billing/request.ts';
import type { LedgerEntry } from '../ledger/entry.ts';
import type { Settings } from '../settings/schema.ts';
import { creditsOf, LEVERS } from './index.ts';
import type { Lever } from './lever.ts';

/** Turns the ledger into dollars, for `stats`, the status line and the review that pauses a lever. */

/** The net tokens saved in one agent's context. */
export interface ContextSavings {
  /** The saved tokens that an earlier request has already benefited from. */
  sent: number;
  /** The tokens recorded since that request, such as the rules before the first prompt. */
  waiting: number;
  /** What tersel has added since the rules. */
  costs: number;
  lastRequest: number;
}

/** The results of parallel calls reach the model in one request. */
const SAME_REQUEST_MS = 1000;
/** Only the latest contexts are remembered, so that memory stays bounded. */
const MAX_REMEMBERED = 30_000;

/** By lever and context. */
type Savings = Map<string, ContextSavings>;

function savingsIn(all: Savings, key: string): ContextSavings {
  const savings = all.get(key) ?? { sent: 0, waiting: 0, costs: 0, lastRequest: 0 };
  all.set(key, savings);
  if (all.size > MAX_REMEMBERED) all.delete(all.keys().next().value ?? '');
  return savings;
}

/**
 * It is to be given every entry in order, with the `tokens` that this lever kept out of the history by it. It answers
 * with the net tokens that the request behind that entry did not have to read from the cache. A request that left no
 * entry is unknown to it, so it counts too few.
 */
function followCacheReads(all: Savings, { id }: Lever, { context, event, time }: LedgerEntry, tokens: number): number {
  const key = `${id} ${context}`;
  if (context === undefined || (tokens === 0 && !all.has(key))) return 0;
  const savings = savingsIn(all, key);
  if (event === 'carry') {
    // The outputs that were shrunk have left the context, and a carry that came as memory is in the `carried` entries.
    savings.sent = -savings.costs;
    savings.waiting = 0;
    return 0;
  }
  savings.waiting += tokens;
  // The rules are given only to an empty context, so they mark a compaction too.
  if (event === 'rules') {
    savings.sent = 0;
    savings.costs = 0;
  }
  if (event !== 'replace' && event !== 'memory') savings.costs -= tokens;
  if (event !== 'replace' && event !== 'reread' && event !== 'reminder') return 0;
  const read = Math.abs(time - savings.lastRequest) > SAME_REQUEST_MS ? savings.sent : 0;
  savings.sent += savings.waiting;
  savings.waiting = 0;
  savings.lastRequest = time;
  return read;
}

/** What is known of an entry's conversation from outside the ledger. */
export interface Circumstances {
  model?: string;
  tier?: Tier;
  cacheLifetime?: CacheLifetime;
  /** The requests that read the entry's tokens from the cache. */
  reads?: number;
}

/** What one entry, or several, came to for one lever or for several. */
export interface Worth {
  saved: number;
  spent: number;
  dollars: number;
  /** Of the tokens that were kept out of the history: those not written to the cache, and those not read from it. */
  cacheWriteTokens: number;
  cacheReadTokens: number;
}

export const noWorth = (): Worth => ({ saved: 0, spent: 0, dollars: 0, cacheWriteTokens: 0, cacheReadTokens: 0 });

export function addWorth(total: Worth, more: Worth): Worth {
  total.saved += more.saved;
  total.spent += more.spent;
  total.dollars += more.dollars;
  total.cacheWriteTokens += more.cacheWriteTokens;
  total.cacheReadTokens += more.cacheReadTokens;
  return total;
}

/**
 * Returns a function to be given every entry in order, which answers with its worth by lever. Without a transcript the
 * later requests are known only by their own entries, so an entry can bring the reads of any lever. With the
 * `savings` of an earlier run, it goes on from there.
 */
export function trackWorth(
  settings: Settings,
  savings: Savings = new Map(),
): (entry: LedgerEntry, known?: Circumstances) => Map<Lever, Worth> {
  const known = new Map<string | undefined, (tier?: Tier) => Prices>();
  return (entry, { model, tier, cacheLifetime, reads } = {}) => {
    const pricesFor = (name?: string): Prices => {
      const byTier = known.get(name) ?? pricesByTier(settings, name);
      known.set(name, byTier);
      return byTier(tier);
    };
    const credits = new Map(creditsOf(entry));
    const worths = new Map<Lever, Worth>();
    for (const lever of LEVERS) {
      const credit = credits.get(lever);
      if (!credit && reads !== undefined) continue;
      const { saved = 0, spent = 0, tokens = {}, historyTokens = 0 } = credit ?? {};
      const cacheRead =
        reads === undefined ? followCacheReads(savings, lever, entry, historyTokens) : reads * historyTokens;
      if (!credit && cacheRead === 0) continue;
      const stay = { [writeKind(cacheLifetime)]: historyTokens, cacheRead };
      const dollars = priceRequest(tokens, pricesFor(entry.model)) + priceRequest(stay, pricesFor(model));
      worths.set(lever, { saved, spent, dollars, cacheWriteTokens: historyTokens, cacheReadTokens: cacheRead });
    }
    return worths;
  };
}
