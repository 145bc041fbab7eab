import { COMMANDS } from '../../../rules/commands.ts';
import { PROMPT_COMMANDS } from '../../../rules/prompts.ts';
import { badgeOf, hasReply, hasRequestParts, NO_ANSWER } from '../../shared/plugin/protocol.ts';
import { MAY_BE_COMMAND, makeSessions, type Sessions, TOAST_DELAY_MS } from '../sessions.ts';
import { CHANNEL, type ModelRequest, type Prompt, type Service, type ServiceEvent } from './api.ts';
import { type Carrier, contextOf, makeCarrier } from './carry.ts';
import { addToRequest } from './request.ts';
import { addOwnTools, afterTool, beforeTool } from './server-tools.ts';

/** Runs inside OpenCode 2's service, once for each folder. The process's own folder is only that of its first caller. */

const ignore = (): void => {};

/** Sessions whose toasts go to the terminal plugin. */
async function openSessions({ location, session, rpc }: Service): Promise<Sessions> {
  const sessions = makeSessions({
    cwd: location.directory,
    major: 2,
    parentOf: async (sessionID) => (await session.get({ sessionID })).parentID,
    toast: (sessionID, message) => events.emit('toast', { sessionID, message }).catch(ignore),
  });
  const { events } = await rpc.register(CHANNEL, {
    watch: async ({ sessionID = 'home' }) => {
      sessions.known(sessionID).isWatched = true;
      return { badge: badgeOf(await sessions.send(sessionID, { event: 'status' })) };
    },
    leave: async ({ sessionID }) => {
      sessions.known(sessionID).isWatched = false;
      // The service goes on, and the next conversation here may be in another client.
      sessions.enqueue(() => sessions.send(sessionID, { event: 'ended' }));
      return {};
    },
  });
  return sessions;
}

function addCommands({ command, session }: Service, sessions: Sessions, carrier: Carrier): Promise<unknown> {
  return command.transform((commands) => {
    for (const { name, description } of COMMANDS) {
      const execute = async ({ sessionID, prompt }: Prompt): Promise<void> => {
        await sessions.settled();
        const reply = (await carrier.command(sessionID, `/${name} ${prompt.text}`)) ?? NO_ANSWER;
        if (reply) sessions.toast(sessionID, reply);
      };
      commands.add({ name, description, execute });
    }
    for (const { name, description, body } of PROMPT_COMMANDS) {
      commands.add({
        name,
        description,
        execute: async ({ sessionID, prompt, delivery }) => {
          await session.prompt({ ...prompt, sessionID, text: body(prompt.text), delivery });
        },
      });
    }
  });
}

function onEvent(sessions: Sessions, carrier: Carrier, { type, data = {} }: ServiceEvent): void {
  const { sessionID, tokens } = data;
  // Events of other folders arrive too.
  if (!sessionID || !sessions.has(sessionID)) return;
  const known = sessions.known(sessionID);
  if (type.startsWith('session.execution.')) known.isBusy = type === 'session.execution.started';
  if (type === 'session.execution.succeeded') sessions.enqueue(() => carrier.offer(sessionID, 'after-turn'));
  if (type === 'session.step.ended') known.contextTokens = contextOf(tokens) || known.contextTokens;
  // The terminal makes an undo final before it sends the next prompt, so the prompt's hook comes too late to see it.
  if (type === 'session.revert.staged') sessions.enqueue(() => carrier.noteRewind(sessionID));
  if (type === 'session.compaction.failed') carrier.finish(sessionID);
  if (type !== 'session.compaction.ended') return;
  known.contextTokens = undefined;
  const event = carrier.finish(sessionID);
  sessions.enqueue(() => sessions.send(sessionID, { event }));
}

export async function setup(service: Service): Promise<(() => Promise<void>) | undefined> {
  // Version 1 calls this too, without these hooks.
  if (!service.session?.hook) return undefined;
  const { session, tool } = service;
  const sessions = await openSessions(service);
  const carrier = makeCarrier(service, sessions);
  /** The calls that a script makes have the script's id. It reads their results itself, so they must stay whole. */
  const scripts = new Set<string>();
  let watched = { budgets: false, carriesMidTurn: false };

  /** Returns the answer to a prompt that is a command. */
  async function onPrompt(event: Prompt): Promise<string | undefined> {
    const { sessionID, prompt } = event;
    const { text } = prompt;
    await sessions.settled();
    const { agent } = await sessions.describe(sessionID);
    if (!agent) await sessions.moveTo(sessionID);
    const reply = !agent && MAY_BE_COMMAND.test(text) ? await carrier.command(sessionID, text) : undefined;
    if (reply !== undefined) return reply;
    if (!(await carrier.noteRewind(sessionID))) await carrier.offer(sessionID, 'before-prompt');
    const answer = await sessions.send(sessionID, agent ? { event: 'subagent' } : { event: 'prompt', text });
    if (hasReply(answer)) return answer.reply;
    if (answer && 'budgets' in answer) watched = answer;
    // Text that is added to the prompt itself would be shown as the user's.
    if (hasRequestParts(answer) && answer.context)
      event.metadata = { ...event.metadata, terselContext: answer.context };
    return undefined;
  }

  async function onRequest(request: ModelRequest): Promise<void> {
    const { sessionID, model } = request;
    const known = sessions.known(sessionID);
    await sessions.settled();
    // A turn goes on without a prompt when the service has restarted, or has loaded an updated plugin.
    if (known.rules === undefined) {
      known.rules = '';
      await sessions.send(sessionID, { event: (await sessions.describe(sessionID)).agent ? 'subagent' : 'rewound' });
    }
    addToRequest(request, known);
    known.cachedAt = Date.now();
    known.contextWindow = await carrier.windowOf(model);
  }

  await session.hook('prompt', async (event) => {
    const reply = await onPrompt(event).catch(ignore);
    if (typeof reply !== 'string') return;
    if (reply) setTimeout(() => sessions.toast(event.sessionID, reply), TOAST_DELAY_MS).unref();
    throw new Error(reply || 'tersel replaced the history.');
  });
  // A throw in any of these would end the turn, or lose a tool's output.
  await session.hook('context', (request) => onRequest(request).catch(ignore));
  // A request that keeps the cache warm, or asks for a summary, must begin as the others do.
  await session.hook('generate', (request) => onRequest(request).catch(ignore));
  await session.hook('compaction', async (compaction) => {
    await carrier.answer(compaction).catch(ignore);
    if (!compaction.result) await onRequest(compaction).catch(ignore);
  });
  await tool.hook('execute.before', async (call) => {
    if (call.tool === 'execute') scripts.add(call.id);
    else if (watched.budgets && !scripts.has(call.id)) await beforeTool(sessions, call).catch(ignore);
  });
  await tool.hook('execute.after', async (call) => {
    if (call.tool === 'execute') scripts.delete(call.id);
    if (scripts.has(call.id)) return;
    await afterTool(service, sessions, call).catch(ignore);
    // A carry is text, and the model has yet to see this result.
    const content = call.result?.content;
    const isText = !Array.isArray(content) || content.every(({ type }) => type === 'text');
    if (watched.carriesMidTurn && isText) await carrier.offer(call.sessionID, 'mid-turn');
  });
  await addOwnTools(service, sessions);
  await addCommands(service, sessions, carrier);

  const stop = new AbortController();
  const listen = async (): Promise<void> => {
    for await (const event of service.event.subscribe({ signal: stop.signal })) onEvent(sessions, carrier, event);
  };
  listen().catch(ignore);
  return async () => {
    stop.abort();
    await sessions.settled();
    await sessions.moveTo(undefined);
  };
}
