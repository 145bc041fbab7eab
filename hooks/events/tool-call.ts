import type { Conversation } from '../conversation/conversation.ts';
import type { Effects } from '../conversation/effects.ts';
import type { ToolCallEvent } from '../conversation/events.ts';
import { modeOf, readState } from '../conversation/state.ts';
import { defaultLimitFor } from '../levers/rules/budgets.ts';
import { loadSettings } from '../settings/load.ts';
import { asText } from '../values.ts';

/** Applies the user's budget to a read, a search or a subagent's prompt. */
export async function onToolCall(conversation: Conversation, { kind, budget, input }: ToolCallEvent): Promise<Effects> {
  const settings = loadSettings(conversation.machine);
  if (modeOf(readState(conversation), settings) === 'off') return [];
  if ('prompt' in budget) {
    const { shrinkAgentPrompt } = await import('../levers/rules/agent-prompt.ts');
    const prompt = shrinkAgentPrompt(settings, asText(input[budget.prompt]));
    return prompt === undefined ? [] : [{ type: 'change-input', changes: { [budget.prompt]: prompt } }];
  }
  const path = budget.path && asText(input[budget.path]);
  const limit = defaultLimitFor(settings, { kind, path, limit: input[budget.limit] });
  return limit ? [{ type: 'change-input', changes: { [budget.limit]: limit.limit }, limit }] : [];
}
