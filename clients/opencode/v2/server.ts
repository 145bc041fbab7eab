import type { Entry } from '../../../hooks/history/model.ts';
import { COMMANDS } from '../../../rules/commands.ts';
import { PROMPT_COMMANDS } from '../../../rules/prompts.ts';
import { changedBlocks, changedText, charsOf, ownTools, textBlock, worthAsking } from '../../shared/plugin/ask.ts';
import { badgeOf, NO_ANSWER } from '../../shared/plugin/protocol.ts';
import { builtInTool, kindOf } from '../../shared/tools.ts';
import { contextOf } from '../carry.ts';
import { makeSessions, type Session, type Sessions, TOAST_DELAY_MS } from '../sessions.ts';
import { TOOLS } from '../tools.ts';
import {
  CHANNEL,
  type FinishedCall,
  type ModelRequest,
  type Prompt,
  type Service,
  type ServiceEvent,
  type ToolCall,
} from './api.ts';
import { answerCompaction, finishCompaction, hostOf, noteRewind, noteWindow } from './carry.ts';

/** Runs inside OpenCode 2's service, once for each folder. The process's own folder is only that of its first caller. */

const ignore = (): void => {};

/** Sessions whose toasts go to the terminal plugin. */
async function openSessions(service: Service): Promise<Sessions> {
  const sessions = makeSessions({
    cwd: service.location.directory,
    major: 2,
    parentOf: async (sessionID) => (await service.session.get({ sessionID })).parentID,
    toast: (sessionID, message) => events.emit('toast', { sessionID, message }).catch(ignore),
    hostOf: (session) => hostOf(service, session),
    noteRewind: (session) => noteRewind(service, session),
  });
  const { events } = await service.rpc.register(CHANNEL, {
    watch: async ({ sessionID = 'home' }) => {
      const session = sessions.get(sessionID);
      session.isWatched = true;
      return { badge: badgeOf(await session.send({ event: 'status' })) };
    },
    leave: async ({ sessionID }) => {
      const session = sessions.get(sessionID);
      session.isWatched = false;
      // The service goes on, and the next conversation here may be in another client.
      sessions.enqueue(() => session.send({ event: 'ended' }));
      return {};
    },
  });
  return sessions;
}

function addCommands(service: Service, sessions: Sessions): Promise<unknown> {
  return service.command.transform((commands) => {
    for (const { name, description } of COMMANDS) {
      const execute = async ({ sessionID, prompt }: Prompt): Promise<void> => {
        await sessions.settled();
        const session = sessions.get(sessionID);
        const reply = (await session.command(`/${name} ${prompt.text}`)) ?? NO_ANSWER;
        if (reply) session.toast(reply);
      };
      commands.add({ name, description, execute });
    }
    for (const { name, description, body } of PROMPT_COMMANDS) {
      commands.add({
        name,
        description,
        execute: async ({ sessionID, prompt, delivery }) => {
          await service.session.prompt({ ...prompt, sessionID, text: body(prompt.text), delivery });
        },
      });
    }
  });
}

type Message = ModelRequest['messages'][number];

/** OpenCode sends a compaction's summary as the first message, inside this tag. */
const isSummary = ({ content }: Message, at: number): boolean =>
  at === 0 && Boolean(content[0]?.text?.startsWith('<conversation-checkpoint>'));

function messagesOf({ role, text = '', callId, tool: name, input, output }: Entry, at: number): Message[] {
  if (role !== 'tool') return [{ role, content: [textBlock(text)] }];
  const id = callId ?? `call_${at}`;
  const call = { type: 'tool-call', id, name, input };
  const result = { type: 'tool-result', id, name, result: { type: 'text', value: output } };
  return [
    { role: 'assistant', content: [call] },
    { role: 'tool', content: [result] },
  ];
}

/** Adds what tersel has for the model. The same history always gives the same request, which keeps the cache. */
function addToRequest({ system, messages }: ModelRequest, { rules, workingState }: Session): void {
  if (rules) system.push(textBlock(rules));
  for (const [at, message] of messages.entries()) {
    const { terselContext, terselCarry, recent } = message.metadata ?? {};
    // OpenCode's wrapping would tell the model that the user's own requests in a carry are not instructions.
    if (terselCarry && recent) message.content = [textBlock(recent)];
    const added = terselContext ?? (isSummary(message, at) && workingState);
    if (added) message.content = [...message.content, textBlock(added)];
  }
  const { terselUndo, recent: records } = messages[0]?.metadata ?? {};
  if (terselUndo && records) messages.splice(0, 1, ...(JSON.parse(records) as Entry[]).flatMap(messagesOf));
}

async function addOwnTools({ tool, location }: Service, sessions: Sessions): Promise<void> {
  const definitions = await ownTools(location.directory);
  await tool.transform((tools) => {
    for (const { name, description, inputSchema, use } of definitions) {
      tools.add({
        name,
        description,
        input: inputSchema,
        // Otherwise only a script could call it.
        options: { codemode: false },
        execute: async (input, { sessionID }) => ({
          content: await use(await sessions.get(sessionID).describe(), input),
        }),
      });
    }
  });
}

/** A plugin's tool can have a name of the same form. */
async function isMcpTool({ mcp }: Service, tool: string): Promise<boolean> {
  if (kindOf(TOOLS, tool) !== 'mcp') return false;
  return (await mcp.list()).data.some(({ name }) => tool.startsWith(`${name.replace(/[^\w-]/g, '_')}_`));
}

