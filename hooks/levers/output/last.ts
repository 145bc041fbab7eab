import { join } from 'node:path';
import type { Replaced, ToolResult } from '../../compress/types.ts';
import { type Conversation, conversationFolder } from '../../conversation/conversation.ts';
import { parseRecord, readBytes, writePrivate } from '../../platform/files.ts';

/** The latest replacement of a conversation, for `/tersel last`. */
interface LastReplacement extends Pick<Replaced, 'tokensBefore' | 'tokensAfter' | 'savedAt'> {
  version: 1;
  label: string;
  /** Both are absent where the user lets no output reach the disk. */
  before?: string;
  after?: string;
}

/** So much of each end of a text is kept. */
const BEFORE_CHARS = 700;
const AFTER_CHARS = 1400;

/** Its name makes it go when the recent outputs do. */
const lastPath = (conversation: Conversation): string => join(conversationFolder(conversation), 'recent.last.json');

function excerpt(text: string, chars: number): string {
  if (text.length <= 2 * chars) return text;
  const head = text.slice(0, text.lastIndexOf('\n', chars) + 1 || chars);
  const lineStart = text.slice(-chars, -1).indexOf('\n') + 1;
  const tail = text.slice(lineStart - chars);
  return `${head.trimEnd()}\n(${text.length - head.length - tail.length} characters are not shown here)\n${tail}`;
}

export function saveLast(conversation: Conversation, result: ToolResult, outcome: Replaced, keepsText: boolean): void {
  const { tokensBefore, tokensAfter, savedAt, seen, text } = outcome;
  const texts = { before: excerpt(result.baseline ?? result.output, BEFORE_CHARS), after: excerpt(text, AFTER_CHARS) };
  const last: LastReplacement = { version: 1, label: seen.label, tokensBefore, tokensAfter, savedAt };
  writePrivate(lastPath(conversation), JSON.stringify(keepsText ? { ...last, ...texts } : last));
}

export function readLast(conversation: Conversation): LastReplacement | undefined {
  const last = parseRecord<LastReplacement>(readBytes(lastPath(conversation))?.toString());
  return last?.version === 1 ? last : undefined;
}
