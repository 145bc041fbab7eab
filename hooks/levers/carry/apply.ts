import type { Conversation, LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import { findEffect } from '../../conversation/effects.ts';
import type { ContextUse, Event, IdleEvent } from '../../conversation/events.ts';
import { readState, updateState } from '../../conversation/state.ts';
import { logError } from '../../platform/error-log.ts';
import type { Settings } from '../../settings/schema.ts';
import { enact, setupOf } from '../apply.ts';
import type { Draft } from '../lever.ts';
import { readAccount, updateAccount } from './account.ts';
import { decide, mayCarryUnasked, USUAL_THRESHOLD } from './decide.ts';
import { passesThreshold } from './policy.ts';

/** Whether a carry would save money, and no plugin is going to make it. */
export function isCarryWorthSuggesting(conversation: Conversation, settings: Settings, context: ContextUse): boolean {
  const threshold = settings.carryTokens || USUAL_THRESHOLD;
  if (settings.carry === 'off' || !passesThreshold(threshold, context.tokens ?? 0, context.isCold)) return false;
  return !(readAccount(conversation).hasPlugin && mayCarryUnasked({ settings, conversation: readState(conversation) }));
}

export function applyCarry(conversation: LiveConversation, event: Event, draft?: Draft): Effects {
  const decision = decide(readAccount(conversation), event, { ...setupOf(conversation), draft });
  if (decision.state) updateAccount(conversation, decision.state);
  const effects = enact(conversation, decision);
  if (findEffect(effects, 'notice')) updateState(conversation, { advised: true });
  return effects;
}

/** Nearly all that an agent fetches again because of a carry, it fetches within this many requests. */
const WATCHED_REQUESTS = 60;

/** The transcript is read only after the first turns that follow a carry, and before the next carry folds them. */
export async function onIdle(conversation: LiveConversation, event: IdleEvent): Promise<Effects> {
  const effects = applyCarry(conversation, event);
  if (conversation.agent || (event.midTurn && !findEffect(effects, 'request-carry'))) return effects;
  const { removedTokens, contexts, checked: { requests = 0 } = {} } = readAccount(conversation);
  if (removedTokens === 0 || requests === contexts.length || requests >= WATCHED_REQUESTS) return effects;
  try {
    await (await import('./refetch.ts')).chargeRefetches(conversation, event.context);
  } catch (error) {
    logError(conversation.machine, conversation.client, error);
  }
  return effects;
}
