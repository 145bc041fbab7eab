import { FLAT_PRICES, type Prices } from '../../../hooks/billing/prices.ts';
import type { CacheLifetime } from '../../../hooks/conversation/events.ts';
import type { Entry, RequestFacts } from '../../../hooks/history/model.ts';
import type { Request, Step } from '../simulation/types.ts';

/** By request: context tokens, output tokens and, where they were logged, the context tokens read from the cache. */
export type Logged = readonly (readonly (number | null)[] | undefined)[];

export interface Pricing {
  /** The logged cache counts are ignored, and the cache never expires. */
  isFlat: boolean;
  pricesFor: (model?: string) => Prices;
}

export const FLAT_PRICING: Pricing = { isFlat: true, pricesFor: () => FLAT_PRICES };

export interface RequestLog {
  usage: Logged;
  facts: readonly (RequestFacts | undefined)[];
  /** Of the requests that name none. */
  model?: string;
  pricing: Pricing;
}

/** Stands for the system prompt and the tools' definitions where no usage was logged. */
const ASSUMED_BASE = 10_000;
/** A larger jump in `req` is damage, and not that many silent requests. */
const MAX_GAP = 1000;
/** A context that shrinks to less than this share was edited by the client. */
const EDITED_SHARE = 0.9;
const LIFETIME_MS: Record<CacheLifetime, number> = { '5m': 300_000, '1h': 3_600_000 };

/** The index of the request that made a record. `last` is that of the latest request so far. */
function requestOf({ role, req }: Entry, previous: Entry | undefined, last: number): number {
  if (role !== 'tool' && role !== 'assistant') return last;
  if (typeof req === 'number' && Number.isInteger(req) && req <= last + MAX_GAP) return req;
  return role === 'tool' && previous?.role === 'assistant' ? last : last + 1;
}

interface Placed {
  index: number;
  context: number;
  /** What would be read from a cache that never expires. */
  reusable: number;
  previous?: Request;
}

function priceRequest({ usage, facts, model: usualModel, pricing }: RequestLog, placed: Placed): Request {
  const { index, context, reusable, previous } = placed;
  const [loggedContext, output, loggedCached] = usage[index] ?? [];
  const known: RequestFacts = (!pricing.isFlat && facts[index]) || {};
  const model = pricing.isFlat ? undefined : (known.model ?? previous?.model ?? usualModel);
  const prices = pricing.pricesFor(model);
  const hasCounts = !pricing.isFlat && Boolean(loggedContext) && typeof loggedCached === 'number';
  const cached = Math.min(context, hasCounts ? loggedCached : reusable);

  const { cacheWrite5m = 0, cacheWrite1h = 0, time = 0 } = known;
  const written = cacheWrite5m + cacheWrite1h;
  const uncached = Math.max(context - cached, written);
  // A token that is neither read from the cache nor written to it costs the input price.
  const cost = uncached - written + cacheWrite5m * prices.cacheWrite + cacheWrite1h * prices.cacheWrite1h;
  const lastLifetime = previous?.lifetime ?? '5m';
  const newLifetime = cacheWrite1h > 0 ? '1h' : '5m';
  const idle = time - (facts[index - 1]?.time ?? time);
  return {
    context,
    output: output ?? 0,
    cached,
    uncachedPrice: written > 0 ? cost / uncached : prices.cacheWrite,
    model,
    prices,
    lifetime: written > 0 ? newLifetime : lastLifetime,
    isCold: idle > LIFETIME_MS[lastLifetime] && cached < reusable / 2,
  };
}

/** Places the requests among the records, and estimates those that were not logged. Returns the base. */
export function placeRequests(steps: Step[], log: RequestLog): number {
  let base: number | undefined;
  let previous: Request | undefined;
  let index = -1;
  let held = 0;
  let added = 0;
  for (const step of steps) {
    if (step.entry.role === 'compact') {
      held = 0;
      added = 0;
    }
    const upTo = requestOf(step.entry, steps[step.index - 1]?.entry, index);
    for (; index < upTo; added = 0) {
      const logged = log.usage[++index]?.[0] ?? 0;
      base ??= logged > 0 ? Math.max(0, logged - added) : ASSUMED_BASE;
      // A transcript can start in the middle of a conversation. The prefix is then no more than a compaction leaves.
      if (held === 0 && logged > 0) base = Math.min(base, logged);
      const context = logged > 0 ? logged : (held || base) + added;
      const isIntact = held > 0 && context >= EDITED_SHARE * held;
      const reusable = Math.min(previous?.context ?? 0, isIntact ? held : base);
      previous = priceRequest(log, { index, context, reusable, previous });
      step.requests.push(previous);
      held = context;
    }
    added += step.writtenTokens + step.givenTokens;
  }
  return base ?? 0;
}

/** Only a large result shows the tokenizer, and not the framing around it. */
const MIN_SAMPLE_TOKENS = 1000;
/** A single one may have come with an image, or with text that the transcript does not hold. */
const MIN_SAMPLES = 2;
const MIN_SCALE = 0.7;
const MAX_SCALE = 1.8;

/** Compares the growth of the logged context with the estimated size of the results that caused it. */
export function measureScale(steps: readonly Step[]): number {
  const ratios: number[] = [];
  let previous: Request | undefined;
  let results = 0;
  for (const { entry, requests, givenTokens } of steps) {
    for (const request of requests) {
      if (previous && results > Math.max(MIN_SAMPLE_TOKENS, 2 * previous.output) && request.context > previous.context)
        ratios.push((request.context - previous.context - previous.output) / results);
      previous = request;
      results = 0;
    }
    if (entry.role === 'tool') results += givenTokens;
    else if (entry.role !== 'assistant') previous = undefined;
  }
  if (ratios.length < MIN_SAMPLES) return 1;
  const median = ratios.sort((a, b) => a - b)[ratios.length >> 1] ?? 1;
  return Math.min(MAX_SCALE, Math.max(MIN_SCALE, median));
}
