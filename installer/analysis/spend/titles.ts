import { readerOf } from '../../../clients/shared/transcripts/open.ts';
import { findSecrets, maskSecrets } from '../../../hooks/history/digest/secrets.ts';
import { clip } from '../../../hooks/history/text.ts';
import { wordsOf } from '../../../hooks/history/user-text.ts';
import { isForgotten, listPacks } from '../../../hooks/packs/folder.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { asText } from '../../../hooks/values.ts';
import { printable } from '../../../statusline/text.ts';
import { entryOf } from '../figures.ts';
import type { PastConversation } from './conversations.ts';
import type { Calendar } from './days.ts';
import { type Log, orPassOver } from './logs.ts';

const TITLE_CHARS = 100;
/** Masking a pasted file whole would take long, and no title is made from its end. */
const REQUEST_CHARS = 6000;
const SHORT_ID_CHARS = 8;

function firstRequestIn(log: Log): string {
  for (const entry of log.open().records) {
    const words = wordsOf(entry);
    if (words) return words.slice(0, REQUEST_CHARS);
  }
  return '';
}

function titleIn(machine: Machine, log: Log): string {
  if (log.isGone || log.parent !== undefined) return '';
  const request = firstRequestIn(log);
  const own = asText(readerOf(log.client)?.readTitle?.(machine, log)).trim();
  // A client's title can quote a credential without the words that mark it as one.
  return maskSecrets(own || request, findSecrets(request));
}

/** Returns a function that gives the title of the conversation with an id. Each is read only when it is asked for. */
export function titlesOf(
  machine: Machine,
  conversations: readonly PastConversation[],
  calendar: Calendar,
): (id: string) => string | undefined {
  const byId = new Map(conversations.map((one) => [one.id, one]));
  const titles = new Map<string, string | undefined>();
  let packs: ReturnType<typeof listPacks> | undefined;
  const inPack = (client: string, id: string): string | undefined => {
    packs ??= listPacks(machine);
    return packs.find(({ header }) => header?.client === client && header.conversation === id)?.header?.title;
  };
  const read = (id: string): string | undefined => {
    const conversation = byId.get(id);
    if (!conversation) return undefined;
    const { main, project, time } = conversation;
    const { client } = main;
    const title = isForgotten({ machine, client, id })
      ? undefined
      : orPassOver(
          false,
          () => {},
          () => titleIn(machine, main),
        ) || inPack(client, id);
    return printable(clip(title || `(${calendar.dayOf(time)}, ${project})`, TITLE_CHARS));
  };
  return (id) => entryOf(titles, id, read);
}

/** Enough of an id for `--session` to tell it from the others. */
export function shortId(id: string, all: readonly { name: string }[]): string {
  let length = SHORT_ID_CHARS;
  const isShared = (start: string): boolean => all.some(({ name }) => name !== id && name.startsWith(start));
  while (length < id.length && isShared(id.slice(0, length))) length++;
  return id.slice(0, length);
}
