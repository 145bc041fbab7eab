import { createHash } from 'node:crypto';
import { cacheSecondsOf, priceRequest, pricesOf } from '../../hooks/billing/prices.ts';
import { type CacheLifetime, contextOf, NO_TOKENS, type Tokens, writeKind } from '../../hooks/billing/request.ts';

/** A tool's definition, a part of the system prompt or a part of a message. */
export interface Block {
  /** Two blocks are the same to the cache if this is. */
  content: string;
  tokens: number;
  /** The request is cached up to the end of this block. `5m` also stands for a vendor's only lifetime. */
  mark?: CacheLifetime;
}

export interface Sent {
  model: string;
  blocks: Block[];
  outputTokens: number;
  /** Since the start of the conversation. */
  seconds: number;
}

export interface Billed {
  tokens: Tokens;
  dollars: number;
}

interface Entry {
  usedAt: number;
  lastsSeconds: number;
}

const LIST_PRICES = {
  'prices.input': 'auto',
  'prices.cacheRead': 'auto',
  'prices.cacheWrite': 'auto',
  'prices.cacheWrite1h': 'auto',
  'prices.output': 'auto',
} as const;

/** Each block with a key for the whole request up to its end. */
function withKeys({ model, blocks }: Sent): (Block & { key: string })[] {
  const hash = createHash('sha256').update(model);
  return blocks.map((block) => ({ ...block, key: hash.update(`\0${block.content}`).copy().digest('hex') }));
}

function splitTokens(sent: Sent, cache: Map<string, Entry>): Tokens {
  const blocks = withKeys(sent);
  const lastMark = blocks.findLastIndex(({ mark }) => mark);
  const isCached = ({ key }: { key: string }): boolean => {
    const entry = cache.get(key);
    return entry !== undefined && sent.seconds - entry.usedAt <= entry.lastsSeconds;
  };
  const lastRead = blocks.slice(0, lastMark + 1).findLastIndex(isCached);
  const tokens = { ...NO_TOKENS, output: sent.outputTokens };
  for (const [at, block] of blocks.entries()) {
    if (at <= lastRead) tokens.cacheRead += block.tokens;
    else if (at > lastMark) tokens.input += block.tokens;
    else tokens[writeKind(blocks.slice(at).find(({ mark }) => mark)?.mark)] += block.tokens;
  }
  for (const { key, mark } of blocks) {
    if (mark) cache.set(key, { usedAt: sent.seconds, lastsSeconds: mark === '1h' ? 3600 : cacheSecondsOf(sent.model) });
  }
  return tokens;
}

/**
 * Prices requests in the order in which they were sent, from an empty cache. The longest prefix that an earlier request
 * marked is read, the rest up to the last mark is written, and what follows that is plain input.
 */
export function bill(requests: readonly Sent[]): Billed[] {
  const cache = new Map<string, Entry>();
  return requests.map((sent) => {
    const tokens = splitTokens(sent, cache);
    const prices = pricesOf(LIST_PRICES, sent.model, { context: contextOf(tokens) });
    return { tokens, dollars: priceRequest(tokens, prices) };
  });
}
