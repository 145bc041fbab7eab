import { join } from 'node:path';
import { type Conversation, conversationFolder } from '../../conversation/conversation.ts';
import type { LedgerRecord } from '../../ledger/entry.ts';
import { parseRecord, readBytes, writePrivate } from '../../platform/files.ts';
import { type CarryAccount, NEW_ACCOUNT } from './decide.ts';

/** It has a file of its own, since tool hooks write the conversation's state meanwhile. */
const accountPath = (conversation: Conversation): string => join(conversationFolder(conversation), 'carry.json');

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;

/** A damaged account starts afresh, which only delays the next carry. */
export function readAccount(conversation: Conversation): CarryAccount {
  const stored = parseRecord<CarryAccount>(readBytes(accountPath(conversation))?.toString());
  const counts = [
    stored?.removedTokens,
    stored?.prefixTokens ?? 0,
    stored?.floorTokens ?? 0,
    stored?.checked?.records ?? 0,
    stored?.offered?.tokens ?? 0,
    stored?.carriedFrom?.tokens ?? 0,
    stored?.carriedFrom?.countedTokens ?? 0,
  ];
  const isSound = Array.isArray(stored?.contexts) && [...counts, ...stored.contexts].every(isCount);
  return isSound ? stored : NEW_ACCOUNT;
}

export function updateAccount(conversation: Conversation, change: Partial<CarryAccount>): void {
  writePrivate(accountPath(conversation), JSON.stringify({ ...readAccount(conversation), ...change, version: 1 }));
}

/** What the ledger must know of a look-up in the history file, to charge a carry for the request that it takes. */
export function describeLookUp(conversation: Conversation): Pick<LedgerRecord, 'requestTokens' | 'model'> {
  const { contexts, removedTokens, carriedFrom, model } = readAccount(conversation);
  if (!carriedFrom && removedTokens === 0) return {};
  return { requestTokens: (carriedFrom?.tokens ?? contexts.at(-1) ?? 0) + removedTokens, model };
}
