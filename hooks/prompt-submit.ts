import { OFF_NOTICE, ON_NOTICE, REMINDER, RULES } from '../rules/text.ts';
import { answerCommand, type Prompt } from './commands.ts';
import { giveContext } from './session-start.ts';
import { type Conversation, modeOf, readState, type Told, updateState } from './state/conversation.ts';
import type { Mode } from './state/schema.ts';
import { loadSettings } from './state/settings.ts';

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

/** What the model has yet to hear, or else `otherwise` while tersel is on. The caller must deliver it. */
export function catchUp(conversation: Conversation, otherwise?: string): string | undefined {
  const state = readState(conversation);
  const mode = modeOf(state, loadSettings(conversation.machine));
  // With no record of a start, assume that it gave the rules unless the default kept them out.
  const recorded = state.told ?? (state.mode === undefined && mode === 'off' ? 'nothing' : 'rules');
  const news = NEWS[mode][recorded === 'nothing' && conversation.standingRules ? 'rules' : recorded];
  if (news) updateState(conversation, { told: mode === 'on' ? 'rules' : 'off' });
  const context = news ?? (mode === 'on' ? otherwise : undefined);
  return context && giveContext(conversation, context);
}

export function promptSubmit(conversation: Conversation, prompt: Prompt): PromptAnswer {
  const reply = answerCommand(conversation, prompt);
  return reply ? { reply } : { context: catchUp(conversation, prompt.machineMade ? undefined : REMINDER) };
}
