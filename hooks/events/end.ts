import type { LiveConversation } from '../conversation/conversation.ts';
import type { Effects } from '../conversation/effects.ts';
import type { EndEvent } from '../conversation/events.ts';
import { mayPackUnasked, readState } from '../conversation/state.ts';
import { statOf } from '../platform/files.ts';
import { loadSettings } from '../settings/load.ts';

/** A larger transcript would hold up the client's exit, or be cut off by it. */
const INLINE_BYTES = 2 * 2 ** 20;

function isWorthRemembering(conversation: LiveConversation): boolean {
  if (conversation.agent || conversation.capabilities.carry === 'none') return false;
  const state = readState(conversation);
  const settings = loadSettings(conversation.machine);
  const hadPrompt = state.told !== undefined && !state.isNew;
  return hadPrompt && settings.memory && mayPackUnasked(state, settings);
}

/** Packs a conversation that has ended, so that the next one can start with a memory of it. */
export async function onEnd(conversation: LiveConversation, { untilWritten }: EndEvent): Promise<Effects> {
  // The user may stay away until the client deletes this transcript, and then no daily sweep would have seen its end.
  if (!conversation.agent) (await import('../platform/program.ts')).keepSpendInBackground(conversation.machine);
  if (!isWorthRemembering(conversation)) return [];
  await untilWritten?.();
  const bytes = statOf(conversation.transcript ?? '')?.size ?? 0;
  if (bytes > INLINE_BYTES) return [{ type: 'pack-in-background' }];
  const { packConversation } = await import('../levers/carry/pack.ts');
  await packConversation(conversation, { automatic: true });
  return [];
}
