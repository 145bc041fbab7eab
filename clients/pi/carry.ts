import { NOTHING_TO_UNDO, UNDONE } from '../../rules/commands.ts';
import {
  askedCarry,
  automaticCarry,
  type CarryRequest,
  NOT_STORED,
  type PluginAnswer,
  type Replacement,
} from '../shared/plugin/protocol.ts';
import { currentUse, type Moment, makeReporter } from '../shared/plugin/requests.ts';
import type { Context, Draft, Pi, TurnEndEvent } from './api.ts';
import { requestLogOf } from './requests.ts';
import { send, show } from './session.ts';
import { findCarry, pendingMark, storeCarry, storePendingMark, textOf } from './view.ts';

export interface Carrier {
  /** The carry that the user has asked for. */
  carry(context: Context): Promise<void>;
  undo(context: Context): Promise<void>;
  /** Reports the requests while Pi is idle, and carries if one is due. */
  offer(context: Context, moment: Moment): Promise<void>;
  /** What to store at the end of a request. With `midTurn`, a carry is made there if one is due. */
  afterRequest(event: TurnEndEvent, context: Context, midTurn: boolean): Promise<Draft[]>;
  /** Tells the program and the user of the carry that was last handed to Pi, if Pi has stored it. */
  confirm(context: Context): Promise<void>;
}

function lastMessageId({ sessionManager }: Context): string | undefined {
  return sessionManager.getBranch().findLast(({ type }) => type.endsWith('message'))?.id;
}

export function makeCarrier(pi: Pi, announce: (context: Context, event: Replacement) => Promise<void>): Carrier {
  let report = makeReporter();
  let running = Promise.resolve();
  let handed: PluginAnswer<'carry'> | undefined;
  pi.on('session_start', () => {
    report = makeReporter();
  });

  async function dueCarry(context: Context, moment: Moment): Promise<CarryRequest | undefined> {
    const use = report(requestLogOf(context), moment);
    if (!use) return undefined;
    const headless = context.mode !== 'tui';
    const answer = await send(context, { event: 'idle', ...use, headless, midTurn: moment === 'mid-turn' });
    // Without a terminal Pi prints the last message, which must stay the model's answer.
    if (headless && moment === 'after-turn') return undefined;
    return answer?.carry && use.tokens ? automaticCarry(use) : undefined;
  }

  /** Returns the text of the carry, or else shows why there is none. */
  async function askForCarry(context: Context, request: CarryRequest): Promise<string | undefined> {
    const answer = await send(context, request);
    if (answer?.map) handed = answer;
    else if (answer?.reply || !request.automatic) show(context, answer?.reply);
    return answer?.map;
  }

  async function confirm(context: Context): Promise<void> {
    if (!handed) return;
    const { map, reply } = handed;
    handed = undefined;
    const carry = findCarry(context.sessionManager.getBranch());
    if (!carry || textOf(carry) !== map) return show(context, NOT_STORED);
    await announce(context, 'carried');
    show(context, reply);
  }

  async function carryWhileIdle(context: Context, request: CarryRequest): Promise<void> {
    // After `/tree`, the session's file ends on the abandoned branch until something is added to this one.
    const { sessionManager: session } = context;
    if (session.getBranch().at(-1)?.id !== session.getEntries().at(-1)?.id) pi.appendEntry('tersel-branch');
    const last = lastMessageId(context);
    const text = await askForCarry(context, request);
    // Another extension, or a shell command of the user's, may have added something that the text lacks.
    if (text && context.isIdle() && lastMessageId(context) === last) pi.sendMessage(pendingMark({ text }));
    await confirm(context);
  }

  async function undo(context: Context): Promise<void> {
    if (!findCarry(context.sessionManager.getBranch())) return show(context, NOTHING_TO_UNDO);
    pi.sendMessage(pendingMark({ undone: true }));
    await announce(context, 'undone');
    show(context, UNDONE);
  }

  function enqueue(context: Context, work: () => Promise<void>): Promise<void> {
    // Pi throws at any use of a context whose session has been closed meanwhile.
    running = running.then(() => (context.isIdle() ? work() : undefined)).catch(() => {});
    return running;
  }

  return {
    confirm,
    carry: (context) => enqueue(context, () => carryWhileIdle(context, askedCarry(currentUse(requestLogOf(context))))),
    undo: (context) => enqueue(context, () => undo(context)),
    offer: (context, moment) =>
      enqueue(context, async () => {
        await confirm(context);
        const request = await dueCarry(context, moment);
        if (request) await carryWhileIdle(context, request);
      }),
    afterRequest: async ({ toolResults, context: { contextEntries } }, context, midTurn) => {
      // A carry is text, and the model has yet to see these results.
      const hasImage = toolResults.some(({ content }) => content.some(({ text }) => text === undefined));
      const mayCarry = midTurn && toolResults.length > 0 && !hasImage;
      const request = mayCarry ? await dueCarry(context, 'mid-turn') : undefined;
      const text = request && (await askForCarry(context, request));
      if (text) return storeCarry(contextEntries, text);
      return storePendingMark(context.sessionManager.getBranch(), contextEntries);
    },
  };
}
