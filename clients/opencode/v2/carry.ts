import { UNDONE } from '../../../rules/commands.ts';
import type { CarryHost } from '../../shared/plugin/carrier.ts';
import { NO_ANSWER, type Replacement } from '../../shared/plugin/protocol.ts';
import type { Model } from '../api.ts';
import { logReplies } from '../carry.ts';
import type { Prepared, Session } from '../sessions.ts';
import type { Compaction, Service, StoredMessage } from './api.ts';

/**
 * In OpenCode 2 a carry is a compaction that the plugin asks for and then answers, so no summary is requested. A plugin
 * can neither remove a compaction nor read what came before it, so an undo is another one, which holds the old history.
 */

const lastSaid = (messages: StoredMessage[]): string | undefined =>
  messages.findLast(({ type }) => type !== 'idle' && type !== 'compaction')?.id;

export async function noteWindow(service: Service, session: Session, { providerID, id }: Model): Promise<void> {
  const name = `${providerID}/${id}`;
  if (session.model === name) return;
  const listed = (await service.model.list()).data.find((one) => one.providerID === providerID && one.id === id);
  session.model = listed && name;
  session.contextWindow = listed?.limit?.context;
}

/** Tells the program of an `/undo` that is not final yet, and returns whether there is one. */
export async function noteRewind(service: Service, { id: sessionID, send }: Session): Promise<boolean> {
  const from = (await service.session.get({ sessionID })).revert?.messageID;
  if (!from) return false;
  // A prompt that is no longer among these came before the last compaction, which is then undone too.
  const isRecent = (await service.session.context({ sessionID })).some(({ id }) => id === from);
  await send({ event: isRecent ? 'rewound' : 'moved' });
  return true;
}

export async function hostOf(service: Service, session: Session): Promise<CarryHost> {
  const { id: sessionID, send, isBusy, isWatched } = session;
  const messages = await service.session.context({ sessionID });
  const replies = messages.filter(({ type }) => type === 'assistant');
  const { requests, cachedAt } = logReplies(replies);
  const model = replies.at(-1)?.model;
  if (model && !session.contextWindow) await noteWindow(service, session, model);
  const window = session.contextWindow;

  /** It is asked for only once there is a text, since OpenCode would otherwise request a summary. It shows the line. */
  async function compact(prepared: Prepared): Promise<string> {
    session.prepared = prepared;
    await service.session.compact({ sessionID }).catch((error) => {
      session.prepared = undefined;
      throw error;
    });
    if (!prepared.request?.automatic) await service.session.wait({ sessionID });
    return '';
  }

  return {
    send,
    // These messages begin at the last compaction, so none of them has been replaced.
    log: { requests, replacedAt: 0, cachedAt: Math.max(cachedAt, session.cachedAt ?? 0), window },
    isHeadless: !isWatched,
    // A service may stop with its headless run, and would summarise when it found the compaction waiting.
    waitsForPrompt: !isWatched,
    store: (carry) => compact({ ...carry, through: isBusy ? undefined : lastSaid(messages) }),
    undo: async () => {
      const answer = await send({ event: 'undo', window });
      if (!answer?.records) return answer?.reply ?? NO_ANSWER;
      return compact({ text: JSON.stringify(answer.records), line: UNDONE });
    },
  };
}

/** Answers the compaction if tersel asked for it. */
export async function answerCompaction(service: Service, session: Session, compaction: Compaction): Promise<void> {
  if (!session.prepared) return;
  const { request, text, line, through } = session.prepared;
  if (!request) {
    compaction.result = { summary: line, metadata: { terselUndo: true, recent: text, keepID: '' } };
    return;
  }
  // If the history has grown and no newer carry can be made, OpenCode adds the last turn, as to any summary.
  compaction.result = { summary: text };
  const isCurrent = through === lastSaid(await service.session.context({ sessionID: session.id }));
  const again = isCurrent ? undefined : await session.send(request);
  const recent = isCurrent ? text : again?.map;
  // The screen shows a summary in full, so that is only the line for the user.
  if (recent)
    compaction.result = { summary: again?.reply ?? line, metadata: { terselCarry: true, recent, keepID: '' } };
}

/** Says what the compaction that has ended was. */
export function finishCompaction(session: Session): Replacement {
  const { prepared } = session;
  session.prepared = undefined;
  if (!prepared) return 'compacted';
  return prepared.request ? 'carried' : 'undone';
}
