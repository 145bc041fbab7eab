import { pricesOf } from '../../../hooks/billing/prices.ts';
import { loadFilters } from '../../../hooks/levers/output/filters.ts';
import { loadSettings } from '../../../hooks/settings/load.ts';
import type { Settings } from '../../../hooks/settings/schema.ts';
import { printable } from '../../../statusline/text.ts';
import { type Material, readRecordings } from '../../analysis/simulation/sources.ts';
import { listPricing } from '../../analysis/spend/spend.ts';
import type { Pricing } from '../../analysis/spend/steps.ts';
import { countFlag, type Flag, type Invocation } from '../../cli/command.ts';
import { unknown } from '../../cli/errors.ts';
import { warn } from '../../cli/terminal.ts';

const LIMIT = 50;

export const TRANSCRIPTS = '[file, folder or id…]';

const PRICINGS = ['model', 'flat'];

export const TRANSCRIPT_FLAGS: Record<string, Flag> = {
  limit: { about: `With none named, how many of the newest conversations to read (${LIMIT})`, value: '<n>' },
  prices: {
    about: "model: each model's prices and the logged cache counts (the default); flat: one price, and no expiry",
    value: '<kind>',
    choices: PRICINGS,
  },
};

export function pricingFor({ value }: Invocation, settings: Settings): Pricing {
  const kind = value('prices') ?? 'model';
  if (!PRICINGS.includes(kind)) throw unknown('kind of prices', kind, PRICINGS);
  const flat = pricesOf(settings);
  return kind === 'flat' ? { isFlat: true, pricesFor: () => flat } : listPricing(settings);
}

/** The user's conversations, with the settings and filters that a hook would use here. */
export function materialFor(invocation: Invocation): Material {
  const { machine, operands } = invocation;
  const say = (message: string): void => warn(printable(message));
  const { filters, problems } = loadFilters(machine);
  problems.forEach(say);
  const limit = countFlag(invocation, 'limit', LIMIT);
  const settings = loadSettings(machine);
  const pricing = pricingFor(invocation, settings);
  const wanted = { names: operands, limit, pricing, warn: say };
  return { recordings: readRecordings(machine, wanted), settings, filters, pricing };
}
