import { cachePricesFor } from '../../billing/prices.ts';
import type { Conversation, LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { ContextUse, IdleEvent } from '../../conversation/events.ts';
import { mayPackUnasked, modeOf, readState, updateState } from '../../conversation/state.ts';
import { loadSettings } from '../../settings/load.ts';
import type { Settings } from '../../settings/schema.ts';
import { type CarryAccount, readAccount, recordRequests } from './account.ts';
import { isCarryDue, passesThreshold } from './policy.ts';

/** Where the requests are not known one by one, the rent rule cannot be applied, and this size stands in for it. */
const USUAL_THRESHOLD = 120_000;

function mayCarryUnasked(conversation: Conversation, settings: Settings): boolean {
  return ['auto', 'always'].includes(settings.carry) && mayPackUnasked(readState(conversation), settings);
}

/** Whether a carry would save money, and no plugin is going to make it. */
export function isCarryWorthSuggesting(conversation: Conversation, settings: Settings, context: ContextUse): boolean {
  const threshold = settings.carryTokens || USUAL_THRESHOLD;
  if (settings.carry === 'off' || !passesThreshold(threshold, context.tokens ?? 0, context.isCold)) return false;
  return !(readAccount(conversation).hasPlugin && mayCarryUnasked(conversation, settings));
}

function isDue(account: CarryAccount, context: ContextUse, settings: Settings): boolean {
  const { contexts, prefixTokens = 0, floorTokens, hasPlugin, carriedFrom } = account;
  // Until a request has been made after a carry, the client still reports the size from before it.
  if (carriedFrom || settings.carry === 'off') return false;
  const now = context.tokens || contexts.at(-1) || 0;
  return isCarryDue({
    contexts: [...contexts.slice(0, -1), now],
    prefixTokens,
    floorTokens,
    isCold: context.isCold,
    prices: cachePricesFor(settings, context.model, context.cacheLifetime),
    threshold: settings.carryTokens || (hasPlugin || context.requests ? 0 : USUAL_THRESHOLD),
  });
}

function suggestCarry(conversation: LiveConversation, { tokens = 0, isCold }: ContextUse): Effects {
  updateState(conversation, { advised: true });
  const size = `about ${Math.round(tokens / 1000)}k tokens of context${isCold ? ', and the cache has gone cold' : ''}`;
  const command = `${conversation.capabilities.commandPrefix}carry`;
  return [{ type: 'notice', text: `tersel: each request now pays for ${size}. ${command} folds the old tool output.` }];
}

/** Asks for a carry where the settings let one happen by itself, or else suggests one, once in a conversation. */
export function adviseCarry(conversation: LiveConversation, context: ContextUse = {}, chance?: IdleEvent): Effects {
  if (conversation.agent || !(context.tokens || context.requests)) return [];
  const account = recordRequests(conversation, context);
  const settings = loadSettings(conversation.machine);
  if (!isDue(account, context, settings)) return [];
  const state = readState(conversation);
  const isAutomatic = conversation.capabilities.carry === 'in-place' && mayCarryUnasked(conversation, settings);
  const isAttended = !chance?.midTurn && !chance?.headless;
  if (chance && isAutomatic && (isAttended || settings.carry === 'always')) return [{ type: 'request-carry' }];
  const staysSilent =
    state.advised || !isAttended || modeOf(state, settings) === 'off' || (isAutomatic && account.hasPlugin);
  return staysSilent ? [] : suggestCarry(conversation, { tokens: account.contexts.at(-1), ...context });
}

export function onIdle(conversation: LiveConversation, event: IdleEvent): Effects {
  const effects = adviseCarry(conversation, event.context, event);
  return loadSettings(conversation.machine).carry === 'always'
    ? [...effects, { type: 'watch-requests', wanted: true }]
    : effects;
}