async function beforeTool({ wanted, send }: Session, call: ToolCall): Promise<void> {
  if (!wanted.budgets || !builtInTool(TOOLS, call.tool)?.budget) return;
  // The table of tools has the name that version 1 gives a read's path.
  const input = { ...call.input, filePath: call.input.path };
  const changes = (await send({ event: 'before', name: call.tool, input }))?.changes;
  if (changes) call.input = { ...call.input, ...changes };
}

async function afterTool(service: Service, sessions: Sessions, finished: FinishedCall): Promise<void> {
  const { tool, id, sessionID, input, result, error } = finished;
  const given = error ? error.message : (result?.content ?? []);
  const content = typeof given === 'string' ? [textBlock(given)] : given;
  // An error with a cause is OpenCode's own, and may hold the user's reason for a refusal.
  if (error?.error || !worthAsking(kindOf(TOOLS, tool), input, charsOf(content), Boolean(result?.metadata?.exit)))
    return;
  await sessions.settled();
  const { send, contextTokens, contextWindow } = sessions.get(sessionID);
  const outcome = { content, metadata: result?.metadata, isError: Boolean(error) };
  const isMcp = await isMcpTool(service, tool);
  const call = { tool, callID: id, args: input, isMcp, ...outcome, contextTokens, contextWindow };
  const answer = await send({ event: 'tool', call });
  const changed = changedBlocks(answer, content);
  if (error) error.message = changedText(answer, error.message);
  else if (changed) finished.result = { ...result, content: changed };
}

function onEvent(service: Service, sessions: Sessions, { type, data = {} }: ServiceEvent): void {
  const { sessionID, tokens } = data;
  // Events of other folders arrive too.
  if (!sessionID || !sessions.has(sessionID)) return;
  const session = sessions.get(sessionID);
  if (type.startsWith('session.execution.')) session.isBusy = type === 'session.execution.started';
  if (type === 'session.execution.succeeded') sessions.enqueue(() => session.offerCarry('after-turn'));
  if (type === 'session.step.ended') session.contextTokens = contextOf(tokens) || session.contextTokens;
  // The terminal makes an undo final before it sends the next prompt, so the prompt's hook comes too late to see it.
  if (type === 'session.revert.staged') sessions.enqueue(() => noteRewind(service, session));
  if (type === 'session.compaction.failed') finishCompaction(session);
  if (type !== 'session.compaction.ended') return;
  session.contextTokens = undefined;
  const event = finishCompaction(session);
  sessions.enqueue(() => session.send({ event }));
}

export async function setup(service: Service): Promise<(() => Promise<void>) | undefined> {
  // Version 1 calls this too, without these hooks.
  if (!service.session?.hook) return undefined;
  const sessions = await openSessions(service);
  /** The calls that a script makes have the script's id. It reads their results itself, so they must stay whole. */
  const scripts = new Set<string>();

  async function onRequest(request: ModelRequest): Promise<void> {
    const session = sessions.get(request.sessionID);
    await sessions.settled();
    // A turn goes on without a prompt when the service has restarted, or has loaded an updated plugin.
    if (session.rules === undefined) {
      session.rules = '';
      await session.send({ event: (await session.describe()).agent ? 'subagent' : 'rewound' });
    }
    addToRequest(request, session);
    session.cachedAt = Date.now();
    await noteWindow(service, session, request.model);
  }

  await service.session.hook('prompt', async (event) => {
    const { sessionID, prompt } = event;
    const { reply, context } = (await sessions.prompt(sessionID, prompt.text).catch(ignore)) ?? {};
    // Text that is added to the prompt itself would be shown as the user's.
    if (context) event.metadata = { ...event.metadata, terselContext: context };
    if (reply === undefined) return;
    if (reply) setTimeout(() => sessions.get(sessionID).toast(reply), TOAST_DELAY_MS).unref();
    throw new Error(reply || 'tersel replaced the history.');
  });
  // A throw in any of these would end the turn, or lose a tool's output.
  await service.session.hook('context', (request) => onRequest(request).catch(ignore));
  // A request that keeps the cache warm, or asks for a summary, must begin as the others do.
  await service.session.hook('generate', (request) => onRequest(request).catch(ignore));
  await service.session.hook('compaction', async (compaction) => {
    await answerCompaction(service, sessions.get(compaction.sessionID), compaction).catch(ignore);
    if (!compaction.result) await onRequest(compaction).catch(ignore);
  });
  await service.tool.hook('execute.before', async (call) => {
    if (call.tool === 'execute') scripts.add(call.id);
    else if (!scripts.has(call.id)) await beforeTool(sessions.get(call.sessionID), call).catch(ignore);
  });
  await service.tool.hook('execute.after', async (call) => {
    if (call.tool === 'execute') scripts.delete(call.id);
    if (scripts.has(call.id)) return;
    await afterTool(service, sessions, call).catch(ignore);
    // A carry is text, and the model has yet to see this result.
    const content = call.result?.content;
    const isText = !Array.isArray(content) || content.every(({ type }) => type === 'text');
    if (isText) await sessions.get(call.sessionID).offerCarry('mid-turn');
  });
  await addOwnTools(service, sessions);
  await addCommands(service, sessions);

  const stop = new AbortController();
  const listen = async (): Promise<void> => {
    for await (const event of service.event.subscribe({ signal: stop.signal })) onEvent(service, sessions, event);
  };
  listen().catch(ignore);
  return () => {
    stop.abort();
    return sessions.close();
  };
}
