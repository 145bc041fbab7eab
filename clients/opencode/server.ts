import { PROMPT_COMMANDS } from '../../rules/prompts.ts';
import { hasReply, hasRequestParts, type PluginEvent } from '../shared/plugin/protocol.ts';
import { builtInTool } from '../shared/tools.ts';
import type { Hooks, Host, Part, ServerEvent } from './api.ts';
import { withoutHomeRules } from './home-rules.ts';
import { type Carrier, makeCarrier } from './server-carry.ts';
import { afterTool, nativeTools } from './server-tools.ts';
import { MAY_BE_COMMAND, makeSessions, type Sessions, TOAST_DELAY_MS } from './sessions.ts';
import { TOOLS } from './tools.ts';
import { setup } from './v2/server.ts';

/** Runs inside OpenCode or Kilo CLI, and leaves the work to the hook program. */

/** The system prompt of a side request, which the rules would only make more expensive. */
const SIDE_REQUEST = /^You are a title generator/;

/** A text for the model alone, which sorts after the part that it follows. */
function partAfter({ id, sessionID, messageID }: Part, text: string): Part {
  return { id: `${id}z`, sessionID, messageID, type: 'text', text, synthetic: true };
}

function onEvent({ known, enqueue, send }: Sessions, carrier: Carrier, { type, properties = {} }: ServerEvent): void {
  const { part, info, status } = properties;
  const session = properties.sessionID ?? part?.sessionID ?? info?.sessionID;
  if (!session) return;
  const one = known(session);
  const used = type === 'message.updated' && !info?.summary && info?.tokens;
  if (used) one.contextTokens = used.input + used.cache.read + used.cache.write || one.contextTokens;
  if (type === 'session.status') one.isBusy = status?.type !== 'idle';
  if (type === 'session.compacted') {
    one.contextTokens = undefined;
    enqueue(() => send(session, { event: 'compacted' }));
  } else if (part?.metadata?.tersel) {
    one.contextTokens = undefined;
  } else if (type === 'session.updated' && info?.revert?.messageID !== one.undoneFrom) {
    const from = one.undoneFrom;
    one.undoneFrom = info?.revert?.messageID;
    enqueue(() => carrier.follow(session, from, info?.revert?.messageID));
  } else if ((type === 'message.removed' || part?.state?.time?.compacted) && !one.forgotten) {
    one.forgotten = true;
    enqueue(() => send(session, { event: 'forgot' }));
  }
}

async function server(host: Host): Promise<Hooks> {
  const { session, tui } = host.client;
  const sessions = makeSessions({
    cwd: host.directory,
    parentOf: async (id) => (await session.get({ path: { id } })).data?.parentID,
    toast: (_, message) => tui.showToast({ body: { message, variant: 'info', duration: 15_000 } }).catch(() => {}),
  });
  const carrier = makeCarrier(host, sessions);
  let limits: object | undefined;
  let watched = { budgets: false, carriesMidTurn: false };

  function stopPrompt(reply: string): never {
    const toast = { body: { message: reply, variant: 'info' } } as const;
    setTimeout(() => tui.showToast(toast).catch(() => {}), TOAST_DELAY_MS).unref();
    throw new Error(reply);
  }

  return {
    ...(await nativeTools(sessions, host.directory)),
    config: async (config) => {
      limits = config.tool_output;
      const own = PROMPT_COMMANDS.map(({ name, description, body }) => [
        name,
        { description, template: body('$ARGUMENTS') },
      ]);
      config.command = { ...Object.fromEntries(own), ...config.command };
    },
    dispose: () => sessions.settled().then(() => sessions.moveTo(undefined)),
    event: async ({ event }) => {
      onEvent(sessions, carrier, event);
      const ended = event.type === 'session.idle' && event.properties?.sessionID;
      if (ended) sessions.enqueue(() => carrier.offer(ended, 'after-turn'));
    },
    'chat.message': async ({ sessionID }, { message, parts }) => {
      const last = parts.at(-1);
      if (!last) return;
      await sessions.settled();
      const { agent } = await sessions.describe(sessionID);
      if (!agent) await sessions.moveTo(sessionID);
      const typed = parts.filter(({ synthetic }) => !synthetic).map(({ text }) => text ?? '');
      const text = typed.join('\n');
      const reply = !agent && MAY_BE_COMMAND.test(text) && (await carrier.command(sessionID, text));
      if (reply) stopPrompt(reply);
      await carrier.offer(sessionID, 'before-prompt');
      const event: PluginEvent = agent ? { event: 'subagent' } : { event: 'prompt', text };
      const answer = await sessions.send(sessionID, event);
      if (hasReply(answer)) stopPrompt(answer.reply);
      if (answer && 'budgets' in answer) watched = answer;
      const context = hasRequestParts(answer) && answer.context;
      if (context) parts.push(partAfter({ ...last, sessionID, messageID: message.id }, context));
    },
    'experimental.chat.system.transform': async ({ sessionID = '', model }, { system }) => {
      await sessions.settled();
      const [first = ''] = system;
      const known = sessions.known(sessionID);
      if (SIDE_REQUEST.test(first)) return;
      known.contextWindow = model?.limit?.context;
      // Without an answer from the program, a rule file is all that the model has.
      if (known.rules === undefined) return;
      system.splice(0, system.length, ...system.map(withoutHomeRules));
      if (known.rules) system[0] = `${system[0] ?? ''}\n\n${known.rules}`;
    },
    'experimental.session.compacting': async ({ sessionID }) => {
      sessions.known(sessionID).isCompacting = true;
    },
    'experimental.chat.messages.transform': async (_, { messages }) => {
      await sessions.settled();
      await carrier.beforeRequest(messages, watched.carriesMidTurn);
      // Always with the summary, so that each request extends the one before.
      const summary = messages.findLast(({ info }) => info.role === 'assistant' && info.summary);
      const last = summary?.parts.at(-1);
      const text = last && sessions.known(last.sessionID).workingState;
      if (summary && last && text) summary.parts = [...summary.parts, partAfter(last, `\n\n${text}`)];
    },
    'tool.execute.before': async ({ tool: name, sessionID }, { args: input }) => {
      if (watched.budgets && builtInTool(TOOLS, name)?.budget)
        Object.assign(input, (await sessions.send(sessionID, { event: 'before', name, input }))?.changes);
    },
    // A throw here would lose the output.
    'tool.execute.after': (input, result) => afterTool(sessions, input, result, limits).catch(() => {}),
  };
}

/** OpenCode 1 and Kilo CLI run `server`, and OpenCode 2 runs `setup`. */
export default { id: 'tersel', server, setup };
