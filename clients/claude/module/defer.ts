import { ALL_DEFERRABLE, TOOL_SEARCH } from '../deferrable.ts';
import type { Engine, On, ResultBlock } from './api.ts';
import { ask } from './ask.ts';
import { agentOf, agents, run, type Session } from './state.ts';

/** Puts the tools that the program chooses behind the client's tool search, and notes what each agent is told of them. */

const NAMES = Object.keys(ALL_DEFERRABLE);
const LOADS_TOOLS = { door: 'tool-result', message: { content: { content: { type: 'tool_reference' } } } };

async function askForChoice($: Engine): Promise<string[]> {
  // With `auto` the client announces deferred tools, and then may list them in full all the same.
  const isAuto = (await $.env.get('ENABLE_TOOL_SEARCH'))?.startsWith('auto');
  const canSearch = (await $.tool.list()).some(({ name }) => name === TOOL_SEARCH);
  if (isAuto || !canSearch) return [];
  const answer = await ask($, 'tersel.defer', {});
  return answer?.tools ?? [];
}

export async function currentSession($: Engine): Promise<Session> {
  const id = await $.session.id();
  if (run.session?.id !== id) {
    run.session = { id, choice: askForChoice($), moved: new Set() };
    agents.clear();
  }
  return run.session;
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

function toolsLoadedBy({ content }: ResultBlock): string[] {
  if (!Array.isArray(content)) return [];
  return content.filter(({ type }) => type === 'tool_reference').map(({ tool_name }) => tool_name);
}

export function registerDefer(on: On): void {
  on('session.start', {}, async ($, event, next) => {
    await placeToolsEarly($);
    return next(event);
  });

  // For a later conversation of the same run. The first one can start before the client has its tools.
  on('classic.SessionStart', {}, async ($, event, next) => {
    if (run.session && !event.agent_id && event.source !== 'compact') await placeToolsEarly($);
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
    const { announced, withdrawn } = agentOf(event.agentId);
    for (const paragraph of event.text.split('\n\n')) {
      const list = paragraph.includes(TOOL_SEARCH) ? announced : withdrawn;
      list.push(...paragraph.split('\n').filter((line) => NAMES.includes(line)));
    }
    return next(event);
  });

  on('session.append', LOADS_TOOLS, async (_$, event, next) => {
    agentOf(event.agentId).loads.push(...event.message.content.flatMap(toolsLoadedBy));
    return next(event);
  });
}
