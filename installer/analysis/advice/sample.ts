import { sumOf } from '../figures.ts';
import type { ConversationSpend } from '../spend/spend.ts';

/** A conversation to simulate, and the dollars of the spend that it stands for. */
export interface Sampled {
  spend: ConversationSpend;
  standsFor: number;
}

/** About this much of the transcripts is simulated, which takes some seconds. */
const BUDGET_BYTES = 60 * 2 ** 20;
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

/** An expensive conversation tells more, and a large one takes longer to simulate. */
const weightOf = (spend: ConversationSpend): number =>
  ownDollars(spend) / Math.sqrt(spend.conversation.main.bytes || 1);

/** Takes each conversation that weighs `interval` or more, and of the others one for every `interval`. */
function pickEvery(interval: number, spends: readonly ConversationSpend[]): Sampled[] {
  const sample: Sampled[] = [];
  let untilNext = interval / 2;
  for (const spend of spends) {
    const chance = Math.min(1, weightOf(spend) / interval);
    if (chance < 1) untilNext -= weightOf(spend);
    if (chance === 1 || untilNext <= 0) sample.push({ spend, standsFor: ownDollars(spend) / chance });
    if (untilNext <= 0) untilNext += interval;
  }
  return sample;
}

/**
 * The same conversations always give the same sample.
 */
export function sampleOf(spends: readonly ConversationSpend[], budget = BUDGET_BYTES): Sampled[] {
  if (bytesOf(everyOne(spends)) <= budget) return everyOne(spends);
  const ranked = [...spends].sort((a, b) => ownDollars(b) - ownDollars(a));
  const clients = [...new Set(ranked.map(({ conversation }) => conversation.client.id))].map((id) => {
    const own = ranked.filter(({ conversation }) => conversation.client.id === id);
    return { own, weight: sumOf(own, weightOf) };
  });
  const total = clients.reduce((sum, { weight }) => sum + weight, 0);
  // Where nothing has a price, there is nothing to weigh by.
  if (total === 0) return everyOne(ranked.slice(0, FEWEST));
  for (let interval = total / spends.length / FEWEST; ; interval *= GROWTH) {
    const sample = clients.flatMap(({ own, weight }) =>
      weight > 0 ? pickEvery(Math.min(interval, weight / FEWEST), own) : [],
    );
    if (bytesOf(sample) <= budget || interval >= total) return sample;
  }
}
