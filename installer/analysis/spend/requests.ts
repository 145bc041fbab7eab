import {
  asCount,
  asIds,
  type BilledRequest,
  splitContext,
  type Tokens,
} from '../../../clients/shared/transcripts/usage.ts';
import { USAGE_READERS } from '../../../clients/usage.ts';
import { requestsOf } from '../simulation/recording.ts';
import type { Log, Warn } from './logs.ts';
import type { Pricing } from './steps.ts';

export interface Billed {
  requests: BilledRequest[];
  /** The transcript lacks some of the counts, so those were worked out from its text. */
  isEstimate: boolean;
}

/** Where writes to the cache are not logged, what was not read from it counts as written, if the vendor charges for that. */
function tokensOf([context, output, cacheRead]: readonly number[], isWritePriced: boolean): Tokens {
  const cacheWrite = isWritePriced ? asCount(context) - asCount(cacheRead) : 0;
  return splitContext({ context, output, cacheRead, cacheWrite });
}

function fromRecords({ open, beside }: Log, pricing: Pricing): Billed {
  const transcript = open();
  const entries = [...transcript.records];
  const { usage, requests: facts = [] } = transcript;
  const isEstimate = !usage.some((counts) => counts?.[0]);
  const log = { usage: beside?.usage ?? usage, facts, model: beside?.model, pricing };
  const sizes = isEstimate ? requestsOf(entries, log).map((one) => [one.context, one.output, one.cached]) : usage;
  const requests = sizes.flatMap((counts, at): BilledRequest[] => {
    const { id, time, model = beside?.model } = facts[at] ?? {};
    const isWritePriced = pricing.pricesFor(model).cacheWrite > 1;
    return counts ? [{ ids: asIds(id, time?.toString()), tokens: tokensOf(counts, isWritePriced), model, time }] : [];
  });
  return { requests, isEstimate };
}

export function billedIn(log: Log, pricing: Pricing, warn: Warn): Billed {
  const skipped: number[] = [];
  const requests = USAGE_READERS.get(log.client)?.read?.(log.path, skipped) ?? [];
  if (skipped.length > 0) warn(damageIn(log, skipped));
  return requests.length > 0 ? { requests, isEstimate: false } : fromRecords(log, pricing);
}

export function damageIn({ name }: Log, skipped: readonly number[]): string {
  return `${name}: left out ${skipped.length} damaged line(s), from line ${skipped[0]}.`;
}
