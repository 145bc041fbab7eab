import { isMainThread } from 'node:worker_threads';
import { PROMPT_COMMANDS } from '../../rules/prompts.ts';
import { changedBlocks, changedText, charsOf, ownTools, worthAsking } from '../shared/plugin/ask.ts';
import type { CarryHost } from '../shared/plugin/carrier.ts';
import { builtInTool, kindOf } from '../shared/tools.ts';
import type { Client, Hooks, Message, NativeTool, Part, ServerEvent, ToolInput, ToolOutput } from './api.ts';
import { carryHost, contextOf } from './carry.ts';
import { withoutHomeRules } from './home-rules.ts';
import { makeSessions, type Session, type Sessions, TOAST_DELAY_MS } from './sessions.ts';
import { TOOLS } from './tools.ts';
import { setup } from './v2/server.ts';
import { applyCarry, baseOf, findCarry, withoutUndone } from './view.ts';

/** Runs inside OpenCode or Kilo CLI, and leaves the work to the hook program. */

/** The system prompt of a side request, which the rules would only make more expensive. */
const SIDE_REQUEST = /^You are a title generator/;

const PART_URL = '/session/{sessionID}/message/{messageID}/part/{id}';

/** A text for the model alone, which sorts after the part that it follows. */
function partAfter({ id, sessionID, messageID }: Part, text: string): Part {
  return { id: `${id}z`, sessionID, messageID, type: 'text', text, synthetic: true };
}

async function messagesOf(client: Client, { id }: Session): Promise<Message[]> {
  return (await client.session.messages({ path: { id } })).data ?? [];
}

