import type { ContextUse } from '../../../hooks/conversation/events.ts';

/** One request of the main agent, as the client's own history has it. */
export interface Request {
  time: number;
  tokens: number;
  model?: string;
}

export interface RequestLog {
  requests: Request[];
  /** When a carry or a summary last replaced the history. Earlier requests say nothing about the size of the next. */
  replacedAt: number;
  /** When the cache was last used, which a client can also do between requests. */
  cachedAt: number;
  cacheSeconds?: number;
  window?: number;
}

export type Moment = 'before-prompt' | 'mid-turn' | 'after-turn';

/** What to send in an `idle` event, unless the program would learn nothing from one. */
export type Reporter = (log: RequestLog, moment: Moment) => ContextUse | undefined;

/** The shortest lifetime that vendors give their caches. */
export const USUAL_CACHE_SECONDS = 300;
export const LONG_CACHE_SECONDS = 3600;

/** For one conversation, from now on. Its earlier requests were reported by the process that made them. */
export function makeReporter(): Reporter {
  let reportedUntil = Date.now();
  let isFirst = true;
  return ({ requests: all, replacedAt, cachedAt, cacheSeconds = USUAL_CACHE_SECONDS, window }, moment) => {
    const answered = all.filter(({ tokens }) => tokens > 0);
    const last = answered.at(-1);
    const requests = answered.filter(({ time }) => time > reportedUntil).map(({ tokens }) => tokens);
    const tokens = last && last.time > replacedAt ? last.tokens : 0;
    const isCold = Date.now() - cachedAt > cacheSeconds * 1000;
    const mayBeDue = moment === 'before-prompt' && tokens > 0 && (isCold || isFirst);
    isFirst = false;
    if (!last || (requests.length === 0 && !mayBeDue)) return undefined;
    reportedUntil = Math.max(reportedUntil, last.time);
    const cacheLifetime = cacheSeconds >= LONG_CACHE_SECONDS ? '1h' : '5m';
    return { tokens, requests, model: last.model, window, cacheLifetime, isCold };
  };
}
