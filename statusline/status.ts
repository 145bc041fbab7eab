import type { CacheLifetime } from '../hooks/billing/request.ts';

/** What a client says about a conversation, in no client's dialect. Any of it may be missing. */
export interface Status {
  conversation?: string;
  cwd?: string;
  /** The name to show, and the one to look its prices up by. */
  model?: string;
  modelId?: string;
  cacheLifetime?: CacheLifetime;
  contextPercent?: number;
  contextTokens?: number;
  /** The next request will pay to write the whole context to the cache again. */
  cacheCold?: boolean;
  fiveHourPercent?: number;
  sevenDayPercent?: number;
}

/** Reads a client's payload by path. A value of the wrong type is a missing one. */
export interface Fields {
  text: (...path: string[]) => string | undefined;
  number: (...path: string[]) => number | undefined;
  is: (value: unknown, ...path: string[]) => boolean;
}

export type Translate = (fields: Fields) => Status;
