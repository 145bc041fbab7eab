import { OFF_NOTICE } from '../../rules/text.ts';
import type { LiveConversation } from '../conversation/conversation.ts';
import type { Effects } from '../conversation/effects.ts';
import type { HistoryReplacedEvent } from '../conversation/events.ts';
import { currentMode, mayPackUnasked, readState, updateState } from '../conversation/state.ts';
import { applyCarry } from '../levers/carry/apply.ts';
import { forgetRecent } from '../levers/output/recent.ts';
import { hasStandingRules, heldRules, recordInjection } from '../levers/rules/apply.ts';
import { forgetCalls } from '../levers/rules/call-log.ts';
import { logError } from '../platform/error-log.ts';
import { statOf } from '../platform/files.ts';
import { loadSettings } from '../settings/load.ts';
import { beginContext } from './start.ts';

/** Packs the history as the client compacts it, and holds the working state for afterwards. Never throws. */
export async function packAtCompaction(conversation: LiveConversation): Promise<void> {
  try {
    // Earlier output is about to leave the context, so nothing may point to it any more.
    forgetRecent(conversation);
    if (conversation.agent || conversation.capabilities.carry === 'none') return;
    const state = readState(conversation);
    const settings = loadSettings(conversation.machine);
    if (state.workingState) updateState(conversation, { workingState: undefined });
    if (!settings['history.pack'] || !mayPackUnasked(state, settings)) return;
    const { packForWorkingState } = await import('../levers/carry/pack.ts');
    const workingState = await packForWorkingState(conversation);
    if (workingState) updateState(conversation, { workingState });
  } catch (error) {
    logError(conversation.machine, conversation.client, error);
  }
}

/** What a plugin puts into each request from now on. */
export function requestEffects(conversation: LiveConversation): Effects {
  const state = readState(conversation);
  return [
    { type: 'system-prompt', text: heldRules(conversation, state) },
    { type: 'working-state', text: state.workingState ?? '' },
  ];
}

/** Brings the conversation's state in line with the history that the model now has. */
export async function onHistoryReplaced(
  conversation: LiveConversation,
  { by, found }: Omit<HistoryReplacedEvent, 'type'>,
): Promise<Effects> {
  if (by === 'summary') await packAtCompaction(conversation);
  else forgetRecent(conversation);
  if (conversation.agent) return [];
  forgetCalls(conversation);
  applyCarry(conversation, { type: 'history-replaced', by });
  // The working state belongs to a summary, which another branch may not have.
  if (by === 'carry' || by === 'branch') updateState(conversation, { workingState: undefined });
  if (found) updateState(conversation, { told: found });
  const isPlugin = conversation.capabilities.rules === 'plugin';
  if (!isPlugin && by === 'summary') return beginContext(conversation, { source: 'compacted' });
  if (!isPlugin) return [];
  if (by === 'rewind') return requestEffects(conversation);

  const before = readState(conversation);
  const hadRules = hasStandingRules(conversation) || heldRules(conversation, before) !== '';
  beginContext(conversation, { source: 'compacted' });
  if (by === 'summary') recordInjection(conversation, 'memory', before.workingState);
  const effects = requestEffects(conversation);
  if (!hadRules || currentMode(conversation) === 'on') return effects;
  // A system prompt changes only between turns, so the old rules are there for the rest of this one.
  recordInjection(conversation, 'reminder', OFF_NOTICE);
  return [...effects, { type: 'context', text: OFF_NOTICE }];
}

/** Deals with a compaction that only the transcript shows, and returns whether there was one since the last look. */
export async function settleUnannouncedCompaction(conversation: LiveConversation): Promise<boolean> {
  if (conversation.capabilities.compaction !== 'in-transcript') return false;
  const size = statOf(conversation.transcript ?? '')?.size;
  const { scanned } = readState(conversation);
  if (size === undefined || size === scanned) return false;
  updateState(conversation, { scanned: size });
  if (scanned === undefined || size < scanned || !conversation.compactedWithin?.(size - scanned)) return false;
  await onHistoryReplaced(conversation, { by: 'summary' });
  return true;
}
