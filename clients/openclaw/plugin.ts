import {
  ask,
  changedBlocks,
  charsOf,
  commandsWithoutCarry,
  replyTo,
  textBlock,
  worthAsking,
} from '../shared/plugin/ask.ts';
import { NO_ANSWER, type PluginSession } from '../shared/plugin/protocol.ts';
import { kindOf } from '../shared/tools.ts';
import type { Api, ResultEvent, RunContext, ToolResult } from './api.ts';
import { isConfined } from './confinement.ts';
import { HOOK_CHARS } from './limits.ts';
import { TOOLS } from './tools.ts';

/** Runs inside OpenClaw, and leaves the work to the hook program. */

/** The installer puts this on top of the file. */
declare const SHORTENS_OUTPUT: boolean;

/** OpenClaw makes this cut as soon as any plugin asks for results, and does not tell the model. */
const END_IS_LOST =
  '[tersel: OpenClaw dropped all after the first 100,000 characters, with any exit code. To see the end, pipe the command through tail.]';

/** What only some hooks are told. */
interface Chat {
  workspace?: string;
  window?: number;
  rules?: string;
}

/** OpenClaw loads this file several times, and takes its hooks and its middleware from different copies. */
function chatOf({ sessionKey }: RunContext): Chat {
  const registry = globalThis as Record<symbol, Map<string | undefined, Chat>>;
  const key = Symbol.for('tersel.chats');
  registry[key] ??= new Map();
  const chats = registry[key];
  const chat = chats.get(sessionKey) ?? {};
  chats.set(sessionKey, chat);
  return chat;
}

function sessionOf(context: RunContext): PluginSession {
  const chat = chatOf(context);
  chat.workspace = context.workspaceDir ?? chat.workspace;
  return { id: context.sessionId ?? context.sessionKey ?? 'start', cwd: chat.workspace ?? process.cwd() };
}

/** OpenClaw checks who may use a command, but not who sends a prompt, so only a prompt from the shell is taken for one. */
function isFromShell({ trigger, messageProvider, senderId, inputProvenance }: RunContext): boolean {
  return trigger === 'user' && !messageProvider && !senderId && !inputProvenance;
}

function canReadOriginals({ config, runtime }: Api, { agentId, sessionKey }: RunContext): boolean {
  const { permissionMode = 'full' } = runtime.agent.session.getSessionEntry({ agentId, sessionKey }) ?? {};
  return permissionMode === 'full' && !isConfined(config, agentId);
}

async function shrink(api: Api, event: ResultEvent, context: RunContext): Promise<ToolResult['content']> {
  const { toolName, toolCallId, args, result } = event;
  const { content } = result;
  const exitCode = result.details?.exitCode;
  const failed = Boolean(event.isError || exitCode);
  if (!worthAsking(kindOf(TOOLS, toolName), args, charsOf(content), failed) || !canReadOriginals(api, context))
    return content;
  const call = { toolName, toolCallId, args, content, exitCode, failed, contextWindow: chatOf(context).window };
  return changedBlocks(await ask(sessionOf(context), { event: 'tool', call }), content) ?? content;
}

async function onResult(api: Api, event: ResultEvent, context: RunContext): Promise<{ result: ToolResult }> {
  const { result } = event;
  const isCut = event.toolName === 'exec' && result.content.some(({ text = '' }) => text.length >= HOOK_CHARS - 1);
  // After a throw the model would get an error in place of the result.
  const content = await shrink(api, event, context).catch(() => result.content);
  return { result: { ...result, content: isCut ? [...content, textBlock(END_IS_LOST)] : content } };
}

function askForResults(api: Api): void {
  api.on('model_call_started', ({ contextTokenBudget }, context) => {
    chatOf(context).window = contextTokenBudget;
  });
  api.registerAgentToolResultMiddleware((event, context) => onResult(api, event, context), {
    runtimes: ['openclaw'],
  });
}

export default {
  id: 'tersel',
  register(api: Api): void {
    api.on('before_agent_reply', async ({ cleanedBody }, context) => {
      const text = isFromShell(context) ? await replyTo(sessionOf(context), cleanedBody) : undefined;
      return text === undefined ? undefined : { handled: true, reply: { text } };
    });
    api.on('before_prompt_build', async (_, context) => {
      const chat = chatOf(context);
      const answer = await ask(sessionOf(context), { event: 'prompt', text: '' });
      // One failed call must not change the system prompt, which would void the cache.
      chat.rules = answer?.rules ?? chat.rules;
      return chat.rules ? { appendSystemContext: chat.rules } : undefined;
    });
    if (SHORTENS_OUTPUT) askForResults(api);
    for (const { name, description } of commandsWithoutCarry()) {
      api.registerCommand({
        name,
        description,
        acceptsArgs: true,
        handler: async (context) => ({
          text: (await replyTo(sessionOf(context), `/${name} ${context.args ?? ''}`)) ?? NO_ANSWER,
        }),
      });
    }
  },
};
