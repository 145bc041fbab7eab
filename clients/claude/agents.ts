import { join } from 'node:path';
import { type Conversation, conversationFolder } from '../../hooks/conversation/conversation.ts';
import type { SubagentStartEvent } from '../../hooks/conversation/events.ts';
import { readStored, writePrivate } from '../../hooks/platform/files.ts';
import { asFields, asText } from '../../hooks/values.ts';

/** No hook is told a subagent's tools, so they are noted from the client's listing of agents. */

const ENTRY = /^- (.+?): [\s\S]*? \(Tools: (.*)\)$/gm;

const pathOf = (conversation: Conversation): string => join(conversationFolder(conversation), 'agent-tools.json');

const readAgents = (conversation: Conversation): Record<string, unknown> =>
  asFields(readStored(pathOf(conversation)).agents);

export function noteAgents(conversation: Conversation, listing: string): void {
  const listed = Object.fromEntries([...listing.matchAll(ENTRY)].map(([, type, tools]) => [type, tools]));
  const agents = { ...readAgents(conversation), ...listed };
  writePrivate(pathOf(conversation), JSON.stringify({ version: 1, agents }));
}

/** An agent that was not listed is taken to have every tool. */
export function subagentStart(conversation: Conversation, type: unknown): SubagentStartEvent {
  const tools = asText(readAgents(conversation)[asText(type)]) || '*';
  const namesExceptions = tools === '*' || tools.startsWith('All tools');
  const has = (tool: string): boolean => tools.split(/[\s,(]+/).includes(tool) !== namesExceptions;
  // Without a listing of skills to shorten, nothing would pay for the rules.
  return { type: 'subagent-start', isReadOnly: !has('Edit') && !has('Write'), isNarrow: !has('Skill') };
}
