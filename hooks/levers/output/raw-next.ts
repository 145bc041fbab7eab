import { existsSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Conversation, conversationFolder } from '../../conversation/conversation.ts';
import { ifPresent, writePrivate } from '../../platform/files.ts';

const flagPath = (conversation: Conversation): string => join(conversationFolder(conversation), 'raw-next');

export function askRawNext(conversation: Conversation): void {
  writePrivate(flagPath(conversation), '');
}

/** True for one caller only, also among parallel hooks, since only one can delete the flag. */
export function takeRawNext(conversation: Conversation): boolean {
  const path = flagPath(conversation);
  return existsSync(path) && ifPresent(() => [unlinkSync(path)]) !== undefined;
}
