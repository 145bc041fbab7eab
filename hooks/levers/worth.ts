import { type Prices, priceRequest, pricesOf } from '../billing/prices.ts';
import { type CacheLifetime, writeKind } from '../billing/request.ts';
import type { LedgerEntry } from '../ledger/entry.ts';
import type { Settings } from '../settings/schema.ts';
import { creditsOf, LEVERS } from './index.ts';
import type { Lever } from './lever.ts';

/** Turns the ledger into dollars, for `stats`, the status line and the review that pauses a lever. */

/** The net tokens saved in one agent's context. */
interface ContextSavings {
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
/** At least this many of the latest contexts are remembered, and at most twice as many. */
const CONTEXTS = 10_000;

/**
 * Returns a function to be given every entry in order. It answers with the net tokens that the request behind that
 * entry did not have to read from the cache. A request that left no entry is unknown to it, so it counts too few.
 * It follows the `tokens` that it is given with each entry.
 */
function trackCacheReads(): (entry: LedgerEntry, tokens: number) => number {
  let newer = new Map<string, ContextSavings>();
  let older = new Map<string, ContextSavings>();
  return ({ context, event, time }, tokens) => {
    if (context === undefined || event === 'carried') return 0;
    let savings = newer.get(context);
    if (!savings) {
      savings = older.get(context) ?? { sent: 0, waiting: 0, costs: 0, lastRequest: 0 };
      if (newer.size >= CONTEXTS) {
        older = newer;
        newer = new Map();
      }
      newer.set(context, savings);
    }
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
  };
}

/** What is known of an entry's conversation from outside the ledger. */
export interface Circumstances {
  model?: string;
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
 * later requests are known only by their own entries, so an entry can bring the reads of any lever.
 */
export function trackWorth(settings: Settings): (entry: LedgerEntry, known?: Circumstances) => Map<Lever, Worth> {
  const trackers = new Map<Lever, ReturnType<typeof trackCacheReads>>();
  const prices = new Map<string | undefined, Prices>();
  const pricesFor = (model?: string): Prices => {
    if (!prices.has(model)) prices.set(model, pricesOf(settings, model));
    return prices.get(model) as Prices;
  };
  return (entry, { model, cacheLifetime, reads } = {}) => {
    const credits = new Map(creditsOf(entry));
    const worths = new Map<Lever, Worth>();
    for (const lever of LEVERS) {
      const credit = credits.get(lever);
      const { saved = 0, spent = 0, tokens = {}, historyTokens = 0 } = credit ?? {};
      if (historyTokens !== 0 && !trackers.has(lever)) trackers.set(lever, trackCacheReads());
      const cacheRead =
        reads === undefined ? (trackers.get(lever)?.(entry, historyTokens) ?? 0) : reads * historyTokens;
      if (!credit && cacheRead === 0) continue;
      const stay = { [writeKind(cacheLifetime)]: historyTokens, cacheRead };
      const dollars = priceRequest(tokens, pricesFor(entry.model)) + priceRequest(stay, pricesFor(model));
      worths.set(lever, { saved, spent, dollars, cacheWriteTokens: historyTokens, cacheReadTokens: cacheRead });
    }
    return worths;
  };
}
