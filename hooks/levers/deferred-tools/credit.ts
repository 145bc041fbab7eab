import { fileName, type LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { DeferredRequestsEvent } from '../../conversation/events.ts';
import type { LedgerRecord } from '../../ledger/entry.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { definitionTokens, LOAD_CALL_TOKENS, NAME_TOKENS } from './sizes.ts';
import { readToolList, writeToolList } from './tool-list.ts';

const NO_REQUESTS = { requests: 0, tokensBefore: 0, tokensAfter: 0 };

/** Adds to a list of the agent's, which must outlast a resume, and returns all of it. */
function remember(conversation: LiveConversation, list: string, tools: string[]): string[] {
  const name = conversation.agent ? `${list}-${fileName(conversation.agent)}` : list;
  const all = [...new Set([...(readToolList(conversation, name) ?? []), ...tools])];
  if (tools.length > 0) writeToolList(conversation, name, all);
  return all;
}

/** Credits each request with the definitions that it did not hold, and charges for each request that a load took. */
export function onDeferredRequests(conversation: LiveConversation, event: DeferredRequestsEvent): Effects {
  const sizeOf = (tools: string[]): number => definitionTokens(conversation.capabilities.deferrableTools, tools);
  const announced = remember(conversation, 'announced-tools', event.announced);
  const deferred = event.tools.filter((tool) => announced.includes(tool));
  if (deferred.length === 0) return [];

  let loaded = remember(conversation, 'loaded-tools', event.withdrawn);
  const credits = new Map<string, LedgerRecord & typeof NO_REQUESTS>();
  for (const { tokens, model, wasCold, loads } of event.requests) {
    const common = { charsBefore: 0, charsAfter: 0, model, cacheLifetime: event.cacheLifetime };
    const ours = loads.filter((tool) => deferred.includes(tool));
    if (ours.length > 0) {
      const tokensKept = Math.max(0, tokens - LOAD_CALL_TOKENS - sizeOf(ours));
      recordInLedger(conversation, { event: 'tool-load', ...common, tokensBefore: 0, tokensAfter: tokens, tokensKept });
      loaded = remember(conversation, 'loaded-tools', ours);
      // Without tersel this request would not have been made, so it has saved nothing.
      continue;
    }
    const price = `${model} ${wasCold}`;
    const credit = credits.get(price) ?? { event: 'deferred', ...common, wasCold, ...NO_REQUESTS };
    credit.requests++;
    credit.tokensBefore += sizeOf(deferred.filter((tool) => !loaded.includes(tool)));
    credit.tokensAfter += NAME_TOKENS * deferred.length;
    credits.set(price, credit);
  }
  for (const credit of credits.values()) recordInLedger(conversation, credit);
  return [];
}
