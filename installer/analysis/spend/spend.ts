import { isPriced, type Prices, priceCacheMiss, priceRequest, pricesByTier } from '../../../hooks/billing/prices.ts';
import {
  addTokens,
  type CacheLifetime,
  type ModelRequest,
  NO_TOKENS,
  type Tier,
  type Tokens,
} from '../../../hooks/billing/request.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { toMicroDollars } from '../figures.ts';
import { type PastConversation, type Selection, UNKNOWN } from './conversations.ts';
import { type Paid, type Reading, visitPaid } from './paid.ts';
import type { Pricing } from './steps.ts';

/** The times of a conversation's own requests, in runs between which its history was replaced. */
export type Timeline = number[][];

/** A context that shrinks to less than this share has been compacted or carried. */
const KEPT_SHARE = 0.7;

export function addToTimeline(timeline: Timeline, time: number, context: number, contextBefore: number): void {
  if (timeline.length === 0 || context < KEPT_SHARE * contextBefore) timeline.push([]);
  timeline.at(-1)?.push(time);
}

/** How many requests held what came into the context at this time. */
export function requestsHolding(timeline: Timeline, time: number): number {
  const run = timeline.find((times) => (times.at(-1) ?? 0) > time) ?? [];
  return (
    run.length -
    Math.max(
      0,
      run.findIndex((later) => later > time),
    )
  );
}

export const GROUPINGS = ['day', 'model', 'project', 'conversation', 'client'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface SpendRow {
  name: string;
  requests: number;
  dollars: number;
  tokens: Tokens;
}

/** What some conversations cost, by the usage that their transcripts record. */
export interface Spend extends Omit<SpendRow, 'name'> {
  conversations: number;
  /** The first and the last day with a request. They are null where no request has a time. */
  from: string | null;
  to: string | null;
  timezone: string;
  /** Each of these three is a part of `dollars`. The misses are those of the conversations' own requests. */
  subagentDollars: number;
  cacheMissDollars: number;
  estimatedDollars: number;
  /** The models that got the flat prices, because the price table does not have them. */
  unknownModels: SpendRow[];
  /** The days are in order. In the other groups the most expensive row is first. */
  by: Record<Grouping, SpendRow[]>;
}

export interface ConversationSpend {
  conversation: PastConversation;
  requests: number;
  dollars: number;
  subagentDollars: number;
  cacheMissDollars: number;
  /** Of its own latest request. */
  model?: string;
  tier?: Omit<Tier, 'context'>;
  cacheLifetime?: CacheLifetime;
  timeline: Timeline;
  /** Without those of its subagents. */
  own: ModelRequest[];
}

export const UNDATED = '(undated)';

const emptyRow = (name: string): SpendRow => ({ name, requests: 0, dollars: 0, tokens: { ...NO_TOKENS } });

function emptySpend(conversation: PastConversation): ConversationSpend {
  const dollars = { dollars: 0, subagentDollars: 0, cacheMissDollars: 0 };
  return { conversation, requests: 0, ...dollars, timeline: [], own: [] };
}

export function byGrouping<T>(make: (grouping: Grouping) => T): Record<Grouping, T> {
  return Object.fromEntries(GROUPINGS.map((grouping) => [grouping, make(grouping)])) as Record<Grouping, T>;
}

export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: (key: Key) => Value): Value {
  const value = map.get(key) ?? make(key);
  map.set(key, value);
  return value;
}

function addToRow(row: SpendRow, { isNew, tokens }: Paid, dollars: number): void {
  row.requests += Number(isNew);
  row.dollars += dollars;
  addTokens(row.tokens, tokens);
}

function addToConversation(spend: ConversationSpend, paid: Paid, dollars: number, prices: Prices): void {
  const { tokens, time, isNew, isSubagent, context, contextBefore, speed, isRegional } = paid;
  spend.requests += Number(isNew);
  spend.dollars += dollars;
  if (isSubagent) spend.subagentDollars += dollars;
  if (isSubagent || !isNew) return;
  spend.cacheMissDollars += priceCacheMiss(tokens, contextBefore, prices);
  spend.model = paid.model;
  spend.tier = { speed, isRegional };
  spend.own.push({ ids: [], time, model: paid.model, tokens, awaitsPerson: paid.awaitsPerson, ...spend.tier });
  if (tokens.cacheWrite1h > 0) spend.cacheLifetime = '1h';
  if (time !== undefined) addToTimeline(spend.timeline, time, context, contextBefore);
}

function sorted(rows: Map<string, SpendRow>, grouping: Grouping): SpendRow[] {
  const rounded = [...rows.values()].map((row) => ({ ...row, dollars: toMicroDollars(row.dollars) }));
  return rounded.sort((a, b) => (grouping === 'day' ? Number(a.name > b.name) - 0.5 : b.dollars - a.dollars));
}

/** Looking a model up in the table costs more than all else that is done for a request. */
export function listPricing(settings: Settings): Pricing {
  const known = new Map<string | undefined, (tier?: Tier) => Prices>();
  const lookUp = (model: string | undefined) => pricesByTier(settings, model);
  return { isFlat: false, pricesFor: (model, tier) => entryOf(known, model, lookUp)(tier) };
}

export function spendOf(
  conversations: readonly PastConversation[],
  { calendar, since }: Pick<Selection, 'calendar' | 'since'>,
  reading: Reading,
): { spend: Spend; each: ConversationSpend[] } {
  const { pricing } = reading;
  const total = emptyRow('');
  const groups = byGrouping(() => new Map<string, SpendRow>());
  const spends = new Map<PastConversation, ConversationSpend>();
  let estimatedDollars = 0;
  visitPaid(conversations, reading, (paid) => {
    const { conversation, model, time } = paid;
    const day = calendar.dayOf(time ?? conversation.time);
    if (since && day < since) return;
    const prices = pricing.pricesFor(model, paid);
    const dollars = priceRequest(paid.tokens, prices);
    const names: Record<Grouping, string> = {
      day: time === undefined ? UNDATED : day,
      model: model ?? UNKNOWN,
      project: conversation.project,
      conversation: conversation.id,
      client: conversation.client.id,
    };
    addToRow(total, paid, dollars);
    for (const grouping of GROUPINGS) addToRow(entryOf(groups[grouping], names[grouping], emptyRow), paid, dollars);
    addToConversation(entryOf(spends, conversation, emptySpend), paid, dollars, prices);
    if (paid.isEstimate) estimatedDollars += dollars;
  });

  const by = byGrouping((grouping) => sorted(groups[grouping], grouping));
  const days = by.day.map(({ name }) => name).filter((name) => name !== UNDATED);
  const each = conversations.flatMap((conversation) => spends.get(conversation) ?? []);
  const sum = (part: 'subagentDollars' | 'cacheMissDollars'): number =>
    toMicroDollars(each.reduce((dollars, one) => dollars + one[part], 0));
  const spend: Spend = {
    dollars: toMicroDollars(total.dollars),
    tokens: total.tokens,
    conversations: each.length,
    requests: total.requests,
    from: days[0] ?? null,
    to: days.at(-1) ?? null,
    timezone: calendar.timezone,
    subagentDollars: sum('subagentDollars'),
    cacheMissDollars: sum('cacheMissDollars'),
    estimatedDollars: toMicroDollars(estimatedDollars),
    unknownModels: pricing.isFlat ? [] : by.model.filter(({ name }) => !isPriced(name)),
    by,
  };
  return { spend, each };
}
