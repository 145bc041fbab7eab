import { COMMANDS } from '../../rules/commands.ts';
import { ask, changedBlocks, charsOf, hookCommand, ownTools, textBlock, worthAsking } from '../shared/plugin/ask.ts';
import type { PluginAnswer, Replacement } from '../shared/plugin/protocol.ts';
import { builtInTool, kindOf } from '../shared/tools.ts';
import type { CommandContext, Context, Message, Pi, ToolResultEvent } from './api.ts';
import { makeCarrier } from './carry.ts';
import { sender, sessionOf, show } from './session.ts';
import { TOOLS } from './tools.ts';
import { applyMarks, findBase, SENT_BY_EXTENSION } from './view.ts';

/** Runs inside Pi, and leaves the work to the hook program. */

/** Installed both by tersel and by `pi install`, the copy that loads first serves, also after a reload. */
function isFirstCopy(): boolean {
  const registry = globalThis as Record<symbol, string>;
  const key = Symbol.for('tersel.extension');
  registry[key] ??= hookCommand().join();
  return registry[key] === hookCommand().join();
}

const messageOf = (content: string): Message => ({
  role: 'custom',
  customType: 'tersel',
  content,
  display: false,
  timestamp: 0,
});

async function onResult(event: ToolResultEvent, context: Context): Promise<object | undefined> {
  const { toolName, input, isError, parentToolCallId } = event;
  // For a call made inside a script, a replacement would become the value that the script receives.
  if (parentToolCallId || !worthAsking(kindOf(TOOLS, toolName), input, charsOf(event.content), isError)) return;
  const { tokens, contextWindow } = context.getContextUsage() ?? {};
  const call = { ...event, contextTokens: tokens, contextWindow };
  const content = changedBlocks(await ask(sessionOf(context), { event: 'tool', call }), event.content);
  return content && { content };
}

export default async function tersel(pi: Pi): Promise<void> {
  if (!isFirstCopy()) return;
  // These are kept from the last answer that had them, so that one failed call does not void the prompt cache.
  let held: PluginAnswer = {};
  let notice: string | undefined;

  async function announce(context: Context, event: Replacement): Promise<void> {
    const answer = await sender(context)({ event });
    held.workingState = answer?.workingState;
    notice = answer?.context;
  }
  const carrier = makeCarrier(pi, announce);

  pi.on('session_start', (_, context) => context.hasUI && sender(context)({ event: 'status' }).then(() => undefined));
  pi.on('session_shutdown', async ({ reason }, context) => {
    if (reason !== 'reload') await ask(sessionOf(context), { event: 'ended' });
  });
  pi.on('session_tree', ({ oldLeafId }, context) => {
    const { sessionManager: session } = context;
    const before = findBase(oldLeafId ? session.getBranch(oldLeafId) : []);
    return announce(context, before?.id === findBase(session.getBranch())?.id ? 'rewound' : 'moved');
  });
  pi.on('session_compact', (_, context) => announce(context, 'compacted'));
  pi.on('context', async ({ messages: all }, context) => {
    await carrier.confirm(context);
    const { sessionManager: session } = context;
    const { workingState } = held;
    // Always right after the summary, so that each request extends the one before.
    const messages = applyMarks(all, session.getBranch(), session.buildSessionProjection().entries).flatMap((one) =>
      workingState && one.role === 'compactionSummary' ? [one, messageOf(workingState)] : one,
    );
    // After a compaction the system prompt keeps the rules until the turn ends, even if tersel is off.
    return { messages: notice ? [...messages, messageOf(notice)] : messages };
  });
  pi.on('input', async ({ text, source }, context) => {
    // Pi stores such a message as it does the user's own.
    if (source === 'extension') pi.appendEntry(SENT_BY_EXTENSION, { text });
    else if (/tersel/i.test(text) && (await carrier.command(context, text))) return { action: 'handled' };
    await carrier.offer(context, 'before-prompt');
    return { action: 'continue' };
  });
  pi.on('before_agent_start', async ({ systemPromptOptions }, context) => {
    const answer = await sender(context)({ event: 'prompt', text: '' });
    if (answer?.rules !== undefined) held = answer;
    notice = undefined;
    if (held.rules) systemPromptOptions.sections.tersel = held.rules;
    return answer?.context ? { message: messageOf(answer.context) } : undefined;
  });
  pi.on('turn_end', async (event, context) => {
    const drafts = await carrier.afterRequest(event, context, held.carriesMidTurn);
    return drafts.length > 0 ? { entries: [...event.entries, ...drafts] } : undefined;
  });
  pi.on('agent_settled', (_, context) => carrier.offer(context, 'after-turn'));
  pi.on('tool_call', async ({ toolName: name, input, parentToolCallId }, context) => {
    if (!held.budgets || parentToolCallId || !builtInTool(TOOLS, name)?.budget) return;
    Object.assign(input, (await ask(sessionOf(context), { event: 'before', name, input }))?.changes);
  });
  pi.on('tool_result', onResult);
  for (const { name, description } of COMMANDS) {
    const handler = async (args: string, context: CommandContext): Promise<void> => {
      if (!(await carrier.command(context, `/${name} ${args}`, () => context.waitForIdle()))) show(context);
    };
    pi.registerCommand(name, { description, handler });
  }
  for (const { name, description, inputSchema, use } of await ownTools(process.cwd())) {
    pi.registerTool({
      name,
      label: name.replace('_', ' '),
      description,
      parameters: inputSchema,
      execute: async (_id, input, _signal, _onUpdate, context) => ({
        content: [textBlock(await use(sessionOf(context), input))],
        details: {},
      }),
    });
  }
}
