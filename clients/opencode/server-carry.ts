import { isMainThread } from 'node:worker_threads';
import type { CarryHost } from '../shared/plugin/carrier.ts';
import type { Client, Message } from './api.ts';
import { carryHost } from './carry.ts';
import { offerCarry, type Session } from './sessions.ts';
import { applyCarry, baseOf, findCarry, withoutUndone } from './view.ts';

const PART_URL = '/session/{sessionID}/message/{messageID}/part/{id}';

async function messagesOf(client: Client, { id }: Session): Promise<Message[]> {
  return (await client.session.messages({ path: { id } })).data ?? [];
}

export async function hostOf(client: Client, session: Session, messages?: Message[]): Promise<CarryHost> {
  return carryHost({
    messages: messages ?? (await messagesOf(client, session)),
    providers: (await client.config.providers()).data?.providers ?? [],
    send: session.send,
    // The client that a server plugin is given has no method for this route.
    save: (part) => client._client.patch({ url: PART_URL, path: part, body: part }),
    // The terminal interface runs its server in a worker. `opencode run` and `opencode serve` do not.
    isHeadless: isMainThread,
  });
}

/** Tells the program of an `/undo` or a `/redo`. Each id is that of the first message that is undone. */
export async function followRewind(client: Client, session: Session, from?: string, to?: string): Promise<void> {
  const messages = await messagesOf(client, session);
  const isGone = (undone?: string): boolean => !!undone && !messages.some(({ info }) => info.id === undone);
  // A prompt has only removed what was undone before.
  if (!to && isGone(from)) return;
  const isSameBase = baseOf(withoutUndone(messages, from)) === baseOf(withoutUndone(messages, to));
  await session.send({ event: isSameBase && !isGone(to) ? 'rewound' : 'moved' });
}

/** A carry is text, and the model has yet to see the last results. */
const endsInText = (last: Message | undefined): boolean =>
  last?.info.role === 'assistant' && !last.parts.some(({ state }) => state?.attachments?.length);

/** Puts the carry in place of what it stands for. One is made first if it is due. */
export async function beforeRequest(client: Client, session: Session, messages: Message[]): Promise<void> {
  const { isCompacting } = session;
  session.isCompacting = false;
  // A summary is made from the older messages alone, and the carry that stands for them may be kept in a newer one.
  if (isCompacting) return applyCarry(messages, findCarry(await messagesOf(client, session).catch(() => messages)));
  if (session.report && endsInText(messages.at(-1)))
    await offerCarry(session, 'mid-turn', () => hostOf(client, session, messages));
  applyCarry(messages, findCarry(messages));
}
