import { contextOf } from '../../billing/request.ts';
import type { Capabilities } from '../../conversation/capabilities.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { CarryEvent, ContextUse, Event, HistoryReplacedEvent, IdleEvent } from '../../conversation/events.ts';
import { mayPackUnasked, modeOf } from '../../conversation/state.ts';
import type { LedgerRecord } from '../../ledger/entry.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Decision, Setup } from '../lever.ts';
import {
  compactionLimit,
  findObjection,
  inThousands,
  isCarryDue,
  PREFIX_KEPT,
  prefixOf,
  removesEnough,
} from './policy.ts';

/** What the decision and the ledger need to know of a conversation's requests. */
export interface CarryAccount {
  /** The context tokens of the latest requests since the start, the last carry or the last compaction. */
  contexts: number[];
  prefixTokens?: number;
  /** No carry will leave the context smaller than this, as the last one or an attempt has shown. */
  floorTokens?: number;
  /** What carries have taken out of each request. */
  removedTokens: number;
  /** The context before a carry whose text is ready, until the client says that it is in place. */
  offered?: { tokens: number; isCold?: boolean };
  /** The context before a carry, until the first request after it shows what is left. */
  carriedFrom?: {
    tokens: number;
    isCold?: boolean;
    /** The carry's text, where the ledger has it as `memory` already. */
    countedTokens?: number;
  };
  /** How many records of the transcript and how many of `contexts` there were at the last look for refetches. */
  checked?: { records: number; requests: number };
  model?: string;
  /** `contexts` begins at a carry or a compaction, and not at the start. */
  wasReplaced?: boolean;
  /** A plugin reports the requests, so it will also act when a carry is due. */
  hasPlugin?: boolean;
}

/** This is more than are watched for refetches after a carry. */
const MAX_REQUESTS = 100;

/** A context that falls below this share of the last was compacted or rewound. */
const DROP_SHARE = 0.6;
/** Where the requests are not known one by one, neither is the prefix, and this size stands in for the gain. */
export const USUAL_THRESHOLD = 120_000;

export const NEW_ACCOUNT: CarryAccount = { contexts: [], removedTokens: 0 };

/** With no carry in the history, nothing is credited and one can be made again. */
const UNCARRIED = { ...NEW_ACCOUNT, floorTokens: undefined, carriedFrom: undefined, checked: undefined };

/** The first request after a carry shows what it left. */
function countCarry(account: CarryAccount, tokens: number, { model, cacheLifetime }: ContextUse): LedgerRecord[] {
  const { carriedFrom, prefixTokens = 0 } = account;
  if (!carriedFrom) return [];
  const sizes = { charsBefore: 0, charsAfter: 0, tokensBefore: carriedFrom.tokens, tokensAfter: tokens };
  const tokensKept = Math.round(PREFIX_KEPT * prefixTokens) + (carriedFrom.countedTokens ?? 0);
  return [{ event: 'carry', ...sizes, tokensKept, model, cacheLifetime, wasCold: carriedFrom.isCold }];
}

function addRequest(account: CarryAccount, tokens: number): CarryAccount {
  const { carriedFrom, contexts, prefixTokens = prefixOf(tokens) } = account;
  const afresh = { ...account, ...UNCARRIED, contexts: [tokens], prefixTokens, wasReplaced: true };
  if (carriedFrom) {
    const removedTokens = account.removedTokens + Math.max(0, carriedFrom.tokens - tokens);
    return { ...afresh, floorTokens: tokens, removedTokens };
  }
  if (tokens < DROP_SHARE * (contexts.at(-1) ?? 0)) return afresh;
  return { ...account, contexts: [...contexts, tokens].slice(-MAX_REQUESTS), prefixTokens };
}

