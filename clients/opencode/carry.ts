import { NOTHING_TO_UNDO, UNDONE } from '../../rules/commands.ts';
import {
  askedCarry,
  type CarryRequest,
  NO_ANSWER,
  NOT_STORED,
  type PluginAnswer,
  type PluginEvent,
} from '../shared/plugin/protocol.ts';
import { currentUse, type RequestLog } from '../shared/plugin/requests.ts';
import type { Message, Part, Provider } from './api.ts';
import { findCarry, markPart, replacedAt } from './view.ts';

/** One session, as the server plugin or the terminal plugin reaches it. */
export interface Carriable {
  /** What the carry is to stand for. They are read before it is made, so that it holds at least these. */
  messages: Message[];
  providers: Provider[];
  ask<Asked extends PluginEvent>(event: Asked): Promise<PluginAnswer<Asked['event']> | undefined>;
  save(part: Part): Promise<{ error?: unknown }>;
}

export const BUSY = 'tersel changes the history between turns. Try again when this one has ended.';
const UNDO_NOT_STORED = 'tersel kept the carry, because the client did not store the change.';

export function requestLogOf({ messages, providers }: Carriable): RequestLog {
  const replies = messages.map(({ info }) => info).filter(({ role, summary }) => role === 'assistant' && !summary);
  const requests = replies.map(({ time, tokens, modelID }) => ({
    time: time.created,
    tokens: tokens ? tokens.input + tokens.cache.read + tokens.cache.write : 0,
    model: modelID,
  }));
  const { time, providerID, modelID = '' } = replies.at(-1) ?? {};
  const window = providers.find(({ id }) => id === providerID)?.models[modelID]?.limit?.context;
  return { requests, replacedAt: replacedAt(messages), cachedAt: time?.completed ?? time?.created ?? 0, window };
}

/** Returns whether OpenCode has stored the mark. */
async function addMark({ messages, save, ask }: Carriable, text?: string): Promise<boolean> {
  const part = markPart(messages, text);
  if (!part || (await save(part)).error) return false;
  // In the middle of a turn, the request is made from these same messages.
  messages.find(({ info }) => info.id === part.messageID)?.parts.push(part);
  await ask({ event: text ? 'carried' : 'undone' });
  return true;
}

/** Returns the line for the user, if there is one. */
export async function carrySession(
  session: Carriable,
  request: CarryRequest = askedCarry(currentUse(requestLogOf(session))),
): Promise<string | undefined> {
  const answer = await session.ask(request);
  if (!answer?.map) return answer?.reply ?? (request.automatic ? undefined : NO_ANSWER);
  return (await addMark(session, answer.map)) ? answer.reply : NOT_STORED;
}

export async function undoCarry(session: Carriable): Promise<string> {
  if (!findCarry(session.messages)) return NOTHING_TO_UNDO;
  return (await addMark(session)) ? UNDONE : UNDO_NOT_STORED;
}
