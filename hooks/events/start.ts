import { claimFirstSubagentStart, type LiveConversation } from '../conversation/conversation.ts';
import { type Effects, ifText, joinParagraphs } from '../conversation/effects.ts';
import type { StartEvent, SubagentStartEvent } from '../conversation/events.ts';
import { type ConversationState, readState, updateState } from '../conversation/state.ts';
import { readAccount } from '../levers/carry/account.ts';
import { applyCarry } from '../levers/carry/apply.ts';
import { forgetRecent } from '../levers/output/recent.ts';
import { deliver, rulesCanReach, situationIn } from '../levers/rules/apply.ts';
import { brief, rulesFor, styleIn } from '../levers/rules/decide.ts';
import { standingText } from '../levers/rules/style.ts';
import { countTrimmed } from '../levers/trim/lever.ts';
import { attempt, logError } from '../platform/error-log.ts';
import { errorText } from '../platform/files.ts';
import { loadSettings } from '../settings/load.ts';
import { takePendingContext } from './pending.ts';

/** Records that a context begins or goes on, and gives it the rules unless they are off, there already, or standing. */
export function beginContext(conversation: LiveConversation, event: Omit<StartEvent, 'type'>): Effects {
  const { machine, capabilities } = conversation;
  const { source } = event;
  if (!rulesCanReach(conversation)) return [];
  if (source !== 'resumed') attempt(conversation, () => forgetRecent(conversation));
  const settings = loadSettings(machine);
  const state = { ...readState(conversation), outputStyle: event.hasOutputStyle?.() };
  const situation = situationIn(conversation, state, settings);
  const loaded = situation.standing ? standingText(conversation, situation.wanted) : situation.wanted;
  const found = source === 'resumed' && state.told === undefined ? event.lookBack?.() : undefined;
  const briefing = brief(
    state,
    source === 'resumed' ? { type: source, loaded, found } : { type: source, loaded },
    situation,
  );

  const change: ConversationState = { ...briefing.change, outputStyle: state.outputStyle };
  if (source === 'new') change.isNew = true;
  // A plugin cannot tell a new conversation from one that tersel has no state for, but it reports a history's requests first.
  if (source === 'new' && !readAccount(conversation).hasPlugin) change.historyFiles = state.historyFiles ?? [];
  // A plugin keeps the working state in each request. Elsewhere it is given once, at the next chance.
  if (source === 'compacted' && capabilities.rules !== 'plugin') {
    change.owed = joinParagraphs(state.workingState, state.owed);
    change.workingState = undefined;
  }
  attempt(conversation, () => updateState(conversation, change));

  const effects = ifText('context', deliver(conversation, briefing, situation));
  if (source !== 'resumed') attempt(conversation, () => countTrimmed(conversation));
  if (capabilities.rules !== 'system-prompt') return effects;
  // That text is fixed for the conversation, so it has the rules even while tersel is off.
  const inRepository = (conversation.ruleFiles?.() ?? []).length > 0;
  return [...effects, { type: 'system-prompt', text: inRepository ? '' : situation.wanted }];
}

/** The opt-in `compress-md` of a new conversation. The user is told if a file shrank. Never throws. */
async function shrinkMemoryFiles(conversation: LiveConversation): Promise<Effects> {
  const { machine, client, capabilities, memoryFiles } = conversation;
  try {
    if (!capabilities.shrinksMemoryFiles || !memoryFiles || !loadSettings(machine)['compressMd.atStart']) return [];
    const { compressAtStart } = await import('../memory-files/compress-md.ts');
    return ifText('notice', compressAtStart(conversation, await memoryFiles()));
  } catch (error) {
    logError(machine, client, error);
    return [];
  }
}

export async function onStart(conversation: LiveConversation, event: StartEvent): Promise<Effects> {
  try {
    const effects = beginContext(conversation, event);
    // A compaction in the middle of a turn is followed by no prompt, and in some clients a prompt takes no context.
    const cannotWait = event.source === 'compacted' || conversation.capabilities.promptContext === 'none';
    if (cannotWait && rulesCanReach(conversation)) effects.push(...takePendingContext(conversation, 'mid-turn'));
    if (event.source === 'new') return [...effects, ...(await shrinkMemoryFiles(conversation))];
    return [...effects, ...applyCarry(conversation, event)];
  } catch (error) {
    logError(conversation.machine, conversation.client, error);
    // Later hooks meet the same error and stay silent.
    return [{ type: 'notice', text: `tersel is not running: ${errorText(error)}` }];
  }
}

/** For a client whose first word on a conversation is its first prompt. */
export async function startIfUnannounced(conversation: LiveConversation): Promise<Effects> {
  if (conversation.capabilities.announcesStart || readState(conversation).told !== undefined) return [];
  return [...beginContext(conversation, { source: 'new' }), ...(await shrinkMemoryFiles(conversation))];
}

/** Gives a subagent the rules, or tells it how its standing rules differ from those that apply. */
export function onSubagentStart(conversation: LiveConversation, event: SubagentStartEvent): Effects {
  const { machine, capabilities, id, agent } = conversation;
  if (agent && capabilities.subagentsHaveOwnIds) updateState({ ...conversation, id: agent }, { parent: id });
  const state = readState(conversation);
  const settings = loadSettings(machine);
  const situation = situationIn(conversation, state, settings);
  const briefing = brief(state, { type: 'subagent', fitted: rulesFor(event, styleIn(state, settings)) }, situation);
  const hasNews = briefing.rules !== undefined || briefing.notice !== undefined;
  const isDue = hasNews && (situation.forgetful || claimFirstSubagentStart(conversation));
  const effects = isDue ? ifText('context', deliver(conversation, briefing, situation)) : [];
  if (capabilities.rules !== 'plugin') return effects;
  return [...effects, { type: 'system-prompt', text: situation.standing ? '' : (briefing.rules ?? '') }];
}
