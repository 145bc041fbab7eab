import { PROMPT_COMMANDS } from '../../rules/prompts.ts';
import { changedBlocks, changedText, charsOf, ownTools, worthAsking } from '../shared/plugin/ask.ts';
import { runCommand } from '../shared/plugin/carrier.ts';
import { builtInTool, kindOf } from '../shared/tools.ts';
import type { Client, Hooks, NativeTool, Part, ServerEvent, ToolInput, ToolOutput } from './api.ts';
import { BUSY, contextOf } from './carry.ts';
import { withoutHomeRules } from './home-rules.ts';
import { beforeRequest, followRewind, hostOf } from './server-carry.ts';
import { makeSessions, offerCarry, type Sessions, TOAST_DELAY_MS } from './sessions.ts';
import { TOOLS } from './tools.ts';
import { setup } from './v2/server.ts';

/** Runs inside OpenCode or Kilo CLI, and leaves the work to the hook program. */

/** The system prompt of a side request, which the rules would only make more expensive. */
const SIDE_REQUEST = /^You are a title generator/;

/** A text for the model alone, which sorts after the part that it follows. */
function partAfter({ id, sessionID, messageID }: Part, text: string): Part {
  return { id: `${id}z`, sessionID, messageID, type: 'text', text, synthetic: true };
}

function onEvent(client: Client, { get, enqueue }: Sessions, { type, properties = {} }: ServerEvent): void {
  const { part, info, status } = properties;
  const id = properties.sessionID ?? part?.sessionID ?? info?.sessionID;
  if (!id) return;
  const session = get(id);
  if (type === 'message.updated' && !info?.summary)
    session.contextTokens = contextOf(info?.tokens) || session.contextTokens;
  if (type === 'session.status') session.isBusy = status?.type !== 'idle';
  if (type === 'session.idle') enqueue(() => offerCarry(session, 'after-turn', () => hostOf(client, session)));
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
    command: (session, text) =>
      runCommand(session.send, text, async (change) => (session.isBusy ? BUSY : change(await hostOf(client, session)))),
    beforePrompt: (session) => offerCarry(session, 'before-prompt', () => hostOf(client, session)),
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
