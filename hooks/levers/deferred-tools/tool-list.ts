import { join } from 'node:path';
import { type Conversation, conversationFolder } from '../../conversation/conversation.ts';
import { parseRecord, readBytes, writePrivate } from '../../platform/files.ts';

/** Lists of tools that a conversation keeps. They are not in its state, which other hooks write at the same moment. */

const pathOf = (conversation: Conversation, name: string): string =>
  join(conversationFolder(conversation), `${name}.json`);

/** `undefined` if the list is missing or damaged. */
export function readToolList(conversation: Conversation, name: string): string[] | undefined {
  const tools = parseRecord<{ tools: unknown }>(readBytes(pathOf(conversation, name))?.toString())?.tools;
  return Array.isArray(tools) ? tools.filter((tool) => typeof tool === 'string') : undefined;
}

export function writeToolList(conversation: Conversation, name: string, tools: string[]): void {
  writePrivate(pathOf(conversation, name), JSON.stringify({ version: 1, tools }));
}
