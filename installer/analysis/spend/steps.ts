import { cacheSecondsOf, FLAT_PRICES, type Prices } from '../../../hooks/billing/prices.ts';
import {
  type CacheLifetime,
  contextOf,
  type ModelRequest,
  modelRequest,
  NO_TOKENS,
  splitContext,
  type Tier,
  type Tokens,
} from '../../../hooks/billing/request.ts';
import { estimateTokens } from '../../../hooks/compress/tokens.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import { entryText } from '../../../hooks/history/text.ts';
import { asText } from '../../../hooks/values.ts';

export interface Pricing {
  /** The logged cache counts are ignored, and the cache never expires. */
  isFlat: boolean;
  pricesFor: (model?: string, tier?: Tier) => Prices;
}

export const FLAT_PRICING: Pricing = { isFlat: true, pricesFor: () => FLAT_PRICES };

export interface RequestLog {
  requests: readonly (ModelRequest | undefined)[];
  /** The log does not say what was read from the cache. */
  lacksCacheCounts?: boolean;
  /** Of the requests that name none. */
  model?: string;
  pricing: Pricing;
}

/** A request with estimates for whatever was not logged of it. */
export interface PricedRequest extends ModelRequest {
  context: number;
  prices: Prices;
  cacheLifetime: CacheLifetime;
  /** The cache had expired since the request before. */
  isCold: boolean;
}

/** A record, with its size and its place among the requests. */
export interface SizedRecord {
  index: number;
  entry: Entry;
  /** The requests made between the record before and this one. */
  requests: PricedRequest[];
  /** What the model wrote, and what it was given: a prompt, or a tool's output. */
  written: string;
  given: string;
  writtenTokens: number;
  givenTokens: number;
  /** How many requests had it in context. */
  stay: number;
}

/** Stands for the system prompt and the tools' definitions where no usage was logged. */
const ASSUMED_BASE = 10_000;
/** A larger jump in `req` is damage, and not that many silent requests. */
const MAX_GAP = 1000;
/** A context that shrinks to less than this share was edited by the client. */
const EDITED_SHARE = 0.9;

function writtenIn(entry: Entry): string {
  if (entry.role === 'tool') return entryText({ ...entry, output: undefined });
  return entry.role === 'assistant' ? asText(entry.text) : '';
}

function givenIn(entry: Entry): string {
  if (entry.role === 'tool') return asText(entry.output);
  return entry.role === 'assistant' ? '' : asText(entry.text);
}

function sizeRecord(entry: Entry, index: number): SizedRecord {
  const written = writtenIn(entry);
  const given = givenIn(entry);
  const sizes = { writtenTokens: estimateTokens(written), givenTokens: estimateTokens(given) };
  return { index, entry, requests: [], written, given, ...sizes, stay: 0 };
}

/** The index of the request that made a record. `last` is that of the latest request so far. */
function requestOf({ role, req }: Entry, previous: Entry | undefined, last: number): number {
  if (role !== 'tool' && role !== 'assistant') return last;
  if (typeof req === 'number' && Number.isInteger(req) && req <= last + MAX_GAP) return req;
  return role === 'tool' && previous?.role === 'assistant' ? last : last + 1;
}

/** Where no write to the cache is logged, what was not read from it counts as written, if the vendor charges for that. */
export function withWrites(tokens: Tokens, prices: Prices): Tokens {
  const isKnown = tokens.cacheWrite5m + tokens.cacheWrite1h > 0 || prices.cacheWrite === 1;
  return isKnown ? { ...tokens } : { ...tokens, input: 0, cacheWrite5m: tokens.input };
}

interface Placed {
  index: number;
  context: number;
  /** What would be read from a cache that never expires. */
  reusable: number;
  previous?: PricedRequest;
}

function completeRequest(log: RequestLog, { index, context, reusable, previous }: Placed): PricedRequest {
  const { isFlat, pricesFor } = log.pricing;
  const logged = log.requests[index] ?? modelRequest({});
  const model = isFlat ? undefined : (logged.model ?? previous?.model ?? log.model);
  const prices = pricesFor(model, { ...logged, context });
  const hasCounts = !isFlat && !log.lacksCacheCounts && contextOf(logged.tokens) > 0;
  const estimate = splitContext({ context, cacheRead: Math.min(context, reusable), output: logged.tokens.output });
  const tokens = withWrites(hasCounts ? logged.tokens : estimate, prices);

  const lastLifetime = previous?.cacheLifetime ?? '5m';
  const newLifetime = tokens.cacheWrite1h > 0 ? '1h' : '5m';
  const hasWrites = hasCounts && logged.tokens.cacheWrite5m + logged.tokens.cacheWrite1h > 0;
  const idle = logged.time === undefined ? 0 : logged.time - (previous?.time ?? logged.time);
  const seconds = lastLifetime === '1h' ? 3600 : cacheSecondsOf(model);
  const isCold = idle > 1000 * seconds && tokens.cacheRead < reusable / 2;
  return { ...logged, tokens, context, model, prices, cacheLifetime: hasWrites ? newLifetime : lastLifetime, isCold };
}

/** Places the requests among the records, and estimates those that were not logged. Returns the base. */
function placeRequests(steps: SizedRecord[], log: RequestLog): number {
  let base: number | undefined;
  let previous: PricedRequest | undefined;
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
      const logged = contextOf(log.requests[++index]?.tokens ?? NO_TOKENS);
      base ??= logged > 0 ? Math.max(0, logged - added) : ASSUMED_BASE;
      // A transcript can start in the middle of a conversation. The prefix is then no more than a compaction leaves.
      if (held === 0 && logged > 0) base = Math.min(base, logged);
      const context = logged > 0 ? logged : (held || base) + added;
      const isIntact = held > 0 && context >= EDITED_SHARE * held;
      const reusable = Math.min(previous?.context ?? 0, isIntact ? held : base);
      previous = completeRequest(log, { index, context, reusable, previous });
      step.requests.push(previous);
      held = context;
    }
    added += step.writtenTokens + step.givenTokens;
  }
  return base ?? 0;
}

/** Some clients log the output count of a reply's first chunk only, so it is never taken as less than was written. */
function countStays(steps: SizedRecord[]): void {
  let later = 0;
  let written = 0;
  for (const step of [...steps].reverse()) {
    if (step.entry.role === 'compact') later = 0;
    step.stay = later;
    later += step.requests.length;
    written += step.writtenTokens;
    const request = step.requests.at(-1);
    if (!request) continue;
    request.tokens.output = Math.max(request.tokens.output, written);
    written = 0;
  }
}

/** `base` is the context that is there before any record: the system prompt and the tools' definitions. */
export function sizeRecords(entries: readonly Entry[], log: RequestLog): { records: SizedRecord[]; base: number } {
  const records = entries.map(sizeRecord);
  const base = placeRequests(records, log);
  countStays(records);
  return { records, base };
}