/** Adds the requests that a client reports, and credits each with what carries have taken out of it. */
function countRequests(known: CarryAccount, context: ContextUse, report?: IdleEvent): Decision<CarryAccount> {
  // A client that gives only the size of its context has made at least one request if that has changed.
  const lastKnown = known.contexts.at(-1) ?? known.carriedFrom?.tokens;
  const inferred = context.tokens === lastKnown || known.hasPlugin ? [] : [context.tokens ?? 0];
  const reported = report?.requests.map(({ tokens }) => contextOf(tokens)) ?? inferred;
  const requests = reported.map(Math.round).filter((tokens) => tokens > 0);
  const hasPlugin = known.hasPlugin || report !== undefined;
  if (requests.length === 0 && hasPlugin === Boolean(known.hasPlugin)) return {};

  const limit = compactionLimit(context.window);
  const records: LedgerRecord[] = [];
  const credit = { requests: 0, tokensBefore: 0, tokensAfter: 0 };
  let account = known;
  for (const tokens of requests) {
    records.push(...countCarry(account, tokens, context));
    account = addRequest(account, tokens);
    if (account.removedTokens === 0) continue;
    credit.requests++;
    credit.tokensAfter += tokens;
    credit.tokensBefore += Math.max(tokens, Math.min(limit, tokens + account.removedTokens));
  }
  if (credit.requests > 0)
    records.push({ event: 'carried', charsBefore: 0, charsAfter: 0, ...credit, model: context.model });
  return { state: { ...account, model: context.model ?? account.model, hasPlugin }, records };
}

export function mayCarryUnasked({ settings, conversation }: Pick<Setup, 'settings' | 'conversation'>): boolean {
  return ['auto', 'always'].includes(settings.carry) && mayPackUnasked(conversation, settings);
}

export function isAvailable(setup: Setup): boolean {
  return setup.capabilities.carry === 'in-place' && mayCarryUnasked(setup);
}

function isDue(account: CarryAccount, context: ContextUse, settings: Settings): boolean {
  const { contexts, prefixTokens = 0, floorTokens, hasPlugin, carriedFrom } = account;
  // Until a request has been made after a carry, the client still reports the size from before it.
  if (carriedFrom || settings.carry === 'off') return false;
  return isCarryDue({
    tokens: context.tokens || contexts.at(-1) || 0,
    prefixTokens,
    floorTokens,
    isCold: context.isCold,
    threshold: settings.carryTokens || (hasPlugin ? 0 : USUAL_THRESHOLD),
  });
}

function suggestCarry({ tokens = 0, isCold }: ContextUse, { commandPrefix }: Capabilities): Effects {
  const size = `about ${Math.round(tokens / 1000)}k tokens of context${isCold ? ', and the cache has gone cold' : ''}`;
  const text = `tersel: each request now pays for ${size}. ${commandPrefix}carry folds the old tool output.`;
  return [{ type: 'notice', text }];
}

/** Asks for a carry where the settings let one happen by itself, or else suggests one, once in a conversation. */
function adviseCarry(account: CarryAccount, context: ContextUse, chance: IdleEvent | undefined, setup: Setup): Effects {
  const { settings, capabilities, conversation } = setup;
  if (!isDue(account, context, settings)) return [];
  const isAutomatic = isAvailable(setup);
  const isAttended = !chance?.midTurn && !chance?.headless;
  const isTooSoon = account.wasReplaced && account.contexts.length < capabilities.requestsBetweenCarries;
  const mayActNow = isAttended || (settings.carry === 'always' && !isTooSoon);
  if (chance && isAutomatic && mayActNow) return [{ type: 'request-carry' }];
  const staysSilent =
    conversation.advised ||
    !isAttended ||
    modeOf(conversation, settings) === 'off' ||
    (isAutomatic && account.hasPlugin);
  return staysSilent ? [] : suggestCarry({ tokens: account.contexts.at(-1), ...context }, capabilities);
}

