import { SCHEMA, type Settings } from '../../../hooks/settings/schema.ts';
import { percent, sumOf } from '../figures.ts';
import { amountOf, type Pair, pairsOf, type Saving, savingOf } from '../simulation/saving.ts';
import { trialOf } from '../simulation/simulate.ts';
import type { Material } from '../simulation/sources.ts';
import { type PricesUsed, trackPrices } from '../simulation/sources.ts';

const balanced = {
  'compress.maxChars': SCHEMA['compress.maxChars'].default,
  'compress.headLines': SCHEMA['compress.headLines'].default,
  'compress.tailLines': SCHEMA['compress.tailLines'].default,
  'compress.lossless': SCHEMA['compress.lossless'].default,
  'compress.abbreviateKeys': SCHEMA['compress.abbreviateKeys'].default,
  carryTokens: SCHEMA.carryTokens.default,
} satisfies Partial<Settings>;

export type Profile = Pick<Settings, keyof typeof balanced>;

/** From the most careful to the boldest. Each sets the same keys, so that one undoes another. */
export const PROFILES: ReadonlyMap<string, Profile> = new Map([
  ['conservative', { ...balanced, 'compress.lossless': true, carryTokens: 160_000 }],
  ['balanced', balanced],
  [
    'aggressive',
    {
      ...balanced,
      'compress.maxChars': 4000,
      'compress.headLines': 30,
      'compress.tailLines': 20,
      'compress.abbreviateKeys': true,
      carryTokens: 80_000,
    },
  ],
]);

export interface Recommendation {
  recommended: string;
  reason: string;
}

export interface Comparison extends Recommendation {
  profiles: (Saving & { name: string; settings: Profile })[];
  prices: PricesUsed;
}

/** A profile, and what it did to each conversation. */
export interface Trial {
  name: string;
  pairs: Pair[];
}

const DEFAULT_PROFILE = 'balanced';
/** With fewer requests than this, a difference between the profiles is chance. */
const MIN_REQUESTS = 50;
/** Another profile must save this much more of the bill than the defaults. */
const MIN_GAIN = 0.01;
/** It must not add more than this to the bill of any conversation. */
const MAX_LOSS = 0.1;
/** A loss that is a smaller share of the whole bill than this does not count against a profile. */
const NEGLIGIBLE = 0.005;

/** What a profile gains over the defaults, and the conversation that speaks against it, if one does. */
function weigh({ name, pairs }: Trial, usual: Trial): { name: string; gain: number; harmed?: string } {
  const total = sumOf(pairs, ({ recorded }) => amountOf(recorded));
  const changes = pairs.map(({ name, recorded, simulated }, at) => ({
    name,
    cost: amountOf(recorded),
    loss: amountOf(simulated) - amountOf(usual.pairs[at]?.simulated ?? recorded),
  }));
  const harmed = changes.find(({ cost, loss }) => loss > MAX_LOSS * cost && loss > NEGLIGIBLE * total);
  return { name, gain: -sumOf(changes, ({ loss }) => loss) / total, harmed: harmed?.name };
}

/** The defaults stay unless the conversations give a clear reason to leave them. */
export function recommend(trials: readonly Trial[]): Recommendation {
  const stay = (reason: string): Recommendation => ({ recommended: DEFAULT_PROFILE, reason });
  const usual = trials.find(({ name }) => name === DEFAULT_PROFILE) as Trial;
  const requests = sumOf(usual.pairs, (pair) => pair.requests);
  if (requests < MIN_REQUESTS) return stay(`It takes ${MIN_REQUESTS} requests to judge by, and there are ${requests}.`);

  const better = trials.map((trial) => weigh(trial, usual)).filter(({ gain }) => gain >= MIN_GAIN);
  const [best] = better.sort((a, b) => b.gain - a.gain);
  if (!best) return stay(`No other profile saves ${percent(MIN_GAIN)} more of the bill than these defaults.`);
  const safe = better.find(({ harmed }) => harmed === undefined);
  const harm = `over ${percent(MAX_LOSS)} more expensive`;
  if (!safe)
    return stay(`The ${best.name} profile saves ${percent(best.gain)} more, but makes ${best.harmed} ${harm}.`);
  const gain = `It saves ${percent(safe.gain)} more of the bill than the defaults`;
  return { recommended: safe.name, reason: `${gain}, and makes no sizeable conversation ${harm}.` };
}

export function compareProfiles({ recordings, settings, filters, pricing }: Material): Comparison {
  const trials = [...PROFILES].map(([name, profile]) => ({
    name,
    profile,
    levers: trialOf({ ...settings, ...profile }, filters),
    pairs: [] as Pair[],
  }));
  const prices = trackPrices(pricing);
  for (const recording of recordings) {
    prices.add(recording);
    const pairWith = pairsOf(recording);
    for (const { levers, pairs } of trials) pairs.push(pairWith(levers));
  }
  const profiles = trials.map(({ name, profile, pairs }) => ({ name, settings: profile, ...savingOf(pairs) }));
  return { profiles, ...recommend(trials), prices: prices.used() };
}
