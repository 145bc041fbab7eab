import { cacheSecondsOf } from '../../../hooks/billing/prices.ts';
import type { ContextUse } from '../../../hooks/conversation/events.ts';

/** One request of the main agent, as the client's own history has it. */
interface LoggedRequest {
  time: number;
  tokens: number;
  model?: string;
}

export interface RequestLog {
  requests: LoggedRequest[];
  /** When a carry, its undoing or a summary last replaced the history. Earlier requests say nothing about the size of the next. */
  replacedAt: number;
  /** When the cache was last used, which a client can also do between requests. */
  cachedAt: number;
  /** Only where the client knows the cache's lifetime. */
  cacheSeconds?: number;
  window?: number;
}

export type Moment = 'before-prompt' | 'mid-turn' | 'after-turn';

/** What to send in an `idle` event, unless the program would learn nothing from one. */
export type Reporter = (log: RequestLog, moment: Moment) => (ContextUse & { requests: number[] }) | undefined;

export const LONG_CACHE_SECONDS = 3600;

/** The size is 0 where no request has been made with the history as it stands. */
export function currentUse({ requests, replacedAt, window }: RequestLog): ContextUse {
  const last = requests.findLast(({ tokens }) => tokens > 0);
  return { tokens: last && last.time > replacedAt ? last.tokens : 0, model: last?.model, window };
}

/** For one conversation, from now on. Its earlier requests were reported by the process that made them. */
export function makeReporter(): Reporter {
  let reportedUntil = Date.now();
  let isFirst = true;
  return (log, moment) => {
    const use = currentUse(log);
    const { replacedAt, cachedAt, cacheSeconds = cacheSecondsOf(use.model) } = log;
    const fresh = log.requests.filter(({ time, tokens }) => tokens > 0 && time > reportedUntil);
    const isCold = Date.now() - cachedAt > cacheSeconds * 1000;
    // The first report also tells the program that a fork has a history, whose carry may name a file.
    const hasNews = use.tokens ? isCold || isFirst : isFirst && replacedAt > 0;
    isFirst = false;
    if (fresh.length === 0 && !(moment === 'before-prompt' && hasNews)) return undefined;
    reportedUntil = fresh.at(-1)?.time ?? reportedUntil;
    const cacheLifetime = cacheSeconds >= LONG_CACHE_SECONDS ? '1h' : '5m';
    return { ...use, requests: fresh.map(({ tokens }) => tokens), cacheLifetime, isCold };
  };
}
