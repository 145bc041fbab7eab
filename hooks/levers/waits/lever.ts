import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hashText } from '../../compress/hash.ts';
import { conversationFolder, type LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { Event, ToolResultEvent } from '../../conversation/events.ts';
import { modeOf } from '../../conversation/state.ts';
import type { LedgerEntry } from '../../ledger/entry.ts';
import { logError } from '../../platform/error-log.ts';
import { writePrivate } from '../../platform/files.ts';
import { enact, setupOf } from '../apply.ts';
import { type Credit, costOf, type Decision, type Lever, type Setup } from '../lever.ts';

/** Each poll of a running command sends the whole context again, so the model is told how to wait for it once. */

function isAvailable({ settings, capabilities, conversation }: Setup): boolean {
  return settings.longWaits && capabilities.longWait !== undefined && modeOf(conversation, settings) === 'on';
}

function beginsContext(event: Event): boolean {
  if (event.type === 'start') return event.source !== 'resumed';
  return event.type === 'subagent-start' || event.type === 'history-replaced';
}

/** The state is the number of seconds that the current wait has lasted. */
function decide(waited = 0, event: Event, { capabilities: { longWait } }: Setup): Decision<number> {
  if (!longWait) return {};
  if (event.type === 'poll') {
    const seconds = waited + (event.secondsSinceLast ?? longWait.seconds);
    return seconds < longWait.seconds ? { state: seconds, change: { dropsRequest: true } } : { state: 0 };
  }
  if (!beginsContext(event)) return {};
  const cost = costOf('wait-rule', longWait.rule);
  return {
    effects: [{ type: 'context', text: longWait.rule }],
    records: [cost],
    change: { historyTokens: cost.tokensAfter },
  };
}

function giveRule(conversation: LiveConversation, event: Event): Effects {
  if (!conversation.capabilities.longWait) return [];
  try {
    const setup = setupOf(conversation);
    return isAvailable(setup) ? enact(conversation, decide(0, event, setup)) : [];
  } catch (error) {
    // Broken settings must not take away the notice that explains them.
    logError(conversation.machine, conversation.client, error);
    return [];
  }
}

/** However long a script ran, one poll with a long wait could have seen it end. So it counts once, for one request. */
function countWait(conversation: LiveConversation, { longScript, context }: ToolResultEvent): Effects {
  if (!longScript || !context?.tokens) return [];
  const mark = join(conversationFolder(conversation), `waited-${hashText(longScript)}`);
  if (existsSync(mark)) return [];
  writePrivate(mark, '');
  const { tokens: tokensBefore, model } = context;
  return enact(conversation, { records: [{ ...costOf('waited', ''), tokensBefore, model, requests: 1 }] });
}

/** A `waited` entry has the context of a request that was not made, which would have been read from the cache. */
function credit({ event, tokensBefore, tokensAfter }: LedgerEntry): Credit {
  const saved = tokensBefore - tokensAfter;
  return event === 'waited' ? { saved, tokens: { cacheRead: saved } } : { saved, historyTokens: saved };
}

export const waits: Lever<number> = {
  id: 'waits',
  title: 'waiting instead of polling',
  events: ['wait-rule', 'waited'],
  credit,
  isAvailable,
  decide,
  on: { start: giveRule, 'subagent-start': giveRule, 'tool-result': countWait },
};
