import { basename, dirname, join } from 'node:path';
import type { LiveConversation } from '../../conversation/conversation.ts';
import { type ConversationState, modeOf, noteHistoryFile, updateState } from '../../conversation/state.ts';
import { attempt } from '../../platform/error-log.ts';
import type { Settings } from '../../settings/schema.ts';
import { copyHistoryFile, stemOf } from '../../storage/folders.ts';
import { type Note, readMemory, takeCarry } from '../../storage/handover.ts';
import { costOf } from '../lever.ts';
import { updateAccount } from './account.ts';

/** Some clients let a model read only its own conversation's folder, so the carry's history file is copied there. */
function withReadableHistory(conversation: LiveConversation, { text, historyFile }: Note): string {
  if (!historyFile) return text;
  const folder = conversation.readableFolder?.() ?? dirname(historyFile);
  const copy = join(folder, basename(historyFile));
  noteHistoryFile(conversation, copy);
  if (copy === historyFile) return text;
  let moved = text;
  attempt(conversation, () => {
    copyHistoryFile(conversation.machine, historyFile, folder);
    moved = text.split(stemOf(historyFile)).join(stemOf(copy));
  });
  return moved;
}

/** Notes where the conversation comes from, so that its pack holds the earlier records and its requests are credited. */
function startFromCarry(conversation: LiveConversation, settings: Settings): string | undefined {
  // A script that happens to run next has nothing to do with that work.
  const carry = takeCarry(conversation, () => settings.takeHandover || conversation.isAttended?.() === true);
  if (!carry) return undefined;
  updateState(conversation, { continues: carry.text.slice(0, 100) });
  const text = withReadableHistory(conversation, carry);
  const carriedFrom = { tokens: carry.contextTokens ?? 0, countedTokens: costOf('memory', text).tokensAfter };
  if (carry.contextTokens) updateAccount(conversation, { carriedFrom });
  return text;
}

/** What a new conversation starts from: a carry that was left for it, or else a few facts on the last one. */
export function takeOpening(
  conversation: LiveConversation,
  state: ConversationState,
  settings: Settings,
): { carry?: string; memory?: string } {
  const opening: { carry?: string; memory?: string } = {};
  if (conversation.capabilities.carry === 'none') return opening;
  attempt(conversation, () => {
    opening.carry = startFromCarry(conversation, settings);
    const remembers = !opening.carry && settings.memory && !state.owed && modeOf(state, settings) === 'on';
    if (remembers) opening.memory = readMemory(conversation, settings);
  });
  return opening;
}
