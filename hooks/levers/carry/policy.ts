import { roomFor } from '../../history/carry/sizes.ts';

/** When a carry saves money, and what rules one out. */

/**
 * What a carry must remove. The agent reads some of it again, and a warm cache has to be written anew, so only large
 * steps surely pay. A cold cache has to be written anyway.
 */
const WARM_GAIN_TOKENS = 120_000;
const COLD_GAIN_TOKENS = 40_000;
/** With a threshold of the user's, a context must have grown by this much since the last carry. */
const MIN_GROWTH_TOKENS = 25_000;
/** The share of the fixed prefix that stays in the cache across a carry. */
export const PREFIX_KEPT = 0.6;
/** A first request that is larger is likely a resumed one, with history in it. */
const MAX_PREFIX_TOKENS = 50_000;
const USUAL_PREFIX_TOKENS = 25_000;

/** The system prompt and the tools, judged by the first request that is known. */
export function prefixOf(firstContext: number): number {
  return firstContext <= MAX_PREFIX_TOKENS ? firstContext : USUAL_PREFIX_TOKENS;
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

export interface CarrySituation {
  tokens: number;
  /** What every request holds before any history: the system prompt and the tools. */
  prefixTokens: number;
  /** No carry will leave the context smaller than this, as the last one has shown. */
  floorTokens?: number;
  /** The next request has to write all of the context to the cache anyway. */
  isCold?: boolean;
  /** Above 0 it is the user's, and decides in place of the gain. */
  threshold: number;
}

const gainNeeded = (isCold?: boolean): number => (isCold ? COLD_GAIN_TOKENS : WARM_GAIN_TOKENS);

export function isCarryDue({ tokens, prefixTokens, floorTokens, isCold, threshold }: CarrySituation): boolean {
  const expected = Math.max(floorTokens ?? 0, prefixTokens + roomFor(tokens - prefixTokens));
  if (threshold === 0) return tokens - expected >= gainNeeded(isCold);
  // Where a carry cannot get below the threshold, it must not be made again after every turn.
  const hasGrown = floorTokens === undefined || tokens - floorTokens >= Math.min(MIN_GROWTH_TOKENS, threshold / 2);
  return hasGrown && passesThreshold(threshold, tokens, isCold);
}

/** The gain was judged by a carry of the usual size. One that has to keep far more is not worth making yet. */
export function removesEnough(tokensBefore: number, tokensAfter: number, isCold?: boolean): boolean {
  return tokensBefore - tokensAfter >= gainNeeded(isCold) / 2;
}

const COMPACTION_SHARE = 0.85;
const MAX_COMPACTION_TOKENS = 350_000;
const USUAL_WINDOW = 200_000;

/** About the size at which a client compacts by itself. No larger context is credited to a carry. */
export function compactionLimit(window = USUAL_WINDOW): number {
  return Math.min(MAX_COMPACTION_TOKENS, Math.round(COMPACTION_SHARE * window));
}
