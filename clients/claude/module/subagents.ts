import { AGENT, SEARCH_AGENT, TOOL_SEARCH } from '../deferrable.ts';
import type { On } from './api.ts';
import { ask } from './ask.ts';
import { currentSession } from './defer.ts';
import { agentOf } from './state.ts';

/** What the user can agree to in `tersel trim`: the list of agents comes with their tool, and searches run on another model. */

/** A later change to the list has another opening, and is sent at once. */
const WHOLE_LIST = 'Available agent types';

export function registerSubagents(on: On): void {
  on('prompt.attachment', { type: 'agent_listing_delta' }, async ($, event, next) => {
    const listing = (await next(event)) as { text: string | null };
    if (event.agentId) agentOf(event.agentId).hasAgentList = true;
    if (event.agentId || !listing.text?.includes(WHOLE_LIST)) return listing;
    if (!(await currentSession($)).moved.has(AGENT)) return listing;
    const answer = await ask($, 'tersel.note', { tool: AGENT, text: listing.text });
    return answer?.isKept ? { text: null } : listing;
  });

  on('tool.call', { tool: TOOL_SEARCH }, async ($, event, next) => {
    const found = (await next(event)) as { result?: { matches?: string[] }; context?: string[] };
    if (!found.result?.matches?.includes(AGENT) || agentOf(event.agentId).hasAgentList) return found;
    if (!(await currentSession($)).moved.has(AGENT)) return found;
    const answer = await ask($, 'tersel.note', { tool: AGENT, agent_id: event.agentId });
    return answer?.text ? { ...found, context: [...(found.context ?? []), answer.text] } : found;
  });

  // An agent of the user's own with this name has another provider, and keeps the model that its file gives it.
  on('agent.spawn', { subagentType: SEARCH_AGENT, provider: { plugin: 'engine' } }, async ($, event, next) => {
    if (event.model || (await $.env.get('CLAUDE_CODE_SUBAGENT_MODEL'))) return next(event);
    const answer = await ask($, 'tersel.search', {});
    return next(answer?.model ? { ...event, model: answer.model } : event);
  });
}
