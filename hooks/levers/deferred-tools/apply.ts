import { join } from 'node:path';
import { contextOf, type Tokens } from '../../billing/request.ts';
import {
  type Conversation,
  conversationFolder,
  fileName,
  type LiveConversation,
} from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { ChooseToolsEvent, IdleEvent } from '../../conversation/events.ts';
import type { LedgerRecord } from '../../ledger/entry.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { readStored, writePrivate } from '../../platform/files.ts';
import { setupOf } from '../apply.ts';
import { reviewSoon } from '../pauses.ts';
import { decide, definitionTokens, isAvailable, LOAD_CALL_TOKENS, NAME_TOKENS } from './decide.ts';

/** Lists of tools that a conversation keeps. They are not in its state, which other hooks write at the same moment. */

const pathOf = (conversation: Conversation, name: string): string =>
  join(conversationFolder(conversation), `${name}.json`);

/** `undefined` if the list is missing or damaged. */
function readToolList(conversation: Conversation, name: string): string[] | undefined {
  const { tools } = readStored(pathOf(conversation, name));
  return Array.isArray(tools) ? tools.filter((tool) => typeof tool === 'string') : undefined;
}

function writeToolList(conversation: Conversation, name: string, tools: string[]): void {
  writePrivate(pathOf(conversation, name), JSON.stringify({ version: 1, tools }));
}

const CHOICE = 'deferred-tools';

async function chooseTools(conversation: LiveConversation, event: ChooseToolsEvent): Promise<string[]> {
  const setup = setupOf(conversation);
  const called = isAvailable(setup) && (await event.findRecentlyCalled());
  if (!called) return [];
  const idleTools = Object.keys(setup.capabilities.deferrableTools).filter((tool) => !called.includes(tool));
  return decide([], event, { ...setup, idleTools }).state ?? [];
}

export async function onChooseTools(conversation: LiveConversation, event: ChooseToolsEvent): Promise<Effects> {
  const tools = readToolList(conversation, CHOICE) ?? (await chooseTools(conversation, event));
  writeToolList(conversation, CHOICE, tools);
  return [{ type: 'defer-tools', tools }];
}

const NO_REQUESTS = { requests: 0, tokensBefore: 0, tokensAfter: 0 };

/** Adds to a list of the agent's, which must outlast a resume, and returns all of it. */
function remember(conversation: LiveConversation, list: string, tools: string[]): string[] {
  const name = conversation.agent ? `${list}-${fileName(conversation.agent)}` : list;
  const all = [...new Set([...(readToolList(conversation, name) ?? []), ...tools])];
  if (tools.length > 0) writeToolList(conversation, name, all);
  return all;
}

/** A load follows the request before it at once, so it is the cause of whatever the cache missed of that request. */
function keptAcrossLoad(tokens: Tokens, before: Tokens | undefined, definitions: number): number {
  const context = contextOf(tokens);
  const expected = context - LOAD_CALL_TOKENS - definitions;
  const usesCache = context > tokens.input;
  const missed = usesCache ? Math.max(0, (before ? contextOf(before) : expected) - tokens.cacheRead) : 0;
  return Math.max(0, expected - missed);
}

/** Credits each request with the definitions that it did not hold, and charges for each request that a load took. */
export function countRequests(conversation: LiveConversation, event: IdleEvent): Effects {
  const news = event.deferred;
  if (!news) return [];
  const sizeOf = (tools: string[]): number => definitionTokens(conversation.capabilities.deferrableTools, tools);
  const announced = remember(conversation, 'announced-tools', news.announced);
  const deferred = news.tools.filter((tool) => announced.includes(tool));
  if (deferred.length === 0) return [];

  let loaded = remember(conversation, 'loaded-tools', news.withdrawn);
  const credits = new Map<string, LedgerRecord & typeof NO_REQUESTS>();
  for (const [at, { tokens: counts, model, loads = [] }] of event.requests.entries()) {
    const tokens = contextOf(counts);
    const common = { charsBefore: 0, charsAfter: 0, model, cacheLifetime: event.context.cacheLifetime };
    const ours = loads.filter((tool) => deferred.includes(tool));
    if (ours.length > 0) {
      const tokensKept = keptAcrossLoad(counts, event.requests[at - 1]?.tokens, sizeOf(ours));
      recordInLedger(conversation, { event: 'tool-load', ...common, tokensBefore: 0, tokensAfter: tokens, tokensKept });
      loaded = remember(conversation, 'loaded-tools', ours);
      reviewSoon(conversation.machine);
      // Without tersel this request would not have been made, so it has saved nothing.
      continue;
    }
    // The tools come first in a request, so they are read from the cache whenever anything is.
    const wasCold = counts.cacheRead === 0 && tokens > counts.input;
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
