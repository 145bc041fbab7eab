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
import { entryOf, toMicroDollars } from '../figures.ts';
import { type PastConversation, type Selection, UNKNOWN } from './conversations.ts';
import { byGrouping, byName, type Grouping, isPeriod, namesOf, type Place, UNDATED } from './groups.ts';
import { type Paid, type Reading, visitPaid } from './paid.ts';
import type { Pricing } from './steps.ts';
import type { WindowOf } from './windows.ts';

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
  /** The periods are in order, and the windows are there only if asked for. Elsewhere the most expensive row is first. */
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
  /** Without those of its subagents. They are held only if asked for. */
  own: ModelRequest[];
}

const emptyRow = (name: string): SpendRow => ({ name, requests: 0, dollars: 0, tokens: { ...NO_TOKENS } });

function emptySpend(conversation: PastConversation): ConversationSpend {
  return {
    conversation,
    requests: 0,
    dollars: 0,
    subagentDollars: 0,
    cacheMissDollars: 0,
    timeline: [],
    own: [],
    model: undefined,
    tier: undefined,
    cacheLifetime: undefined,
  };
}

function addToRow(row: SpendRow, { requests, dollars, tokens }: Omit<SpendRow, 'name'>): void {
  row.requests += requests;
  row.dollars += dollars;
  addTokens(row.tokens, tokens);
}

/** Consecutive requests that have the same prices, and belong to the same row of every group. */
interface Stretch {
  first: Paid;
  place: Place;
  prices: Prices;
  requests: number;
  tokens: Tokens;
}

function continues(stretch: Stretch, paid: Paid, prices: Prices): boolean {
  const { conversation, isSubagent, isEstimate, request } = stretch.first;
  const isSameAgent = conversation === paid.conversation && isSubagent === paid.isSubagent;
  const isSamePrice = stretch.prices.input === prices.input && stretch.prices.output === prices.output;
  return isSameAgent && isSamePrice && isEstimate === paid.isEstimate && request.model === paid.request.model;
}

function addOwnRequest(spend: ConversationSpend, paid: Paid, prices: Prices): void {
  const { request, tokens, context, contextBefore } = paid;
  if (tokens.cacheRead < contextBefore) spend.cacheMissDollars += priceCacheMiss(tokens, contextBefore, prices);
  spend.model = request.model;
  spend.tier = { speed: request.speed, isRegional: request.isRegional };
  if (tokens.cacheWrite1h > 0) spend.cacheLifetime = '1h';
  if (request.time !== undefined) addToTimeline(spend.timeline, request.time, context, contextBefore);
}

function sorted(rows: Map<string, SpendRow>, grouping: Grouping): SpendRow[] {
  const rounded = [...rows.values()].map((row) => ({ ...row, dollars: toMicroDollars(row.dollars) }));
  return rounded.sort(isPeriod(grouping) ? byName : (a, b) => b.dollars - a.dollars);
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
  reading: Reading & { windowOf?: WindowOf; holdsRequests?: boolean },
): { spend: Spend; each: ConversationSpend[] } {
  const { pricing, windowOf, holdsRequests } = reading;
  const stretches: Stretch[] = [];
  const spends = new Map<PastConversation, ConversationSpend>();
  let stretch: Stretch | undefined;
  visitPaid(conversations, reading, (paid) => {
    const { conversation, request, context, isNew } = paid;
    const { model, time, speed, isRegional } = request;
    const date = calendar.dayOf(time ?? conversation.time);
    if (since && date < since) return;
    const client = conversation.client.id;
    const day = time === undefined ? UNDATED : date;
    const window = windowOf && (time === undefined ? UNDATED : windowOf(client, time));
    const prices = pricing.pricesFor(model, { speed, isRegional, context });
    if (stretch?.place.day !== day || stretch.place.window !== window || !continues(stretch, paid, prices)) {
      const { id, project } = conversation;
      const place = { day, window, model: model ?? UNKNOWN, project, conversation: id, client };
      stretch = { first: paid, place, prices, requests: 0, tokens: { ...NO_TOKENS } };
      stretches.push(stretch);
    }
    addTokens(stretch.tokens, paid.tokens);
    if (isNew) stretch.requests++;
    if (!isNew || paid.isSubagent) return;
    const spend = entryOf(spends, conversation, emptySpend);
    addOwnRequest(spend, paid, prices);
    if (holdsRequests) spend.own.push(request);
  });

  const total = emptyRow('');
  const groups = byGrouping(() => new Map<string, SpendRow>());
  let estimatedDollars = 0;
  for (const { first, place, prices, requests, tokens } of stretches) {
    const dollars = priceRequest(tokens, prices);
    const rows = namesOf(place).map(([grouping, name]) => entryOf(groups[grouping], name, emptyRow));
    for (const row of [total, ...rows]) addToRow(row, { requests, dollars, tokens });
    const spend = entryOf(spends, first.conversation, emptySpend);
    spend.requests += requests;
    spend.dollars += dollars;
    if (first.isSubagent) spend.subagentDollars += dollars;
    if (first.isEstimate) estimatedDollars += dollars;
  }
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
    get timezone() {
      return calendar.zoneName();
    },
    subagentDollars: sum('subagentDollars'),
    cacheMissDollars: sum('cacheMissDollars'),
    estimatedDollars: toMicroDollars(estimatedDollars),
    unknownModels: pricing.isFlat ? [] : by.model.filter(({ name }) => !isPriced(name)),
    by,
  };
  return { spend, each };
}