async function hostOf(client: Client, session: Session, messages?: Message[]): Promise<CarryHost> {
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
async function followRewind(client: Client, session: Session, from?: string, to?: string): Promise<void> {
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
async function beforeRequest(client: Client, session: Session, messages: Message[]): Promise<void> {
  const { isCompacting } = session;
  session.isCompacting = false;
  // A summary is made from the older messages alone, and the carry that stands for them may be kept in a newer one.
  if (isCompacting) return applyCarry(messages, findCarry(await messagesOf(client, session).catch(() => messages)));
  if (session.report && endsInText(messages.at(-1)))
    await session.offerCarry('mid-turn', () => hostOf(client, session, messages));
  applyCarry(messages, findCarry(messages));
}

function onEvent(client: Client, { get, enqueue }: Sessions, { type, properties = {} }: ServerEvent): void {
  const { part, info, status } = properties;
  const id = properties.sessionID ?? part?.sessionID ?? info?.sessionID;
  if (!id) return;
  const session = get(id);
  if (type === 'message.updated' && !info?.summary)
    session.contextTokens = contextOf(info?.tokens) || session.contextTokens;
  if (type === 'session.status') session.isBusy = status?.type !== 'idle';
  if (type === 'session.idle') enqueue(() => session.offerCarry('after-turn'));
  if (type === 'session.compacted') {
    session.contextTokens = undefined;
    enqueue(() => session.send({ event: 'compacted' }));
  } else if (part?.metadata?.tersel) {
    session.contextTokens = undefined;
  } else if (type === 'session.updated' && info?.revert?.messageID !== session.undoneFrom) {
    const from = session.undoneFrom;
    session.undoneFrom = info?.revert?.messageID;
    enqueue(() => followRewind(client, session, from, info?.revert?.messageID));
  } else if ((type === 'message.removed' || part?.state?.time?.compacted) && !session.forgotten) {
    session.forgotten = true;
    enqueue(() => session.send({ event: 'forgot' }));
  }
}

/** `limits` is OpenCode's `tool_output` setting. */
async function afterTool(sessions: Sessions, input: ToolInput, result: ToolOutput, limits?: object): Promise<void> {
  const { content, output = '', metadata } = result;
  const chars = content ? charsOf(content) : output.length;
  if (!worthAsking(kindOf(TOOLS, input.tool), input.args, chars, Boolean(metadata?.exit))) return;
  await sessions.settled();
  const session = sessions.get(input.sessionID);
  session.forgotten = false;
  const { contextTokens, contextWindow } = session;
  const answer = await session.send({
    event: 'tool',
    call: { ...input, result, limits, contextTokens, contextWindow },
  });
  if (content) result.content = changedBlocks(answer, content) ?? content;
  else result.output = changedText(answer, output);
}

async function server({ client, directory }: { client: Client; directory: string }): Promise<Hooks> {
  const { tui } = client;
  const sessions = makeSessions({
    cwd: directory,
    parentOf: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    toast: (_, message) => tui.showToast({ body: { message, variant: 'info', duration: 15_000 } }).catch(() => {}),
    hostOf: (session) => hostOf(client, session),
  });
  const tools = await ownTools(directory);
  const nativeTools: Record<string, NativeTool> = {};
  for (const { name, description, inputSchema, use } of tools) {
    nativeTools[name] = {
      description,
      args: inputSchema.properties,
      execute: async (input, { sessionID }) => use(await sessions.get(sessionID).describe(), input),
    };
  }
  let limits: object | undefined;

  function stopPrompt(reply: string): never {
    const toast = { body: { message: reply, variant: 'info' } } as const;
    setTimeout(() => tui.showToast(toast).catch(() => {}), TOAST_DELAY_MS).unref();
    throw new Error(reply);
  }

  return {
    tool: nativeTools,
    // OpenCode would tell the model that every argument is required.
    'tool.definition': async ({ toolID }, definition) => {
      const own = tools.find(({ name }) => name === toolID);
      if (own) definition.jsonSchema = own.inputSchema;
    },
    config: async (config) => {
      limits = config.tool_output;
      const own = PROMPT_COMMANDS.map(({ name, description, body }) => [
        name,
        { description, template: body('$ARGUMENTS') },
      ]);
      config.command = { ...Object.fromEntries(own), ...config.command };
    },
    dispose: sessions.close,
    event: async ({ event }) => onEvent(client, sessions, event),
    'chat.message': async ({ sessionID }, { message, parts }) => {
      const last = parts.at(-1);
      if (!last) return;
      const typed = parts.filter(({ synthetic }) => !synthetic).map(({ text }) => text ?? '');
      const { reply, context } = await sessions.prompt(sessionID, typed.join('\n'));
      if (reply) stopPrompt(reply);
      if (context) parts.push(partAfter({ ...last, sessionID, messageID: message.id }, context));
    },
    'experimental.chat.system.transform': async ({ sessionID = '', model }, { system }) => {
      await sessions.settled();
      const [first = ''] = system;
      const session = sessions.get(sessionID);
      if (SIDE_REQUEST.test(first)) return;
      session.contextWindow = model?.limit?.context;
      // Without an answer from the program, a rule file is all that the model has.
      if (session.rules === undefined) return;
      system.splice(0, system.length, ...system.map(withoutHomeRules));
      if (session.rules) system[0] = `${system[0] ?? ''}\n\n${session.rules}`;
    },
    'experimental.session.compacting': async ({ sessionID }) => {
      sessions.get(sessionID).isCompacting = true;
    },
    'experimental.chat.messages.transform': async (_, { messages }) => {
      await sessions.settled();
      const id = messages[0]?.info.sessionID;
      if (id) await beforeRequest(client, sessions.get(id), messages);
      // Always with the summary, so that each request extends the one before.
      const summary = messages.findLast(({ info }) => info.role === 'assistant' && info.summary);
      const last = summary?.parts.at(-1);
      const text = last && sessions.get(last.sessionID).workingState;
      if (summary && last && text) summary.parts = [...summary.parts, partAfter(last, `\n\n${text}`)];
    },
    'tool.execute.before': async ({ tool: name, sessionID }, { args: input }) => {
      const { wanted, send } = sessions.get(sessionID);
      if (wanted.budgets && builtInTool(TOOLS, name)?.budget)
        Object.assign(input, (await send({ event: 'before', name, input }))?.changes);
    },
    // A throw here would lose the output.
    'tool.execute.after': (input, result) => afterTool(sessions, input, result, limits).catch(() => {}),
  };
}

/** OpenCode 1 and Kilo CLI run `server`, and OpenCode 2 runs `setup`. */
export default { id: 'tersel', server, setup };
