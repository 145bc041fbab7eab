import { renderChange } from '../../../rules/change.ts';
import { OFF_NOTICE, renderRules } from '../../../rules/text.ts';
import type { Conversation, LiveConversation } from '../../conversation/conversation.ts';
import { joinParagraphs } from '../../conversation/effects.ts';
import type { ConversationState } from '../../conversation/state.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { attempt } from '../../platform/error-log.ts';
import { loadSettings } from '../../settings/load.ts';
import type { Settings } from '../../settings/schema.ts';
import { enact } from '../apply.ts';
import { costOf } from '../lever.ts';
import { areAlwaysStanding, type Briefing, costsOf, type Situation, situationOf, styleIn } from './decide.ts';
import { standingText } from './style.ts';

/** Text that tersel puts into the model's context, and its cost in the ledger. */

export function recordInjection(conversation: Conversation, cost: string, text: string | undefined): void {
  if (text) attempt(conversation, () => recordInLedger(conversation, costOf(cost, text)));
}

export function hasStandingRules({ capabilities, ruleFiles }: LiveConversation): boolean {
  return areAlwaysStanding(capabilities) || (ruleFiles?.() ?? []).length > 0;
}

/** False where the model has no rules and a hook cannot give it any, so that there is nothing to amend either. */
export function rulesCanReach(conversation: LiveConversation): boolean {
  return conversation.capabilities.rules !== 'none' || hasStandingRules(conversation);
}

export function situationIn(conversation: LiveConversation, state: ConversationState, settings: Settings): Situation {
  const { capabilities } = conversation;
  return situationOf({ settings, capabilities, conversation: state }, hasStandingRules(conversation));
}

/** Counts all of a briefing, and returns the part of it that reaches the model only if the hook adds it. */
export function deliver(
  conversation: LiveConversation,
  { rules, notice }: Briefing,
  { standing }: Situation,
): string | undefined {
  const { capabilities } = conversation;
  attempt(conversation, () => enact(conversation, { records: costsOf({ rules, notice }, capabilities) }));
  const hookGivesRules = capabilities.rules === 'hook' && !standing;
  return joinParagraphs(hookGivesRules ? rules : undefined, notice);
}

/** All that the model needs to know about the rules now, beyond what a file tells it. */
function rulesInForce(conversation: LiveConversation, state: ConversationState): string {
  const { isOn, wanted, standing } = situationIn(conversation, state, loadSettings(conversation.machine));
  if (!standing) return isOn ? wanted : '';
  return isOn ? renderChange(standingText(conversation, wanted), wanted) : OFF_NOTICE;
}

/**
 * What a plugin's system prompt holds: the rules that the context began with, since a change would void the cache. Only
 * where a prompt can carry no news does the system prompt follow the switch and the settings.
 */
export function heldRules(conversation: LiveConversation, state: ConversationState): string {
  if (conversation.capabilities.promptContext === 'none') return rulesInForce(conversation, state);
  if (state.told === 'nothing' || hasStandingRules(conversation)) return '';
  return state.firstRules ?? state.rules ?? renderRules(styleIn(state, loadSettings(conversation.machine)));
}
