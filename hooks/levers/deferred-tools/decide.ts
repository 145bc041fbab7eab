import type { ToolSizes } from '../../conversation/capabilities.ts';
import type { Event } from '../../conversation/events.ts';
import { modeOf } from '../../conversation/state.ts';
import type { Decision, Setup } from '../lever.ts';

/** Which of a client's own tools wait behind its tool search. A change would void the cache, so the choice is made once. */

/** What each request still holds of a deferred tool. */
export const NAME_TOKENS = 4;

/** What the model writes to load a tool. */
export const LOAD_CALL_TOKENS = 100;

/** Two of the six loads in public transcripts missed the cache. */
const MISSED_LOADS = 2 / 6;

export function definitionTokens(sizes: ToolSizes, tools: readonly string[]): number {
  return Object.entries(sizes).reduce((sum, [tool, tokens]) => sum + (tools.includes(tool) ? tokens : 0), 0);
}

export function isAvailable({ settings, capabilities, conversation }: Setup): boolean {
  const canDefer = Object.keys(capabilities.deferrableTools).length > 0;
  return canDefer && settings.deferTools && modeOf(conversation, settings) === 'on';
}

/** The state is the tools that are deferred and not yet loaded. */
export function decide(
  deferred: string[] = [],
  event: Event,
  { settings, capabilities, idleTools = [] }: Setup,
): Decision<string[]> {
  const sizes = capabilities.deferrableTools;
  if (event.type === 'choose-tools') {
    const isAllowed = (tool: string): boolean =>
      !capabilities.deferredByConsent?.includes(tool) || settings.deferAlso.includes(tool);
    const tools = Object.keys(sizes).filter((tool) => idleTools.includes(tool) && isAllowed(tool));
    const prefixTokens = NAME_TOKENS * tools.length - definitionTokens(sizes, tools);
    return { state: tools, effects: [{ type: 'defer-tools', tools }], change: { prefixTokens } };
  }
  const called = event.type === 'tool-result' ? (event.envelope?.result.toolName ?? '') : '';
  if (!deferred.includes(called)) return {};
  // Before its first call, a deferred tool takes one more request, which writes its definition to the cache.
  const definition = definitionTokens(sizes, [called]);
  const extraRequest = { written: definition + LOAD_CALL_TOKENS, output: LOAD_CALL_TOKENS, missed: MISSED_LOADS };
  return {
    state: deferred.filter((tool) => tool !== called),
    change: { prefixTokens: definition - NAME_TOKENS, extraRequest },
  };
}
