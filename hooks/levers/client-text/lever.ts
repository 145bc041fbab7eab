import { join } from 'node:path';
import { conversationFolder, type LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { ClientTextEvent, StartEvent } from '../../conversation/events.ts';
import { modeOf } from '../../conversation/state.ts';
import { attempt } from '../../platform/error-log.ts';
import { readStored, writePrivate } from '../../platform/files.ts';
import { enact, setupOf } from '../apply.ts';
import { creditSaving, type Lever, type Setup } from '../lever.ts';
import { shorten } from './decide.ts';

/**
 * After a resume the client offers again each text that was left whole, and shortening it then would void the cache. So
 * a conversation keeps its choice, and once one text has stayed whole they all do, until the history is summarised.
 */
interface Choice {
  staysWhole?: unknown;
  recentlyUsed?: unknown;
}

function leverFor(kind: ClientTextEvent['kind'], setting: 'shortListings' | 'shortNotices'): Lever<string[]> {
  const id = `${kind}s`;
  const pathOf = (conversation: LiveConversation): string => join(conversationFolder(conversation), `${id}.json`);
  const applies = ({ capabilities }: Pick<Setup, 'capabilities'>): boolean =>
    capabilities.shortTexts.some((one) => one.kind === kind);
  const isAvailable = (setup: Setup): boolean =>
    applies(setup) && setup.settings[setting] && modeOf(setup.conversation, setup.settings) === 'on';

  function store(conversation: LiveConversation, choice: Choice): void {
    writePrivate(pathOf(conversation), JSON.stringify({ version: 1, ...choice }));
  }

  function begin(conversation: LiveConversation, source: StartEvent['source']): void {
    const { version, recentlyUsed } = readStored(pathOf(conversation));
    if (source !== 'resumed') store(conversation, { recentlyUsed });
    // Nothing is known of the texts in a history that began elsewhere.
    else if (!version) store(conversation, { staysWhole: true });
  }

  async function onText(conversation: LiveConversation, event: ClientTextEvent): Promise<Effects> {
    if (event.kind !== kind) return [];
    const choice: Choice = readStored(pathOf(conversation));
    // A subagent's history is its own.
    if (choice.staysWhole && !conversation.agent) return [];
    const setup = setupOf(conversation);
    const findUsed = kind === 'listing' ? event.findRecentlyUsed : async () => [];
    const recentlyUsed = isAvailable(setup) && (choice.recentlyUsed ?? (await findUsed()));
    if (!Array.isArray(recentlyUsed)) {
      if (!conversation.agent) store(conversation, { ...choice, staysWhole: true });
      return [];
    }
    if (!choice.recentlyUsed) store(conversation, { ...choice, recentlyUsed });
    return enact(conversation, shorten(event, { ...setup, recentlyUsed }));
  }

  return {
    id,
    title: `shorter ${id}`,
    events: [kind],
    credit: creditSaving,
    isAvailable,
    decide: (counted, event, setup) =>
      event.type === 'client-text' && event.kind === kind ? shorten(event, setup, counted) : {},
    on: {
      'client-text': onText,
      start: (conversation, { source }) => {
        // A failure here must not keep the rules from the model.
        if (applies(conversation) && !conversation.agent) attempt(conversation, () => begin(conversation, source));
        return [];
      },
    },
  };
}

export const listings = leverFor('listing', 'shortListings');

export const notices = leverFor('notice', 'shortNotices');
