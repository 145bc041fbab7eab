import type { Conversation } from './state/conversation.ts';
import { forgetRecent } from './state/recent.ts';

/** Earlier output has left the context, or is about to, so nothing may point to it any more. */
export function compacted(conversation: Conversation): void {
  forgetRecent(conversation);
}

/** For a client that can drop earlier output, or run a subagent, without a hook hearing of it. */
export function withoutRepeats(conversation: Conversation): Conversation {
  const { machine } = conversation;
  return { ...conversation, machine: { ...machine, env: { ...machine.env, TERSEL_COMPRESS_DEDUP: 'false' } } };
}
