import { RULES } from '../rules/text.ts';
import { compacted } from './compact.ts';
import { type Conversation, meetAgent, modeOf, readState, type Told, updateState } from './state/conversation.ts';
import { attempt } from './state/errors.ts';
import { book, costOf } from './state/ledger.ts';
import { loadSettings } from './state/settings.ts';
import { sweepIfDue } from './state/spill.ts';

export interface Start {
  /** The context is empty: a new conversation, a cleared one, or one just compacted. */
  fresh: boolean;
  /** Looks in the history of a resumed conversation that tersel has no state for. */
  lookBack?: () => Told | undefined;
}

function giveRules(conversation: Conversation): string {
  attempt(conversation, () => book(conversation, costOf('rules', RULES)));
  return RULES;
}

/** The rules, unless they are off or already in context. */
export function sessionStart(conversation: Conversation, { fresh, lookBack }: Start): string | undefined {
  if (fresh) attempt(conversation, () => compacted(conversation));
  const settings = loadSettings(conversation.machine);
  const state = readState(conversation);
  // In doubt, assume that the history has the rules: a second copy is paid for on every request.
  const told = fresh ? 'nothing' : (state.told ?? lookBack?.() ?? 'rules');
  const give = told === 'nothing' && modeOf(state, settings) === 'on';
  attempt(conversation, () => {
    updateState(conversation, { told: give ? 'rules' : told });
    sweepIfDue(conversation.machine, settings);
  });
  return give ? giveRules(conversation) : undefined;
}

export function subagentStart(conversation: Conversation): string | undefined {
  if (modeOf(readState(conversation), loadSettings(conversation.machine)) === 'off') return undefined;
  return meetAgent(conversation) ? giveRules(conversation) : undefined;
}
