import type { LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { ChooseToolsEvent } from '../../conversation/events.ts';
import { modeOf, readState } from '../../conversation/state.ts';
import { loadSettings } from '../../settings/load.ts';
import { readToolList, writeToolList } from './tool-list.ts';

/** Which of a client's own tools wait behind its tool search. A change would void the cache, so the choice is made once. */

const CHOICE = 'deferred-tools';

async function chooseTools(conversation: LiveConversation, event: ChooseToolsEvent): Promise<string[]> {
  const settings = loadSettings(conversation.machine);
  if (!settings.deferTools || modeOf(readState(conversation), settings) === 'off') return [];
  const called = await event.findRecentlyCalled();
  if (!called) return [];
  return Object.keys(conversation.capabilities.deferrableTools).filter((tool) => !called.includes(tool));
}

export async function onChooseTools(conversation: LiveConversation, event: ChooseToolsEvent): Promise<Effects> {
  const tools = readToolList(conversation, CHOICE) ?? (await chooseTools(conversation, event));
  writeToolList(conversation, CHOICE, tools);
  return [{ type: 'defer-tools', tools }];
}