function hearOfContext(
  known: CarryAccount,
  context: ContextUse = {},
  setup: Setup,
  chance?: IdleEvent,
): Decision<CarryAccount> {
  const isReported = Boolean(context.tokens || chance);
  const counted = isReported ? countRequests(known, context, chance) : {};
  const effects = isReported ? adviseCarry(counted.state ?? known, context, chance, setup) : [];
  if (chance && setup.settings.carry === 'always') effects.push({ type: 'watch-requests', wanted: true });
  return { ...counted, effects };
}

export function keepHistory(reason: string): Effects {
  return [{ type: 'reply', text: `tersel kept the history, because ${reason}.` }];
}

/** Without a pause, the line that declines a carry would come after every turn. */
function postpone(account: CarryAccount): CarryAccount {
  return { ...account, floorTokens: account.contexts.at(-1) };
}

function announce({ commandPrefix }: Capabilities, before: number, after: number, automatic: boolean): string {
  const done = `tersel carried the history: about ${inThousands(before)} tokens are now ${inThousands(after)}.`;
  const off = automatic ? ` To turn this off: ${commandPrefix}tersel config set carry off` : '';
  return `${done} ${commandPrefix}carry undo puts it back.${off}`;
}

/** Every text has to pass this before it replaces a history. */
function judgeDraft(
  account: CarryAccount,
  { automatic, context = {} }: CarryEvent,
  setup: Setup,
): Decision<CarryAccount> {
  const { draft, settings, capabilities } = setup;
  const decline = (effects: Effects): Decision<CarryAccount> => ({
    effects,
    state: automatic ? postpone(account) : undefined,
  });
  if (!draft) return decline([]);
  const prefixTokens = Math.min(account.prefixTokens ?? draft.firstContext, draft.firstContext);
  const objection = findObjection({ ...draft, prefixTokens, contextTokens: context.tokens, window: context.window });
  if (objection) return decline(keepHistory(objection));

  // These are of the whole context, where the client says how large that is, and otherwise of the history alone.
  const whole = context.tokens || account.contexts.at(-1) || draft.lastContext;
  const before = whole || draft.tokensBefore;
  const after = draft.tokensAfter + (whole ? prefixTokens : 0);
  if (automatic && settings.carryTokens === 0 && !removesEnough(before, after, context.isCold))
    return decline(keepHistory(`a carry would leave about ${inThousands(after)} of its ${inThousands(before)} tokens`));
  const line = [announce(capabilities, before, after, automatic), draft.warning].filter(Boolean).join(' ');
  return {
    state: { ...account, offered: { tokens: before, isCold: context.isCold } },
    effects: [
      { type: 'replace-history', text: draft.text },
      { type: 'reply', text: line },
    ],
  };
}

function followHistory(account: CarryAccount, by: HistoryReplacedEvent['by']): CarryAccount | undefined {
  const { offered, carriedFrom, contexts, removedTokens } = account;
  switch (by) {
    // A carry that was interrupted, or that the client could not store, never gets here, and so is never credited.
    case 'carry':
      return offered && { ...account, offered: undefined, carriedFrom: offered };
    // The user wants this history, so the next carry waits until the context has grown well beyond it.
    case 'undo':
      return { ...account, ...UNCARRIED, floorTokens: carriedFrom?.tokens ?? (contexts.at(-1) ?? 0) + removedTokens };
    // The smaller context that follows would be taken for a compaction, which ends the credit.
    case 'rewind':
      return { ...account, contexts: [] };
    case 'branch':
    case 'summary':
      return { ...account, ...UNCARRIED, wasReplaced: true };
  }
}

export function decide(account: CarryAccount = NEW_ACCOUNT, event: Event, setup: Setup): Decision<CarryAccount> {
  if (setup.agent) return {};
  switch (event.type) {
    case 'start':
    case 'prompt':
      return hearOfContext(account, event.context, setup);
    case 'idle':
      return hearOfContext(account, event.context, setup, event);
    case 'carry':
      return judgeDraft(account, event, setup);
    case 'history-replaced':
      return { state: followHistory(account, event.by) };
    default:
      return {};
  }
}
