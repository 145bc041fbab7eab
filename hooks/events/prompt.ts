import { existsSync } from 'node:fs';
import { answerCommand } from '../commands/answer.ts';
import type { LiveConversation } from '../conversation/conversation.ts';
import type { Effects } from '../conversation/effects.ts';
import type { PromptEvent } from '../conversation/events.ts';
import { readState, updateState } from '../conversation/state.ts';
import { applyCarry } from '../levers/carry/apply.ts';
import { endsPointers } from '../levers/output/decide.ts';
import { forgetRecent } from '../levers/output/recent.ts';
import { hasBudget } from '../levers/rules/budgets.ts';
import { logError } from '../platform/error-log.ts';
import { loadSettings } from '../settings/load.ts';
import { requestEffects, settleUnannouncedCompaction } from './compaction.ts';
import { takePendingContext } from './pending.ts';
import { startIfUnannounced } from './start.ts';

/** A switch that was made before the first turn, or under the id that a compaction ended, holds here too. */
function inheritMode(conversation: LiveConversation, { chosenMode, continues }: PromptEvent): void {
  const mode = chosenMode ?? (continues ? readState({ ...conversation, id: continues }).mode : undefined);
  if (mode && readState(conversation).mode === undefined) updateState(conversation, { mode });
}

/** A fork, or a conversation that was idle for longer than its state is kept, may name a file that is unknown or gone. */
async function keepHistoryFiles(conversation: LiveConversation): Promise<void> {
  if (conversation.capabilities.carry === 'none' || readState(conversation).historyFiles?.every(existsSync)) return;
  try {
    await (await import('../levers/carry/pack.ts')).restoreHistoryFile(conversation);
  } catch (error) {
    logError(conversation.machine, conversation.client, error);
  }
}

export async function onPrompt(conversation: LiveConversation, event: PromptEvent): Promise<Effects> {
  const { machine, capabilities } = conversation;
  inheritMode(conversation, event);
  const wasCompacted = await settleUnannouncedCompaction(conversation);

  // Rules from a file are in context whatever is typed first. Others must wait, since a command may switch them off.
  const startsAtOnce = capabilities.rules === 'user-file';
  const effects = startsAtOnce ? await startIfUnannounced(conversation) : [];
  const answer = await answerCommand(conversation, event);
  if (answer.length > 0 && capabilities.stopsPrompts) return [...effects, ...answer];
  if (!startsAtOnce) effects.push(...(await startIfUnannounced(conversation)));

  if (endsPointers(event, capabilities)) forgetRecent(conversation);
  await keepHistoryFiles(conversation);
  effects.push(...takePendingContext(conversation, event.machineMade ? 'machine-prompt' : 'typed-prompt'));
  // After a compaction the last request says nothing about the size of the next.
  if (!wasCompacted) effects.push(...applyCarry(conversation, event));
  if (capabilities.rules === 'plugin') {
    effects.push(...requestEffects(conversation));
    const settings = loadSettings(machine);
    effects.push({ type: 'watch-tool-calls', wanted: hasBudget(settings) });
    effects.push({ type: 'watch-requests', wanted: settings.carry === 'always' });
  }
  return effects;
}
