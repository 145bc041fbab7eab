import { medianOf, shareOf, sumOf, toMicroDollars } from '../figures.ts';
import { rangeOf, type Saving } from '../simulation/saving.ts';
import type { RecordedClient } from '../spend/client.ts';
import type { ConversationSpend } from '../spend/spend.ts';
import { ownDollars, type Sampled } from './sample.ts';
import { addPart, addParts, type Parts, totalOf } from './spending.ts';

/** Takes the shares that the simulation found to the dollars that the transcripts record. */

/** The shares of a conversation's cost that are saved. */
export interface Shares {
  defaults: number;
  /** What the agent's re-reading has taken from that. */
  rereading: number;
  /** What a client's opt-in to shrinking would add. */
  optIn: number;
}

export interface Outcome extends Sampled {
  saved: Shares;
  parts: Parts;
}

export interface ClientEstimate {
  client: RecordedClient;
  spends: ConversationSpend[];
  outcomes: Outcome[];
  /** In dollars. */
  saved: Shares;
}

export interface ClientSaving {
  client: string;
  name: string;
  conversations: number;
  simulated: number;
  dollars: number;
  dollarsSaved: number;
  saved: number;
  range: Saving['range'];
  /** The share saved in the median conversation. It is null for a sample, which leans to the expensive ones. */
  median: number | null;
}

export interface Cause {
  name: string;
  share: number;
  dollars: number;
}

export const CACHE_MISSES = 'cache misses';
export const SUBAGENTS = 'subagents';

/**
 * Most of a saving lies in a few conversations, which a sample may miss. So every conversation has a forecast, and the
 * sample tells only how far off those are. The most expensive client is first.
 */
export function estimateByClient(
  all: readonly ConversationSpend[],
  outcomes: readonly Outcome[],
  forecasts: ReadonlyMap<ConversationSpend, Shares>,
): ClientEstimate[] {
  const clients = new Map(all.map(({ conversation: { client } }) => [client.id, client]));
  const estimates = [...clients.values()].map((client) => {
    const spends = all.filter(({ conversation }) => conversation.client.id === client.id);
    const own = outcomes.filter(({ spend }) => spend.conversation.client.id === client.id);
    const scale = sumOf(spends, ownDollars) / (sumOf(own, ({ standsFor }) => standsFor) || 1);
    const dollars = (way: keyof Shares): number => {
      const forecast = (spend: ConversationSpend): number => forecasts.get(spend)?.[way] ?? 0;
      const error = sumOf(own, ({ spend, saved, standsFor }) => (saved[way] - forecast(spend)) * standsFor);
      return sumOf(spends, (spend) => forecast(spend) * ownDollars(spend)) + scale * error;
    };
    const saved = { defaults: dollars('defaults'), rereading: dollars('rereading'), optIn: dollars('optIn') };
    return { client, spends, outcomes: own, saved };
  });
  const spent = ({ spends }: ClientEstimate): number => sumOf(spends, ({ dollars }) => dollars);
  return estimates.sort((a, b) => spent(b) - spent(a));
}

export function clientSavingOf({ client, spends, outcomes, saved }: ClientEstimate, isSample: boolean): ClientSaving {
  const spent = sumOf(spends, ({ dollars }) => dollars);
  const shares = outcomes.map(({ spend, saved }) => shareOf(saved.defaults * ownDollars(spend), spend.dollars));
  return {
    client: client.id,
    name: client.name,
    conversations: spends.length,
    simulated: outcomes.length,
    dollars: toMicroDollars(spent),
    dollarsSaved: toMicroDollars(saved.defaults),
    saved: shareOf(saved.defaults, spent),
    range: rangeOf(saved.defaults, saved.rereading, spent),
    median: isSample ? null : medianOf(shares),
  };
}

/** The misses and the subagents are counted in every conversation. The rest is split as it is in the simulated ones. */
export function causesOf(estimates: readonly ClientEstimate[]): Cause[] {
  const causes: Parts = new Map();
  const restOf = (spend: ConversationSpend): number => ownDollars(spend) - spend.cacheMissDollars;
  for (const { spends, outcomes } of estimates) {
    const weights: Parts = new Map();
    for (const { spend, standsFor, parts } of outcomes)
      addParts(weights, parts, (standsFor * restOf(spend)) / (ownDollars(spend) * totalOf(parts) || 1));
    if (weights.size === 0) weights.set('not simulated', 1);
    addParts(causes, weights, sumOf(spends, restOf) / totalOf(weights));
    for (const { cacheMissDollars, subagentDollars } of spends) {
      addPart(causes, CACHE_MISSES, cacheMissDollars);
      addPart(causes, SUBAGENTS, subagentDollars);
    }
  }
  const total = totalOf(causes);
  const largestFirst = [...causes].sort((a, b) => b[1] - a[1]);
  return largestFirst.map(([name, dollars]) => ({
    name,
    share: shareOf(dollars, total),
    dollars: toMicroDollars(dollars),
  }));
}
