import { isPriced, PRICES_DATE, type Prices } from '../../../hooks/billing/prices.ts';
import type { Pricing } from '../spend/steps.ts';
import type { Recording } from './types.ts';

/** What a simulation priced its requests at. */
export interface PricesUsed {
  kind: 'model' | 'flat';
  /** Of the price table. */
  date: string;
  flat: Prices;
  /** The models that got the flat prices, because the table does not have them. */
  unknownModels: string[];
}

export function trackPrices(pricing: Pricing): { add: (recording: Recording) => void; used: () => PricesUsed } {
  const models = new Set<string | undefined>();
  const unknown = (): string[] => [...models].filter((model) => !isPriced(model)).map((model) => model ?? '(unnamed)');
  return {
    add: ({ steps }) => {
      for (const { model } of steps.flatMap(({ requests }) => requests)) models.add(model);
    },
    used: () => ({
      kind: pricing.isFlat ? 'flat' : 'model',
      date: PRICES_DATE,
      flat: pricing.pricesFor(),
      unknownModels: pricing.isFlat ? [] : unknown().sort(),
    }),
  };
}
