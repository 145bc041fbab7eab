import { OFF_NOTICE, ON_NOTICE, REMINDER, RULES } from '../rules/text.ts';
import { type Conversation, modeOf, readState, type Told, updateState } from './state/conversation.ts';
import { attempt } from './state/errors.ts';
import { book, costOf } from './state/ledger.ts';
import type { Mode } from './state/schema.ts';
import { loadSettings } from './state/settings.ts';
import { readSwitch, runSwitch } from './switch.ts';

export interface Prompt {
  text: string;
  /** The client wrote this turn, for instance to report on a background task. */
  machineMade?: boolean;
}

export interface PromptAnswer {
  /** An answer for the user. The prompt must not go to the model. */
  reply?: string;
  /** Text for the model, beside the prompt. */
  context?: string;
}

/** What brings the model up to date, by the mode and what it was last told. */
const NEWS: Record<Mode, Partial<Record<Told, string>>> = {
  on: { nothing: RULES, off: ON_NOTICE },
  off: { rules: OFF_NOTICE },
};

export function promptSubmit(conversation: Conversation, prompt: Prompt): PromptAnswer {
  const args = prompt.machineMade ? undefined : readSwitch(prompt.text);
  if (args !== undefined) return { reply: runSwitch(conversation, args) };
  const state = readState(conversation);
  const mode = modeOf(state, loadSettings(conversation.machine));
  // With no record of a start, assume that it gave the rules unless the default kept them out.
  const told = state.told ?? (state.mode === undefined && mode === 'off' ? 'nothing' : 'rules');
  const news = NEWS[mode][told];
  if (news) updateState(conversation, { told: mode === 'on' ? 'rules' : 'off' });
  const context = news ?? (mode === 'on' && !prompt.machineMade ? REMINDER : undefined);
  if (context)
    attempt(conversation, () => book(conversation, costOf(context === RULES ? 'rules' : 'reminder', context)));
  return { context };
}
