import { OFF_NOTICE, RULES } from '../rules/text.ts';
import { compacted } from './compact.ts';
import { type Conversation, meetAgent, modeOf, readState, type Told, updateState } from './state/conversation.ts';
import { attempt } from './state/errors.ts';
import { book, costOf } from './state/ledger.ts';
import { loadSettings } from './state/settings.ts';
import { sweepIfDue } from './state/spill.ts';
import { currentMode } from './switch.ts';

export interface Start {
  /** The context is empty: a new conversation, a cleared one, or one just compacted. */
  fresh: boolean;
  /** Looks in the history of a resumed conversation that tersel has no state for. */
  lookBack?: () => Told | undefined;
}

/** Books a text that goes into the model's context as a cost, and returns it. */
export function giveContext(conversation: Conversation, text: string): string {
  attempt(conversation, () => book(conversation, costOf(text === RULES ? 'rules' : 'reminder', text)));
  return text;
}

/** The rules, unless they are off, already in context, or standing. Standing rules are only booked. */
export function sessionStart(conversation: Conversation, { fresh, lookBack }: Start): string | undefined {
  const { machine, standingRules } = conversation;
  if (fresh) attempt(conversation, () => compacted(conversation));
  const settings = loadSettings(machine);
  const state = readState(conversation);
  // In doubt, assume that the history has the rules: a second copy is paid for on every request.
  const told = fresh ? 'nothing' : (state.told ?? lookBack?.() ?? 'rules');
  const give = told === 'nothing' && (standingRules || modeOf(state, settings) === 'on');
  attempt(conversation, () => {
    updateState(conversation, { told: give ? 'rules' : told });
    sweepIfDue(machine, settings);
  });
  if (give) giveContext(conversation, RULES);
  return give && !standingRules ? RULES : undefined;
}

/** What a subagent must be told: the rules, or that its standing rules do not apply. */
export function subagentStart(conversation: Conversation): string | undefined {
  const off = currentMode(conversation) === 'off';
  if (!conversation.standingRules)
    return !off && meetAgent(conversation) ? giveContext(conversation, RULES) : undefined;
  if (!meetAgent(conversation)) return undefined;
  giveContext(conversation, RULES);
  return off ? giveContext(conversation, OFF_NOTICE) : undefined;
}
