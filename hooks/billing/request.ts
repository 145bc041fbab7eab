import { asCount, asText, asTime } from '../values.ts';

export type CacheLifetime = '5m' | '1h';

/** The five kinds do not overlap. `input` was neither read from the cache nor written to it. */
export interface Tokens {
  input: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  cacheRead: number;
  output: number;
}

/** One request to a model, whether a hook reports it, a transcript logs it or `replay` simulates it. */
export interface ModelRequest {
  /** A copy of the request, in a fork or in another file, has at least one of these too. */
  ids: string[];
  /** In milliseconds. */
  time?: number;
  /** Names the subagent that made it, where that is logged among the parent's own requests. */
  agent?: string;
  model?: string;
  /** All are 0 where the usage is not known. */
  tokens: Tokens;
}

export const NO_TOKENS: Readonly<Tokens> = { input: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 };

/** Keeps those of the fields that are well formed. */
export function modelRequest(logged: {
  id?: unknown;
  time?: unknown;
  agent?: string;
  model?: unknown;
  tokens?: Tokens;
}): ModelRequest {
  const { id, agent, tokens = NO_TOKENS } = logged;
  const time = asTime(logged.time);
  // Where no id is logged, a fork's copy is known by its time.
  const name = asText(id) || time?.toString();
  return { ids: name ? [name] : [], time, agent, model: asText(logged.model) || undefined, tokens };
}

export function contextOf({ input, cacheWrite5m, cacheWrite1h, cacheRead }: Tokens): number {
  return input + cacheWrite5m + cacheWrite1h + cacheRead;
}

/** For a request of which only the size is known. */
export function requestOfSize(context: unknown): ModelRequest {
  return modelRequest({ tokens: splitContext({ context }) });
}

export function addTokens(total: Tokens, more: Tokens): void {
  total.input += more.input;
  total.cacheWrite5m += more.cacheWrite5m;
  total.cacheWrite1h += more.cacheWrite1h;
  total.cacheRead += more.cacheRead;
  total.output += more.output;
}

/** Names the kind of the tokens that are written to a cache of this lifetime. */
export function writeKind(lifetime: CacheLifetime | undefined): 'cacheWrite5m' | 'cacheWrite1h' {
  return lifetime === '1h' ? 'cacheWrite1h' : 'cacheWrite5m';
}

type Counts = Partial<Record<'cacheRead' | 'cacheWrite' | 'cacheWrite1h' | 'output', unknown>>;

/** For a vendor that counts the input apart from the cache. `cacheWrite` includes the writes that last an hour. */
export function countTokens(counts: Counts & { input?: unknown }): Tokens {
  const cacheWrite1h = asCount(counts.cacheWrite1h);
  return {
    input: asCount(counts.input),
    cacheWrite5m: asCount(asCount(counts.cacheWrite) - cacheWrite1h),
    cacheWrite1h,
    cacheRead: asCount(counts.cacheRead),
    output: asCount(counts.output),
  };
}

/** For a vendor whose count of the input includes the tokens read from the cache and written to it. */
export function splitContext(counts: Counts & { context: unknown }): Tokens {
  const input = asCount(counts.context) - asCount(counts.cacheRead) - asCount(counts.cacheWrite);
  return countTokens({ ...counts, input });
}
