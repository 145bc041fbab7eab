import { NOTHING_TO_UNDO, UNDONE } from '../../rules/commands.ts';
import { type Carry, type CarryHost, type Change, carryIfDue, runCommand } from '../shared/plugin/carrier.ts';
import { NOT_STORED, type Replacement } from '../shared/plugin/protocol.ts';
import { LONG_CACHE_SECONDS, type Moment, makeReporter, type RequestLog } from '../shared/plugin/requests.ts';
import type { Context, Draft, Entry, Pi, TurnEndEvent } from './api.ts';
import { sender, show } from './session.ts';
import { CARRIED, findCarry, pendingMark, storeCarry, storePendingMark, textOf } from './view.ts';

interface Carrier {
  /** Returns whether the text was one of tersel's commands. A carry or an undo is made after `wait`, if Pi is idle. */
  command(context: Context, text: string, wait?: () => Promise<void>): Promise<boolean>;
  /** Reports the requests while Pi is idle, and carries if one is due. */
  offer(context: Context, moment: Moment): Promise<void>;
  /** What to store at the end of a request. With `midTurn`, a carry is made there if one is due. */
  afterRequest(event: TurnEndEvent, context: Context, midTurn?: boolean): Promise<Draft[]>;
  /** Tells the program and the user of the carry that was last handed to Pi, if Pi has stored it. */
  confirm(context: Context): Promise<void>;
}

const timeOf = (entry: Entry | undefined): number => (entry ? Date.parse(entry.timestamp) : 0);

const lastMessageId = (branch: Entry[]): unknown => branch.findLast(({ type }) => type.endsWith('message'))?.id;

function namedCacheSeconds({ model }: Context): number | undefined {
  if (process.env.PI_CACHE_RETENTION === 'long') return model?.promptCache?.long ?? LONG_CACHE_SECONDS;
  return model?.promptCache?.short;
}

function requestLogOf(context: Context, branch: Entry[]): RequestLog {
  const replies = branch.filter(({ message }) => message?.role === 'assistant');
  const requests = replies.map((entry) => {
    const { input = 0, cacheRead = 0, cacheWrite = 0 } = entry.message?.usage ?? {};
    return { time: timeOf(entry), tokens: input + cacheRead + cacheWrite, model: entry.message?.model };
  });
  const warmed = branch.findLast(({ kind }) => kind === 'cache_warm');
  return {
    requests,
    replacedAt: timeOf(branch.findLast(({ type, customType }) => type === 'compaction' || customType === CARRIED)),
    cachedAt: Math.max(timeOf(replies.at(-1)), timeOf(warmed)),
    cacheSeconds: namedCacheSeconds(context),
    window: context.model?.contextWindow,
  };
}

export function makeCarrier(pi: Pi, announce: (context: Context, event: Replacement) => Promise<void>): Carrier {
  let report = makeReporter();
  let running = Promise.resolve();
  let handed: Carry | undefined;
  pi.on('session_start', () => {
    report = makeReporter();
  });

  async function confirm(context: Context): Promise<void> {
    if (!handed) return;
    const { text, line } = handed;
    handed = undefined;
    const carry = findCarry(context.sessionManager.getBranch());
    if (!carry || textOf(carry) !== text) return show(context, NOT_STORED);
    await announce(context, 'carried');
    show(context, line);
  }

  function hostOf(context: Context): CarryHost {
    const { sessionManager: session } = context;
    const branch = session.getBranch();
    const last = lastMessageId(branch);
    const isHeadless = context.mode !== 'tui';
    return {
      log: requestLogOf(context, branch),
      isHeadless,
      // Without a terminal Pi prints the last message, which must stay the model's answer.
      waitsForPrompt: isHeadless,
      send: (event) => {
        // After `/tree`, the session's file ends on the abandoned branch until something is added to this one.
        if (event.event === 'carry' && session.getBranch().at(-1)?.id !== session.getEntries().at(-1)?.id)
          pi.appendEntry('tersel-branch');
        return sender(context)(event);
      },
      store: async (carry) => {
        handed = carry;
        // Another extension, or a shell command of the user's, may have added something that the text lacks.
        if (context.isIdle() && lastMessageId(session.getBranch()) === last)
          pi.sendMessage(pendingMark({ text: carry.text }));
        await confirm(context);
        return '';
      },
      undo: async () => {
        if (!findCarry(branch)) return NOTHING_TO_UNDO;
        pi.sendMessage(pendingMark({ undone: true }));
        await announce(context, 'undone');
        return UNDONE;
      },
    };
  }

  function enqueue(context: Context, change: Change): Promise<void> {
    const run = async (): Promise<void> => {
      if (!context.isIdle()) return;
      await confirm(context);
      show(context, await change(hostOf(context)));
    };
    // Pi throws at any use of a context whose session has been closed meanwhile.
    running = running.then(run).catch(() => {});
    return running;
  }

  return {
    confirm,
    command: async (context, text, wait) => {
      const reply = await runCommand(sender(context), text, async (change) => {
        await wait?.();
        await enqueue(context, change);
        return '';
      });
      if (reply) show(context, reply);
      return reply !== undefined;
    },
    offer: (context, moment) => enqueue(context, (host) => carryIfDue(host, report, moment)),
    afterRequest: async ({ toolResults, context: { contextEntries } }, context, midTurn) => {
      let drafts: Draft[] | undefined;
      const store = async (carry: Carry): Promise<string> => {
        handed = carry;
        drafts = storeCarry(contextEntries, carry.text);
        return '';
      };
      // A carry is text, and the model has yet to see these results.
      const hasImage = toolResults.some(({ content }) => content.some(({ text }) => text === undefined));
      if (midTurn && toolResults.length > 0 && !hasImage)
        show(context, await carryIfDue({ ...hostOf(context), store }, report, 'mid-turn'));
      return drafts ?? storePendingMark(context.sessionManager.getBranch(), contextEntries);
    },
  };
}
