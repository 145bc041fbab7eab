import { ask } from '../shared/plugin/ask.ts';
import {
  hasRequestParts,
  type PluginAnswer,
  type PluginEvent,
  type PluginSession,
  type RequestParts,
} from '../shared/plugin/protocol.ts';
import type { Reporter } from '../shared/plugin/requests.ts';

/** Commands are run first, so that the one that turns carrying off does not set off a carry. */
export const MAY_BE_COMMAND = /^\s*\/|tersel/i;

/** Only a throw keeps a prompt from the model. OpenCode then shows an error, which a toast replaces after this time. */
export const TOAST_DELAY_MS = 300;

/** What the server plugin knows of one session. */
export interface Known extends Partial<Pick<RequestParts, 'rules' | 'workingState'>> {
  contextTokens?: number;
  contextWindow?: number;
  /** It has lost output since its last call. Pruning reports each part, and one notice is enough. */
  forgotten?: boolean;
  /** A turn is under way. */
  isBusy?: boolean;
  /** The next messages that the plugin is shown are for a summary. */
  isCompacting?: boolean;
  /** The first of the messages that the user has undone, which stay in the store until the next prompt. */
  undoneFrom?: string;
  /** In version 2: a terminal shows it. */
  isWatched?: boolean;
  /** In version 2: when its last request began, which may have been one that only keeps the cache warm. */
  cachedAt?: number;
  /** A main session has one from its first prompt in this process. */
  report?: Reporter;
}

/** What the sessions need from either major version of OpenCode. */
export interface Folder {
  cwd: string;
  /** Sent with every event, since the versions differ in their results and in the rule files that they read. */
  major?: 2;
  parentOf(session: string): Promise<string | undefined>;
  toast(session: string, message: string): void;
}

export interface Sessions extends Pick<Folder, 'toast'> {
  known(session: string): Known;
  has(session: string): boolean;
  /** Waits for what the program is still being told of earlier events. */
  settled(): Promise<unknown>;
  /** Runs this after what is under way. OpenCode does not wait for an event's handler, so the next hook does. */
  enqueue(work: () => Promise<unknown>): void;
  describe(session: string): Promise<PluginSession>;
  send<Asked extends PluginEvent>(session: string, event: Asked): Promise<PluginAnswer<Asked['event']> | undefined>;
  /** No event ends a conversation, so it ends when another in its folder gets a prompt, or when OpenCode stops. */
  moveTo(next?: string): Promise<void>;
}

export function makeSessions({ cwd, major, parentOf, toast }: Folder): Sessions {
  const all = new Map<string, Known>();
  const roots = new Map<string, string>();
  let settling: Promise<unknown> = Promise.resolve();
  let latest: string | undefined;

  function known(session: string): Known {
    const one = all.get(session) ?? {};
    all.set(session, one);
    return one;
  }

  /** A subagent has a session of its own, and follows the switch of the one at the top. */
  async function rootOf(id: string): Promise<string> {
    if (!roots.has(id)) {
      const parent = await parentOf(id).catch(() => undefined);
      roots.set(id, parent ? await rootOf(parent) : id);
    }
    return roots.get(id) ?? id;
  }

  async function describe(session: string): Promise<PluginSession & Pick<Folder, 'major'>> {
    const id = await rootOf(session);
    return { cwd, major, id, agent: id === session ? undefined : session };
  }

  function enqueue(work: () => Promise<unknown>): void {
    settling = settling.then(work).catch(() => {});
  }

  async function send<Asked extends PluginEvent>(
    session: string,
    event: Asked,
  ): Promise<PluginAnswer<Asked['event']> | undefined> {
    const answer = await ask(await describe(session), event);
    if (hasRequestParts(answer))
      Object.assign(known(session), { rules: answer.rules, workingState: answer.workingState });
    if (answer?.notice) toast(session, answer.notice);
    return answer;
  }

  async function moveTo(next?: string): Promise<void> {
    const ended = latest !== next && latest;
    latest = next;
    if (ended) await send(ended, { event: 'ended' });
  }

  return { known, has: (session) => all.has(session), settled: () => settling, enqueue, toast, describe, send, moveTo };
}
