import type { Conversation, LiveConversation } from '../conversation/conversation.ts';
import type { Effects } from '../conversation/effects.ts';
import { readState } from '../conversation/state.ts';
import { recordInLedger } from '../ledger/ledger.ts';
import type { Decision, Setup } from './lever.ts';
import { loadLeverSettings } from './pauses.ts';

/** What a lever's side in the hooks needs around its decision. */

export function setupOf(conversation: LiveConversation): Setup {
  const { capabilities, agent } = conversation;
  return { settings: loadLeverSettings(conversation), capabilities, conversation: readState(conversation), agent };
}

/** Counts a decision, and returns what the client is to do about it. */
export function enact(conversation: Conversation, { records = [], effects = [] }: Decision<unknown>): Effects {
  for (const record of records) recordInLedger(conversation, record);
  return effects;
}
