import { ask } from '../shared/plugin/ask.ts';
import { type Carry, type CarryHost, carryIfDue, runCommand } from '../shared/plugin/carrier.ts';
import type { PluginAnswer, PluginSession, Send } from '../shared/plugin/protocol.ts';
import { type Moment, makeReporter, type Reporter } from '../shared/plugin/requests.ts';
import { BUSY } from './carry.ts';

/** Commands are run first, so that the one that turns carrying off does not set off a carry. */
const MAY_BE_COMMAND = /^\s*\/|tersel/i;

/** Only a throw keeps a prompt from the model. OpenCode then shows an error, which a toast replaces after this time. */
export const TOAST_DELAY_MS = 300;

/** A carry or an undo that waits for its compaction. An undo has no request. */
export interface Prepared extends Omit<Carry, 'request'> {
  request?: Carry['request'];
  /** The last message that it stands for, unless that was still being written. */
  through?: string;
}

/** One session, and what the server plugin knows of it. */
export interface Session {
  id: string;
  send: Send;
  toast(message: string): void;
  describe(): Promise<PluginSession>;
  /** Returns the line for the user, if the text is one of tersel's commands. */
  command(text: string): Promise<string | undefined>;
  /** Reports a main session's requests, and carries if one is due. Never throws. */
  offerCarry(moment: Moment, open?: (session: Session) => Promise<CarryHost>): Promise<void>;
  /** What the program wants to hear of. The last prompt in the folder decides it for every session there. */
  wanted: Pick<PluginAnswer, 'budgets' | 'carriesMidTurn'>;
  rules?: string;
  workingState?: string;
  contextTokens?: number;
  contextWindow?: number;
  /** A turn is under way. */
  isBusy?: boolean;
  /** A main session has one from its first prompt in this process. */
  report?: Reporter;

  // Only version 1 has these.
  /** It has lost output since its last call. Pruning reports each part, and one notice is enough. */
  forgotten?: boolean;
  /** The next messages that the plugin is shown are for a summary. */
  isCompacting?: boolean;
  /** The first of the messages that the user has undone, which stay in the store until the next prompt. */
  undoneFrom?: string;

  // Only version 2 has these.
  /** A terminal shows it. */
  isWatched?: boolean;
  /** When its last request began, which may have been one that only keeps the cache warm. */
  cachedAt?: number;
  /** The model that `contextWindow` belongs to. */
  model?: string;
  prepared?: Prepared;
}

/** What the sessions need from either major version of OpenCode. */
interface Folder {
  cwd: string;
  /** Sent with every event, since the versions differ in their results and in the rule files that they read. */
  major?: 2;
  parentOf(id: string): Promise<string | undefined>;
  toast(id: string, message: string): void;
  hostOf(session: Session): Promise<CarryHost>;
  /** Returns whether an undo is not final yet, which rules out a carry before the prompt. */
  noteRewind?(session: Session): Promise<boolean>;
}

export interface Sessions {
  get(id: string): Session;
  has(id: string): boolean;
  /** Waits for what the program is still being told of earlier events. */
  settled(): Promise<unknown>;
  /** Runs this after what is under way. OpenCode does not wait for an event's handler, so the next hook does. */
  enqueue(work: () => Promise<unknown>): void;
  /** A prompt with a `reply` was a command, and must not go to the model. A `context` goes along with it. */
  prompt(id: string, text: string): Promise<PluginAnswer>;
  close(): Promise<void>;
}

export function makeSessions({ cwd, major, parentOf, toast, hostOf, noteRewind }: Folder): Sessions {
  const all = new Map<string, Session>();
  const wanted: Session['wanted'] = {};
  let settling: Promise<unknown> = Promise.resolve();
  let latest: Session | undefined;

  /** A subagent has a session of its own, and follows the switch of the one at the top. */
  async function describe(id: string): Promise<PluginSession & Pick<Folder, 'major'>> {
    const parent = await parentOf(id).catch(() => undefined);
    return parent ? { ...(await get(parent).describe()), agent: id } : { cwd, major, id };
  }

  function get(id: string): Session {
    let described: Promise<PluginSession> | undefined;
    const session: Session = all.get(id) ?? {
      id,
      wanted,
      toast: (message) => toast(id, message),
      describe: () => (described ??= describe(id)),
      send: async (event) => {
        const answer = await ask(await session.describe(), event);
        if (answer?.rules !== undefined) {
          session.rules = answer.rules;
          session.workingState = answer.workingState;
        }
        if (answer?.notice) toast(id, answer.notice);
        return answer;
      },
      command: (text) =>
        runCommand(session.send, text, async (change) => {
          if (session.isBusy) return BUSY;
          const host = await hostOf(session);
          // The undone requests are still listed, and say nothing about the size of the rest.
          if (await noteRewind?.(session)) host.log.requests = [];
          return change(host);
        }),
      offerCarry: async (moment, open = hostOf) => {
        const isRightTime = moment === 'mid-turn' ? wanted.carriesMidTurn : !session.isBusy;
        if (!isRightTime || session.prepared || (await session.describe()).agent) return;
        session.report ??= makeReporter();
        try {
          const line = await carryIfDue(await open(session), session.report, moment);
          if (line) toast(id, line);
        } catch {}
      },
    };
    all.set(id, session);
    return session;
  }

  /** No event ends a conversation, so it ends when another in its folder gets a prompt, or when OpenCode stops. */
  async function moveTo(next?: Session): Promise<void> {
    const ended = latest !== next && latest;
    latest = next;
    if (ended) await ended.send({ event: 'ended' });
  }

  return {
    get,
    has: (id) => all.has(id),
    settled: () => settling,
    enqueue: (work) => {
      settling = settling.then(work).catch(() => {});
    },
    prompt: async (id, text) => {
      await settling;
      const session = get(id);
      const { agent } = await session.describe();
      if (!agent) await moveTo(session);
      const reply = !agent && MAY_BE_COMMAND.test(text) ? await session.command(text) : undefined;
      // A headless run ends with the reply, so the program must first hear of a carry that the command has made.
      if (reply !== undefined) return settling.then(() => ({ reply }));
      if (!(await noteRewind?.(session))) await session.offerCarry('before-prompt');
      const answer = await session.send(agent ? { event: 'subagent' } : { event: 'prompt', text });
      if (answer?.budgets !== undefined) {
        wanted.budgets = answer.budgets;
        wanted.carriesMidTurn = answer.carriesMidTurn;
      }
      return answer ?? {};
    },
    close: () => settling.then(() => moveTo(undefined)),
  };
}
