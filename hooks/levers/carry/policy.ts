import { type Prices, weighTokens } from '../../billing/prices.ts';
import { type CacheLifetime, writeKind } from '../../billing/request.ts';
import { MAX_SHARE, OLDER_TOKENS, RECENT_TOKENS } from '../../history/carry/sizes.ts';

/** When a carry saves money, and what rules one out. */

/** A carry has risks that no price shows, so a small gain is not worth one. */
export const MIN_GAIN_TOKENS = 25_000;
/** What must have been paid for those tokens so far, as a multiple of what it costs to write the cache again. */
const PATIENCE = 1.25;
/** The share of the fixed prefix that stays in the cache across a carry. */
export const PREFIX_KEPT = 0.6;
/** A first request that is larger is likely a resumed one, with history in it. */
const MAX_PREFIX_TOKENS = 50_000;
const USUAL_PREFIX_TOKENS = 25_000;

export interface CarrySituation {
  /** The context tokens of each request since the start, the last carry or the last compaction. The last is now. */
  contexts: readonly number[];
  /** What every request holds before any history: the system prompt and the tools. */
  prefixTokens: number;
  /** No carry will leave the context smaller than this, as the last one has shown. */
  floorTokens?: number;
  /** The next request has to write all of the context to the cache anyway. */
  isCold?: boolean;
  prices: Prices;
  cacheLifetime?: CacheLifetime;
}

/** The system prompt and the tools, judged by the first request that is known. */
export function prefixOf(firstContext: number): number {
  return firstContext <= MAX_PREFIX_TOKENS ? firstContext : USUAL_PREFIX_TOKENS;
}

function tokensAfter(context: number, { prefixTokens, floorTokens = 0 }: CarrySituation): number {
  const history = Math.max(0, context - prefixTokens);
  const usual = Math.min(RECENT_TOKENS + OLDER_TOKENS, Math.max(RECENT_TOKENS, MAX_SHARE * history));
  return Math.max(floorTokens, prefixTokens + usual);
}

/**
 * The break-even rule. Each request pays to read the tokens that a carry would remove. Once that sum is above the cost
 * of writing the cache again, the conversation is likely to go on for long enough to earn that cost back.
 */
export function carrySavesMoney(situation: CarrySituation): boolean {
  const { contexts, prefixTokens, isCold, prices, cacheLifetime } = situation;
  const gainAt = (context: number): number => Math.max(0, context - tokensAfter(context, situation));
  const now = contexts.at(-1) ?? 0;
  if (gainAt(now) < MIN_GAIN_TOKENS) return false;
  const removable = contexts.reduce((sum, context) => sum + gainAt(context), 0);
  const paidSoFar = weighTokens({ cacheRead: removable }, prices);
  const rewritten = tokensAfter(now, situation) - prefixTokens * PREFIX_KEPT;
  const rewrite = weighTokens({ [writeKind(cacheLifetime)]: rewritten, cacheRead: -rewritten }, prices);
  return isCold === true || paidSoFar >= PATIENCE * rewrite;
}

/** The break-even rule assumes a carry of the usual size. One that has to keep far more is not worth making yet. */
export function removesEnough(tokensBefore: number, tokensAfter: number): boolean {
  return tokensBefore - tokensAfter >= MIN_GAIN_TOKENS / 2;
}

/** A carry that leaves more than this share of the history costs the model its thinking, and a new cache, for nothing. */
const MAX_LEFT_SHARE = 0.8;
/** A client compacts well before its window is full. */
const MAX_WINDOW_SHARE = 0.7;

export interface Proposal {
  /** Estimates, of the history and of the text that would replace it. */
  tokensBefore: number;
  tokensAfter: number;
  /** Names something essential that the text lacks. */
  missing?: string;
  prefixTokens?: number;
  /** The whole context and its limit, where the client reports them. */
  contextTokens?: number;
  window?: number;
}

export const inThousands = (tokens: number): string => (tokens < 1000 ? `${tokens}` : `${Math.round(tokens / 1000)}k`);

/** Why a text must not replace the history, as the end of a sentence. Every carry in place has to pass this. */
export function findObjection(proposal: Proposal): string | undefined {
  const { tokensBefore, tokensAfter, missing, prefixTokens = 0, contextTokens = 0, window } = proposal;
  if (missing) return `a carry would not hold all of ${missing}`;
  // A client may have dropped old results by itself, which its transcript need not show.
  const held = contextTokens > prefixTokens ? Math.min(tokensBefore, contextTokens - prefixTokens) : tokensBefore;
  if (tokensAfter > MAX_LEFT_SHARE * held)
    return `a carry would not be clearly smaller: about ${inThousands(tokensAfter)} tokens in place of ${inThousands(held)}`;
  if (window && prefixTokens + tokensAfter > MAX_WINDOW_SHARE * window)
    return `a carry of about ${inThousands(tokensAfter)} tokens would leave too little room in this model's window`;
  return undefined;
}

/** A cold cache has to be written again anyway, so then half the size will do. */
export function passesThreshold(threshold: number, tokens: number, isCold?: boolean): boolean {
  return tokens > threshold / (isCold ? 2 : 1);
}

/** A `threshold` above 0, which the user has set, decides in place of the break-even rule. */
export function isCarryDue(situation: CarrySituation & { threshold: number }): boolean {
  const { contexts, threshold, isCold, floorTokens } = situation;
  if (threshold === 0) return carrySavesMoney(situation);
  const now = contexts.at(-1) ?? 0;
  // Where a carry cannot get below the threshold, it must not be made again after every turn.
  const hasGrown = floorTokens === undefined || now - floorTokens >= Math.min(MIN_GAIN_TOKENS, threshold / 2);
  return hasGrown && passesThreshold(threshold, now, isCold);
}

const COMPACTION_SHARE = 0.85;
const MAX_COMPACTION_TOKENS = 350_000;
const USUAL_WINDOW = 200_000;

/** About the size at which a client compacts by itself. No larger context is credited to a carry. */
export function compactionLimit(window = USUAL_WINDOW): number {
  return Math.min(MAX_COMPACTION_TOKENS, Math.round(COMPACTION_SHARE * window));
}
