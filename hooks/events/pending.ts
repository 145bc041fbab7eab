import type { LiveConversation } from '../conversation/conversation.ts';
import { type Effects, ifText, joinParagraphs } from '../conversation/effects.ts';
import { readState, updateState } from '../conversation/state.ts';
import { takeOpening } from '../levers/carry/opening.ts';
import { deliver, recordInjection, situationIn } from '../levers/rules/apply.ts';
import { brief, reminderOf } from '../levers/rules/decide.ts';
import { loadSettings } from '../settings/load.ts';

const HANDED_OVER = 'tersel: this conversation starts from the carry of your last one here.';

/** What the model has yet to hear. It then counts as heard, so the caller must deliver it. */
export function takePendingContext(
  conversation: LiveConversation,
  moment: 'typed-prompt' | 'machine-prompt' | 'mid-turn',
): Effects {
  const state = readState(conversation);
  const settings = loadSettings(conversation.machine);
  const situation = situationIn(conversation, state, settings);
  const { capabilities } = conversation;
  const reminder = moment === 'typed-prompt' ? reminderOf({ settings, capabilities, conversation: state }) : '';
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
