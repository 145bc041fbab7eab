import type { ChooseToolsEvent, DeferredRequestsEvent } from '../../hooks/conversation/events.ts';
import { asRows } from '../../hooks/values.ts';
import type { Hook } from '../shared/claude-style.ts';
import { stringOf } from '../shared/dialect.ts';
import { cacheLifetimeOf } from './carry.ts';
import { claudeHome } from './home.ts';

/** The program's side of deferring tools, which the hooks module asks for. */

/** The first request waits for this. Only a history that the installer has not read takes so long. */
const MAX_READING_MS = 1000;

const namesIn = (list: unknown): string[] => (Array.isArray(list) ? list.flatMap((name) => stringOf(name) ?? []) : []);

export function decodeChoice({ conversation: { machine } }: Hook): ChooseToolsEvent {
  return {
    type: 'choose-tools',
    findRecentlyCalled: async () => {
      const { updateRecentCalls } = await import('./transcript/recent-calls.ts');
      return updateRecentCalls(machine, claudeHome(machine), MAX_READING_MS);
    },
  };
}

export function decodeDeferredRequests({ payload }: Hook): DeferredRequestsEvent {
  return {
    type: 'deferred-requests',
    tools: namesIn(payload.tools),
    announced: namesIn(payload.announced),
    withdrawn: namesIn(payload.withdrawn),
    cacheLifetime: cacheLifetimeOf(payload.cache_lifetime),
    requests: asRows(payload.requests).map(({ tokens, model, cold, loads }) => ({
      tokens: Math.max(0, Math.round(Number(tokens) || 0)),
      model: stringOf(model),
      wasCold: cold === true,
      loads: namesIn(loads),
    })),
  };
}
