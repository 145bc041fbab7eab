import { DEFERRABLE_TOOLS, TOOL_SEARCH } from '../deferrable.ts';
import type { Engine, On, ResultBlock } from './api.ts';
import { ask } from './ask.ts';

/** Puts the tools that the program chooses behind the client's tool search, and reports the requests that went without. */

const NAMES = Object.keys(DEFERRABLE_TOOLS);
const LOADS_TOOLS = { door: 'tool-result', message: { content: { content: { type: 'tool_reference' } } } };

/** What one agent has done since its last report. */
interface Unreported {
  /** The tools that the client has told it of as deferred. An agent without a tool search is told of none. */
  announced: string[];
  /** The tools that it has since been sent in full, or has lost. */
  withdrawn: string[];
  requests: { tokens: number; model: string; cold: boolean; loads: string[] }[];
  /** The tools that it has loaded since its last request. */
  loads: string[];
}

interface Session {
  id: string;
  choice: Promise<string[]>;
  /** The tools that would have been listed in full but for this module. */
  moved: Set<string>;
  /** By subagent, and under `undefined` for the main agent. */
  agents: Map<string | undefined, Unreported>;
}

let session: Session | undefined;

/** If the program does not answer, every tool stays. */
async function askForChoice($: Engine): Promise<string[]> {
  // With `auto` the client announces deferred tools, and then may list them in full all the same.
  const isAuto = (await $.env.get('ENABLE_TOOL_SEARCH'))?.startsWith('auto');
  const canSearch = (await $.tool.list()).some(({ name }) => name === TOOL_SEARCH);
  if (isAuto || !canSearch) return [];
  const answer = await ask($, 'tersel.defer', {}).catch(() => undefined);
  return answer?.tools ?? [];
}

async function currentSession($: Engine): Promise<Session> {
  const id = await $.session.id();
  if (session?.id !== id) session = { id, choice: askForChoice($), moved: new Set(), agents: new Map() };
  return session;
}

/**
 * The client announces its deferred tools before it asks where each tool goes. It would leave ours unnamed in the first
 * request, and after a resume take them for new tools and send them in full. A local estimate of the context makes it
 * ask now.
 */
async function placeToolsEarly($: Engine): Promise<void> {
  const { choice } = await currentSession($);
  if ((await choice).length > 0) await $.session.usage({ breakdown: 'summary' });
}

function unreportedOf(agentId: string | undefined): Unreported {
  const unreported = session?.agents.get(agentId) ?? { announced: [], withdrawn: [], requests: [], loads: [] };
  session?.agents.set(agentId, unreported);
  return unreported;
}

function toolsLoadedBy({ content }: ResultBlock): string[] {
  if (!Array.isArray(content)) return [];
  return content.filter(({ type }) => type === 'tool_reference').map(({ tool_name }) => tool_name);
}

async function reportRequests($: Engine, agentId: string | undefined): Promise<void> {
  const unreported = unreportedOf(agentId);
  const requests = unreported.requests.splice(0);
  const tools = [...(session?.moved ?? [])];
  if (requests.length === 0 || tools.length === 0) return;
  // The client gives the lifetime of the main agent's cache only.
  const cache_lifetime = agentId ? undefined : (await $.session.usage()).promptCache?.ttl;
  const news = { announced: unreported.announced.splice(0), withdrawn: unreported.withdrawn.splice(0) };
  await ask($, 'tersel.deferred', { agent_id: agentId, tools, ...news, requests, cache_lifetime }).catch(() => {});
}

export function registerDefer(on: On): void {
  on('session.start', {}, async ($, event, next) => {
    await placeToolsEarly($);
    return next(event);
  });

  // For a later conversation of the same run. The first one can start before the client has its tools.
  on('classic.SessionStart', {}, async ($, event, next) => {
    if (session && !event.agent_id && event.source !== 'compact') await placeToolsEarly($);
    return next(event);
  });

  // A compaction makes the client forget where the tools go, and this is the first event after that.
  on('session.append', { door: 'compaction' }, async ($, event, next) => {
    const stored = await next(event);
    if (!event.agentId) await placeToolsEarly($);
    return stored;
  });

  on('tool.describe', { tool: NAMES }, async ($, event, next) => {
    const described = (await next(event)) as { isDeferred?: boolean };
    const { choice, moved } = await currentSession($);
    // Where the client or another module has placed a tool, that stands.
    if (described.isDeferred !== undefined || !(await choice).includes(event.tool)) return described;
    moved.add(event.tool);
    return { ...described, isDeferred: true };
  });

  on('prompt.attachment', { type: 'deferred_tools_delta' }, async (_$, event, next) => {
    const { announced, withdrawn } = unreportedOf(event.agentId);
    for (const paragraph of event.text.split('\n\n')) {
      const list = paragraph.includes(TOOL_SEARCH) ? announced : withdrawn;
      list.push(...paragraph.split('\n').filter((line) => NAMES.includes(line)));
    }
    return next(event);
  });

  on('session.append', LOADS_TOOLS, async (_$, event, next) => {
    unreportedOf(event.agentId).loads.push(...event.message.content.flatMap(toolsLoadedBy));
    return next(event);
  });

  on('turn.step', {}, async function* (_$, event, next) {
    const unreported = unreportedOf(event.agentId);
    const loads = unreported.loads.splice(0);
    const result = yield* next(event);
    if (!result.usage) return result;
    const { model, input_tokens, cache_read_input_tokens: read, cache_creation_input_tokens: written } = result.usage;
    // The tools come first in a request, so they are read from the cache whenever anything is.
    unreported.requests.push({ tokens: input_tokens + read + written, model, cold: read === 0 && written > 0, loads });
    return result;
  });

  on('turn.complete', {}, async ($, event, next) => {
    await reportRequests($, event.agentId);
    return next(event);
  });
}
