import { join } from 'node:path';
import { type Conversation, conversationFolder } from '../../conversation/conversation.ts';
import type { ContextUse } from '../../conversation/events.ts';
import type { LedgerRecord } from '../../ledger/entry.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { parseRecord, readBytes, writePrivate } from '../../platform/files.ts';
import { PREFIX_KEPT, prefixOf } from './policy.ts';

/** What the rent rule and the ledger need to know of a conversation's requests. It has a file of its own, since tool hooks write the state meanwhile. */
export interface CarryAccount {
  /** The context tokens of each request since the start, the last carry or the last compaction. */
  contexts: number[];
  prefixTokens?: number;
  /** No carry will leave the context smaller than this, as the last one or an attempt has shown. */
  floorTokens?: number;
  /** What carries have taken out of each request. */
  removedTokens: number;
  /** The context before a carry whose text is ready, until the client says that it is in place. */
  offered?: { tokens: number; isCold?: boolean };
  /** The context before a carry, until the first request after it shows what is left. */
  carriedFrom?: {
    tokens: number;
    isCold?: boolean;
    /** The carry's text, where the ledger has it as `memory` already. */
    countedTokens?: number;
  };
  model?: string;
  /** A plugin reports the requests, so it will also act when a carry is due. */
  hasPlugin?: boolean;
}

const MAX_REQUESTS = 2000;
/** A context that falls below this share of the last was compacted or rewound. */
const DROP_SHARE = 0.6;
/** Without carries the client would have compacted at about this size, so no larger context is credited. */
const COMPACTION_SHARE = 0.85;
const MAX_COMPACTION_TOKENS = 350_000;
const USUAL_WINDOW = 200_000;

const accountPath = (conversation: Conversation): string => join(conversationFolder(conversation), 'carry.json');

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;

/** A damaged account starts afresh, which only delays the next carry. */
export function readAccount(conversation: Conversation): CarryAccount {
  const stored = parseRecord<CarryAccount>(readBytes(accountPath(conversation))?.toString());
  const counts = [
    stored?.removedTokens,
    stored?.prefixTokens ?? 0,
    stored?.floorTokens ?? 0,
    stored?.offered?.tokens ?? 0,
    stored?.carriedFrom?.tokens ?? 0,
    stored?.carriedFrom?.countedTokens ?? 0,
  ];
  const isSound = Array.isArray(stored?.contexts) && [...counts, ...stored.contexts].every(isCount);
  return isSound ? stored : { contexts: [], removedTokens: 0 };
}

export function updateAccount(conversation: Conversation, change: Partial<CarryAccount>): void {
  writePrivate(accountPath(conversation), JSON.stringify({ ...readAccount(conversation), ...change, version: 1 }));
}

/** Another point in the history may lie before a carry, which then saves nothing any more and can be made again. */
export function forgetRequests(conversation: Conversation): void {
  updateAccount(conversation, { contexts: [], floorTokens: undefined, carriedFrom: undefined, removedTokens: 0 });
}

/** A carry that was interrupted, or that the client could not store, never gets here, and so is never credited. */
export function settleCarry(conversation: Conversation): void {
  const { offered } = readAccount(conversation);
  if (offered) updateAccount(conversation, { offered: undefined, carriedFrom: offered });
}

/** The user wants this history, so the next carry waits until the context has grown well beyond it. */
export function settleUndo(conversation: Conversation): void {
  const { carriedFrom, contexts, removedTokens } = readAccount(conversation);
  const floorTokens = carriedFrom?.tokens ?? (contexts.at(-1) ?? 0) + removedTokens;
  forgetRequests(conversation);
  updateAccount(conversation, { floorTokens });
}

function addRequest(conversation: Conversation, account: CarryAccount, tokens: number, context: ContextUse): void {
  const { model, cacheLifetime } = context;
  const { carriedFrom, contexts } = account;
  if (carriedFrom) {
    const sizes = { charsBefore: 0, charsAfter: 0, tokensBefore: carriedFrom.tokens, tokensAfter: tokens };
    const tokensKept = Math.round(PREFIX_KEPT * (account.prefixTokens ?? 0)) + (carriedFrom.countedTokens ?? 0);
    const wasCold = carriedFrom.isCold;
    recordInLedger(conversation, { event: 'carry', ...sizes, tokensKept, model, cacheLifetime, wasCold });
    const removedTokens = account.removedTokens + Math.max(0, carriedFrom.tokens - tokens);
    Object.assign(account, { contexts: [], carriedFrom: undefined, floorTokens: tokens, removedTokens });
  } else if (tokens < DROP_SHARE * (contexts.at(-1) ?? 0)) {
    Object.assign(account, { contexts: [], floorTokens: undefined, removedTokens: 0 });
  }
  account.prefixTokens ??= prefixOf(tokens);
  account.contexts.push(tokens);
}

/** What the ledger must know of a look-up in the history file, to charge a carry for the request that it takes. */
export function describeLookUp(conversation: Conversation): Pick<LedgerRecord, 'requestTokens' | 'model'> {
  const { contexts, removedTokens, carriedFrom, model } = readAccount(conversation);
  if (!carriedFrom && removedTokens === 0) return {};
  return { requestTokens: (carriedFrom?.tokens ?? contexts.at(-1) ?? 0) + removedTokens, model };
}

/** Adds the requests that a client reports, and credits each with what carries have taken out of it. */
export function recordRequests(conversation: Conversation, context: ContextUse): CarryAccount {
  const account = readAccount(conversation);
  // A client that gives only the size of its context has made at least one request if that has changed.
  const lastKnown = account.contexts.at(-1) ?? account.carriedFrom?.tokens;
  const reported = context.requests ?? (context.tokens === lastKnown || account.hasPlugin ? [] : [context.tokens ?? 0]);
  const requests = reported.map(Math.round).filter((tokens) => tokens > 0);
  const meetsPlugin = context.requests !== undefined && !account.hasPlugin;
  if (requests.length === 0 && !meetsPlugin) return account;

  const ceiling = Math.min(MAX_COMPACTION_TOKENS, Math.round(COMPACTION_SHARE * (context.window ?? USUAL_WINDOW)));
  const credit = { requests: 0, tokensBefore: 0, tokensAfter: 0 };
  for (const tokens of requests) {
    addRequest(conversation, account, tokens, context);
    if (account.removedTokens === 0) continue;
    credit.requests++;
    credit.tokensAfter += tokens;
    credit.tokensBefore += Math.max(tokens, Math.min(ceiling, tokens + account.removedTokens));
  }
  if (credit.requests > 0) {
    recordInLedger(conversation, { event: 'carried', charsBefore: 0, charsAfter: 0, ...credit, model: context.model });
  }
  account.contexts = account.contexts.slice(-MAX_REQUESTS);
  account.model = context.model ?? account.model;
  account.hasPlugin ||= context.requests !== undefined;
  updateAccount(conversation, account);
  return account;
}
