import { sumOf } from '../figures.ts';
import type { ConversationSpend } from '../spend/spend.ts';

/** A conversation to simulate, and the dollars of the spend that it stands for. */
export interface Sampled {
  spend: ConversationSpend;
  standsFor: number;
}

/** About this much of the transcripts is simulated, which takes some seconds. */
const BUDGET_BYTES = 30 * 2 ** 20;
/** Each client has at least about this many conversations in the sample. */
const FEWEST = 5;
const GROWTH = 1.1;

export const ownDollars = ({ dollars, subagentDollars }: ConversationSpend): number => dollars - subagentDollars;

const bytesOf = (sample: readonly Sampled[]): number =>
  sumOf(sample, ({ spend: { conversation } }) =>
    sumOf([conversation.main, ...conversation.subagents], (log) => log.bytes),
  );

export const everyOne = (spends: readonly ConversationSpend[]): Sampled[] =>
  spends.map((spend) => ({ spend, standsFor: ownDollars(spend) }));

/** Takes each conversation that cost `interval` or more, and of the others one for every `interval` dollars. */
function pickEvery(interval: number, spends: readonly ConversationSpend[]): Sampled[] {
  const sample: Sampled[] = [];
  let untilNext = interval / 2;
  for (const spend of spends) {
    const dollars = ownDollars(spend);
    if (dollars < interval) untilNext -= dollars;
    if (dollars >= interval || untilNext <= 0) sample.push({ spend, standsFor: Math.max(dollars, interval) });
    if (untilNext <= 0) untilNext += interval;
  }
  return sample;
}

/**
 * Savings lie in a few long conversations, so a conversation's chance to be picked follows its cost. The same
 * conversations always give the same sample.
 */
export function sampleOf(spends: readonly ConversationSpend[], budget = BUDGET_BYTES): Sampled[] {
  if (bytesOf(everyOne(spends)) <= budget) return everyOne(spends);
  const ranked = [...spends].sort((a, b) => ownDollars(b) - ownDollars(a));
  const clients = [...new Set(ranked.map(({ conversation }) => conversation.client.id))].map((id) => {
    const own = ranked.filter(({ conversation }) => conversation.client.id === id);
    return { own, dollars: own.reduce((sum, spend) => sum + ownDollars(spend), 0) };
  });
  const total = clients.reduce((sum, { dollars }) => sum + dollars, 0);
  // Where nothing has a price, there is nothing to weigh by.
  if (total === 0) return everyOne(ranked.slice(0, FEWEST));
  for (let interval = total / spends.length / FEWEST; ; interval *= GROWTH) {
    const sample = clients.flatMap(({ own, dollars }) =>
      dollars > 0 ? pickEvery(Math.min(interval, dollars / FEWEST), own) : [],
    );
    if (bytesOf(sample) <= budget || interval >= total) return sample;
  }
}
