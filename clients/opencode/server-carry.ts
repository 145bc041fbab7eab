import { isMainThread } from 'node:worker_threads';
import { automaticCarry, hasReply } from '../shared/plugin/protocol.ts';
import { type Moment, makeReporter } from '../shared/plugin/requests.ts';
import type { Host, Message } from './api.ts';
import { BUSY, type Carriable, carrySession, requestLogOf, undoCarry } from './carry.ts';
import type { Sessions } from './sessions.ts';
import { applyCarry, baseOf, findCarry, withoutUndone } from './view.ts';

/** The terminal interface runs its server in a worker. `opencode run` and `opencode serve` do not. */
const IS_HEADLESS = isMainThread;
const PART_URL = '/session/{sessionID}/message/{messageID}/part/{id}';

export interface Carrier {
  /** If the text is one of tersel's commands, runs it with any carry or undo that it asks for, and returns the answer. */
  command(session: string, text: string): Promise<string | undefined>;
  /** Reports the requests of a session that is not working, and carries if one is due. Never throws. */
  offer(session: string, moment: Moment): Promise<void>;
  /** Tells the program of an `/undo` or a `/redo`. Each id is that of the first message that is undone. */
  follow(session: string, from: string | undefined, to: string | undefined): Promise<void>;
  /** Puts the carry in place of what it stands for. With `midTurn`, one is made first if it is due. */
  beforeRequest(messages: Message[], midTurn: boolean): Promise<void>;
}

/** A carry is text, and the model has yet to see the last results. */
const endsInText = (last: Message | undefined): boolean =>
  last?.info.role === 'assistant' && !last.parts.some(({ state }) => state?.attachments?.length);

export function makeCarrier({ client }: Host, sessions: Sessions): Carrier {
  const messagesOf = async (id: string): Promise<Message[]> =>
    (await client.session.messages({ path: { id } })).data ?? [];

  async function carriable(id: string, messages: Message[]): Promise<Carriable> {
    return {
      messages,
      providers: (await client.config.providers()).data?.providers ?? [],
      ask: (event) => sessions.send(id, event),
      // The client that a server plugin is given has no method for this route.
      save: (part) => client._client.patch({ url: PART_URL, path: part, body: part }),
    };
  }

  async function carryIfDue(id: string, messages: Message[], moment: Moment): Promise<void> {
    const known = sessions.known(id);
    known.report ??= makeReporter();
    const session = await carriable(id, messages);
    const use = known.report(requestLogOf(session), moment);
    if (!use) return;
    const midTurn = moment === 'mid-turn';
    const answer = await sessions.send(id, { event: 'idle', ...use, headless: IS_HEADLESS, midTurn });
    if (!answer?.carry || !use.tokens) return;
    const line = await carrySession(session, automaticCarry(use));
    if (line) sessions.toast(id, line);
  }

  return {
    command: async (id, text) => {
      const answer = await sessions.send(id, { event: 'command', text });
      if (!hasReply(answer)) return undefined;
      if (!answer.carry && !answer.undo) return answer.reply;
      if (sessions.known(id).isBusy) return BUSY;
      const session = await carriable(id, await messagesOf(id));
      return answer.undo ? undoCarry(session) : carrySession(session);
    },
    follow: async (id, from, to) => {
      const messages = await messagesOf(id);
      const isGone = (undone?: string): boolean => !!undone && !messages.some(({ info }) => info.id === undone);
      // A prompt has only removed what was undone before.
      if (!to && isGone(from)) return;
      const isSameBase = baseOf(withoutUndone(messages, from)) === baseOf(withoutUndone(messages, to));
      await sessions.send(id, { event: isSameBase && !isGone(to) ? 'rewound' : 'moved' });
    },
    offer: async (id, moment) => {
      if (sessions.known(id).isBusy || (await sessions.describe(id)).agent) return;
      await messagesOf(id)
        .then((messages) => carryIfDue(id, messages, moment))
        .catch(() => {});
    },
    beforeRequest: async (messages, midTurn) => {
      const id = messages[0]?.info.sessionID;
      if (!id) return;
      const known = sessions.known(id);
      const { isCompacting } = known;
      known.isCompacting = false;
      // A summary is made from the older messages alone, and the carry that stands for them may be kept in a newer one.
      if (isCompacting) return applyCarry(messages, findCarry(await messagesOf(id).catch(() => messages)));
      if (midTurn && known.report && endsInText(messages.at(-1)))
        await carryIfDue(id, messages, 'mid-turn').catch(() => {});
      applyCarry(messages, findCarry(messages));
    },
  };
}
