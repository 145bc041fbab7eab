import type { Conversation } from './state/conversation.ts';
import { forgetRecent } from './state/recent.ts';

/** Earlier output has left the context, or is about to, so nothing may point to it any more. */
export function compacted(conversation: Conversation): void {
  forgetRecent(conversation);
}
