import type { Prices } from '../../../hooks/billing/prices.ts';
import type { Capabilities } from '../../../hooks/conversation/capabilities.ts';
import type { CacheLifetime } from '../../../hooks/conversation/events.ts';
import type { Entry } from '../../../hooks/history/model.ts';

/** One request to the model, in tokens. */
export interface Request {
  context: number;
  output: number;
  /** The part of the context that was read from the cache. */
  cached: number;
  /** What each of the other context tokens cost, as a multiple of the input price. */
  uncachedPrice: number;
  model?: string;
  prices: Prices;
  lifetime: CacheLifetime;
  /** The cache had expired since the request before. */
  isCold: boolean;
}

/** A fact that the agent wrote, and the latest earlier record that held it. */
export interface Need {
  fact: string;
  holder: Step;
}

/** A record, with what the simulations need to know about it. */
export interface Step {
  index: number;
  entry: Entry;
  /** The requests made between the record before and this one. */
  requests: Request[];
  /** The user typed this. */
  prompt: boolean;
  /** The client's hook would have passed this record's output to the compressor. */
  shrinkable: boolean;
  /** What the model wrote, and what it was given: a prompt, or a tool's output. */
  written: string;
  given: string;
  writtenTokens: number;
  givenTokens: number;
  /** How many requests had it in context. */
  stay: number;
  /** The facts that first appeared in this output, and that the agent wrote within a few requests. */
  used: string[];
  needs: Need[];
}

/** The client that a conversation was held in. */
export interface RecordedClient {
  id: string;
  name: string;
  /** Absent where tersel has no hooks. */
  capabilities?: Capabilities;
  /** False for an agent that tersel cannot be installed in. */
  isSupported: boolean;
  /** An organisation's policy switches tersel off there. */
  isBarred?: boolean;
}

export interface Recording {
  name: string;
  client: RecordedClient;
  steps: Step[];
  /** The context that is there before any record: the system prompt and the tools' definitions. */
  base: number;
  /** The tools that its transcript shows in every request, beside a tool search, and that the user has not called lately. */
  idleTools: string[];
  /** The vendor's tokens for each estimated one. */
  scale: number;
  /** Whether the sizes of the requests are the vendor's, and not estimates. */
  logged: boolean;
  /** The flat bill model applies. */
  isFlat: boolean;
  /** Those of its last request. */
  prices: Prices;
}

/** What a token costs over its stay in context, as a multiple of the input price. */
export function costOfStay({ stay }: Step, { cacheWrite, cacheRead }: Prices): number {
  return stay === 0 ? 0 : cacheWrite + cacheRead * (stay - 1);
}
