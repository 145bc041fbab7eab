import { UNDONE } from '../../../rules/commands.ts';
import {
  askedCarry,
  automaticCarry,
  type CarryRequest,
  hasReply,
  NO_ANSWER,
  type Replacement,
} from '../../shared/plugin/protocol.ts';
import { currentUse, type Moment, makeReporter, type RequestLog } from '../../shared/plugin/requests.ts';
import { BUSY } from '../carry.ts';
import type { Sessions } from '../sessions.ts';
import type { Compaction, ModelRequest, Service, StoredMessage, Tokens } from './api.ts';

/**
 * In OpenCode 2 a carry is a compaction that the plugin asks for and then answers, so no summary is requested. A plugin
 * can neither remove a compaction nor read what came before it, so an undo is another one, which holds the old history.
 */

export interface Carrier {
  /** If the text is one of tersel's commands, runs it with any carry or undo that it asks for, and returns the answer. */
  command(session: string, text: string): Promise<string | undefined>;
  /** Reports a session's requests, and carries if one is due. Never throws. */
  offer(session: string, moment: Moment): Promise<void>;
  /** Tells the program of an `/undo` that is not final yet, and returns whether there is one. */
  noteRewind(session: string): Promise<boolean>;
  /** Answers the compaction if tersel asked for it. */
  answer(compaction: Compaction): Promise<void>;
  /** Says what the compaction that has ended was. */
  finish(session: string): Replacement;
  windowOf(model: ModelRequest['model']): Promise<number | undefined>;
}

/** A carry or an undo that waits for its compaction. */
interface Prepared {
  /** An undo has none. */
  request?: CarryRequest;
  text: string;
  line: string;
  /** The last message that it stands for, unless that was still being written. */
  through?: string;
}

export const contextOf = (tokens?: Tokens): number =>
  tokens ? tokens.input + tokens.cache.read + tokens.cache.write : 0;

const lastSaid = (messages: StoredMessage[]): string | undefined =>
  messages.findLast(({ type }) => type !== 'idle' && type !== 'compaction')?.id;

export function makeCarrier({ session, model: models }: Service, sessions: Sessions): Carrier {
  const prepared = new Map<string, Prepared>();
  const windows = new Map<string, number | undefined>();

  async function windowOf({ providerID, id }: ModelRequest['model']): Promise<number | undefined> {
    const name = `${providerID}/${id}`;
    if (!windows.has(name))
      for (const one of (await models.list()).data) windows.set(`${one.providerID}/${one.id}`, one.limit?.context);
    return windows.get(name);
  }

  async function requestLogOf(sessionID: string): Promise<RequestLog> {
    const { contextWindow, cachedAt = 0 } = sessions.known(sessionID);
    const replies = (await session.context({ sessionID })).filter(({ type }) => type === 'assistant');
    const requests = replies.map(({ time, tokens, model }) => ({
      time: time.created,
      tokens: contextOf(tokens),
      model: model?.id,
    }));
    const { time, model } = replies.at(-1) ?? {};
    const repliedAt = time?.completed ?? time?.created ?? 0;
    const window = contextWindow ?? (model && (await windowOf(model)));
    // These messages begin at the last compaction, so none of them has been replaced.
    return { requests, replacedAt: 0, cachedAt: Math.max(cachedAt, repliedAt), window };
  }

  async function noteRewind(sessionID: string): Promise<boolean> {
    const from = (await session.get({ sessionID })).revert?.messageID;
    if (!from) return false;
    // A prompt that is no longer among these came before the last compaction, which is then undone too.
    const isRecent = (await session.context({ sessionID })).some(({ id }) => id === from);
    await sessions.send(sessionID, { event: isRecent ? 'rewound' : 'moved' });
    return true;
  }

  /** It is asked for only once there is a text, since OpenCode would otherwise request a summary. It shows the line. */
  async function compact(sessionID: string, waiting: Prepared): Promise<undefined> {
    prepared.set(sessionID, waiting);
    await session.compact({ sessionID }).catch((error) => {
      prepared.delete(sessionID);
      throw error;
    });
  }

  /** Returns the reason, if there is one to show why there is no carry. */
  async function carry(sessionID: string, request: CarryRequest): Promise<string | undefined> {
    const through = sessions.known(sessionID).isBusy ? undefined : lastSaid(await session.context({ sessionID }));
    const answer = await sessions.send(sessionID, request);
    if (!answer?.map) return answer?.reply ?? (request.automatic ? undefined : NO_ANSWER);
    return compact(sessionID, { request, text: answer.map, line: answer.reply ?? '', through });
  }

  async function undo(sessionID: string, window: number | undefined): Promise<string | undefined> {
    const answer = await sessions.send(sessionID, { event: 'undo', window });
    if (!answer?.records) return answer?.reply ?? NO_ANSWER;
    return compact(sessionID, { text: JSON.stringify(answer.records), line: UNDONE });
  }

  async function carryIfDue(sessionID: string, moment: Moment): Promise<void> {
    const known = sessions.known(sessionID);
    const midTurn = moment === 'mid-turn';
    if (prepared.has(sessionID) || (known.isBusy && !midTurn) || (await sessions.describe(sessionID)).agent) return;
    known.report ??= makeReporter();
    const use = known.report(await requestLogOf(sessionID), moment);
    if (!use) return;
    const headless = !known.isWatched;
    const answer = await sessions.send(sessionID, { event: 'idle', ...use, headless, midTurn });
    // A service may stop with its headless run, and would summarise when it found the compaction waiting.
    if (!answer?.carry || !use.tokens || (headless && moment === 'after-turn')) return;
    const line = await carry(sessionID, automaticCarry(use));
    if (line) sessions.toast(sessionID, line);
  }

  return {
    noteRewind,
    windowOf,
    command: async (sessionID, text) => {
      const answer = await sessions.send(sessionID, { event: 'command', text });
      if (!hasReply(answer)) return undefined;
      if (!answer.carry && !answer.undo) return answer.reply;
      if (sessions.known(sessionID).isBusy) return BUSY;
      const use = currentUse(await requestLogOf(sessionID));
      if (await noteRewind(sessionID)) use.tokens = 0;
      const refusal = await (answer.undo ? undo(sessionID, use.window) : carry(sessionID, askedCarry(use)));
      if (!refusal) await session.wait({ sessionID });
      return refusal ?? '';
    },
    offer: (sessionID, moment) => carryIfDue(sessionID, moment).catch(() => {}),
    answer: async (compaction) => {
      const { sessionID } = compaction;
      const first = prepared.get(sessionID);
      if (!first) return;
      if (!first.request) {
        compaction.result = { summary: first.line, metadata: { terselUndo: true, recent: first.text, keepID: '' } };
        return;
      }
      // If the history has grown and no newer carry can be made, OpenCode adds the last turn, as to any summary.
      compaction.result = { summary: first.text };
      const isCurrent = first.through === lastSaid(await session.context({ sessionID }));
      const again = isCurrent ? undefined : await sessions.send(sessionID, first.request);
      const recent = isCurrent ? first.text : again?.map;
      // The screen shows a summary in full, so that is only the line for the user.
      if (recent)
        compaction.result = {
          summary: again?.reply ?? first.line,
          metadata: { terselCarry: true, recent, keepID: '' },
        };
    },
    finish: (sessionID) => {
      const waiting = prepared.get(sessionID);
      prepared.delete(sessionID);
      if (!waiting) return 'compacted';
      return waiting.request ? 'carried' : 'undone';
    },
  };
}
