import { basename, dirname, join } from 'node:path';
import { renderChange } from '../../../rules/change.ts';
import type { Style } from '../../../rules/style.ts';
import { OFF_NOTICE, renderReminder, renderRules } from '../../../rules/text.ts';
import type { Conversation, LiveConversation } from '../../conversation/conversation.ts';
import { type Effects, ifText } from '../../conversation/effects.ts';
import { type ConversationState, modeOf, noteHistoryFile, readState, updateState } from '../../conversation/state.ts';
import type { Cost } from '../../ledger/entry.ts';
import { costOf, recordInLedger } from '../../ledger/ledger.ts';
import { attempt } from '../../platform/error-log.ts';
import { loadSettings } from '../../settings/load.ts';
import type { Settings } from '../../settings/schema.ts';
import { copyHistoryFile, stemOf } from '../../storage/folders.ts';
import { type Note, readMemory, takeCarry } from '../../storage/handover.ts';
import { updateAccount } from '../carry/account.ts';
import { type Briefing, brief, type Situation } from './decide.ts';
import { standingText, styleOf } from './style.ts';

/** Text that tersel puts into the model's context, and its cost in the ledger. */

/** Of the three default tools, in o200k. A test keeps it true, since a hook cannot afford to load them. */
export const TOOL_DEFINITION_TOKENS = 230;

export function joinParagraphs(...texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join('\n\n') || undefined;
}

export function recordInjection(conversation: Conversation, cost: Cost, text: string | undefined): void {
  if (text) attempt(conversation, () => recordInLedger(conversation, costOf(cost, text)));
}

/** Budgets are stated even where they are enforced, so that a rule file and a hook give the same text. */
function styleIn({ outputStyle }: ConversationState, settings: Settings): Style {
  return styleOf(settings, { outputStyle, stateBudgets: true });
}

export function hasStandingRules({ capabilities: { rules }, ruleFiles }: LiveConversation): boolean {
  return rules === 'user-file' || rules === 'system-prompt' || (ruleFiles?.() ?? []).length > 0;
}

/** False where the model has no rules and a hook cannot give it any, so that there is nothing to amend either. */
export function rulesCanReach(conversation: LiveConversation): boolean {
  return conversation.capabilities.rules !== 'none' || hasStandingRules(conversation);
}

export function situationOf(conversation: LiveConversation, state: ConversationState, settings: Settings): Situation {
  return {
    isOn: modeOf(state, settings) === 'on',
    wasSwitched: state.mode !== undefined,
    wanted: renderRules(styleIn(state, settings)),
    standing: hasStandingRules(conversation),
    forgetful: conversation.capabilities.promptContext === 'one-turn',
  };
}

/** Counts all of a briefing, and returns the part of it that reaches the model only if the hook adds it. */
export function deliver(
  conversation: LiveConversation,
  { rules, notice }: Briefing,
  { standing }: Situation,
): string | undefined {
  const { capabilities } = conversation;
  recordInjection(conversation, 'rules', rules);
  // The rules mark the start of a context, which has the definitions from its first request on.
  if (rules && capabilities.listsTools) {
    const definitions = { ...costOf('tools', ''), tokensAfter: TOOL_DEFINITION_TOKENS };
    attempt(conversation, () => recordInLedger(conversation, definitions));
  }
  recordInjection(conversation, 'reminder', notice);
  const hookGivesRules = capabilities.rules === 'hook' && !standing;
  return joinParagraphs(hookGivesRules ? rules : undefined, notice);
}

/** All that the model needs to know about the rules now, beyond what a file tells it. */
function rulesInForce(conversation: LiveConversation, state: ConversationState): string {
  const { isOn, wanted, standing } = situationOf(conversation, state, loadSettings(conversation.machine));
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

const HANDED_OVER = 'tersel: this conversation starts from the carry of your last one here.';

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
function takeOpening(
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

/** What the model has yet to hear. It then counts as heard, so the caller must deliver it. */
export function takePendingContext(
  conversation: LiveConversation,
  moment: 'typed-prompt' | 'machine-prompt' | 'mid-turn',
): Effects {
  const state = readState(conversation);
  const settings = loadSettings(conversation.machine);
  const situation = situationOf(conversation, state, settings);
  const reminds = moment === 'typed-prompt' && conversation.capabilities.promptContext !== 'none';
  const reminder = reminds ? renderReminder(styleIn(state, settings)) : '';
  const briefing = brief(state, { type: 'turn', reminder }, situation);
  if (briefing.change) updateState(conversation, briefing.change);
  const news = deliver(conversation, briefing, situation);

  const opens = moment !== 'mid-turn' && state.isNew;
  const { carry, memory } = opens ? takeOpening(conversation, state, settings) : {};
  const history = joinParagraphs(carry, memory, state.owed);
  if (opens || history) updateState(conversation, { owed: undefined, isNew: opens ? undefined : state.isNew });
  recordInjection(conversation, 'memory', history);
  return [...ifText('context', joinParagraphs(history, news)), ...ifText('notice', carry && HANDED_OVER)];
}
