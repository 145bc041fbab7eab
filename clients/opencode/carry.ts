import { NOTHING_TO_UNDO, UNDONE } from '../../rules/commands.ts';
import type { CarryHost } from '../shared/plugin/carrier.ts';
import { NOT_STORED, type Send } from '../shared/plugin/protocol.ts';
import type { RequestLog } from '../shared/plugin/requests.ts';
import type { Message, Part, Provider, Reply, Tokens } from './api.ts';
import { findCarry, markPart, replacedAt } from './view.ts';

export const BUSY = 'tersel changes the history between turns. Try again when this one has ended.';
const UNDO_NOT_STORED = 'tersel kept the carry, because the client did not store the change.';

export const contextOf = (tokens?: Tokens): number =>
  tokens ? tokens.input + tokens.cache.read + tokens.cache.write : 0;

export function logReplies(replies: Reply[]): Pick<RequestLog, 'requests' | 'cachedAt'> {
  const requests = replies.map(({ time, tokens, modelID, model }) => ({
    time: time.created,
    tokens: contextOf(tokens),
    model: modelID ?? model?.id,
  }));
  const time = replies.at(-1)?.time;
  return { requests, cachedAt: time?.completed ?? time?.created ?? 0 };
}

/** One session of version 1, as the server plugin or the terminal plugin reaches it. */
interface Access extends Pick<CarryHost, 'isHeadless'> {
  messages: Message[];
  providers: Provider[];
  send: Send;
  save(part: Part): Promise<{ error?: unknown }>;
}

export function carryHost({ messages, providers, send, save, isHeadless }: Access): CarryHost {
  /** Returns whether OpenCode has stored the mark. */
  async function addMark(text?: string): Promise<boolean> {
    const part = markPart(messages, text);
    if (!part || (await save(part)).error) return false;
    // In the middle of a turn, the request is made from these same messages.
    messages.find(({ info }) => info.id === part.messageID)?.parts.push(part);
    await send({ event: text ? 'carried' : 'undone' });
    return true;
  }

  const replies = messages.map(({ info }) => info).filter(({ role, summary }) => role === 'assistant' && !summary);
  const { providerID, modelID = '' } = replies.at(-1) ?? {};
  const window = providers.find(({ id }) => id === providerID)?.models[modelID]?.limit?.context;
  return {
    send,
    isHeadless,
    log: { ...logReplies(replies), replacedAt: replacedAt(messages), window },
    store: async ({ text, line }) => ((await addMark(text)) ? line : NOT_STORED),
    undo: async () => {
      if (!findCarry(messages)) return NOTHING_TO_UNDO;
      return (await addMark()) ? UNDONE : UNDO_NOT_STORED;
    },
  };
}
