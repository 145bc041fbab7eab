import type { LedgerEntry } from '../ledger/entry.ts';
import { carry } from './carry/lever.ts';
import { listings, notices } from './client-text/lever.ts';
import { deferredTools } from './deferred-tools/lever.ts';
import type { Credit, Lever } from './lever.ts';
import { output, rereading } from './output/lever.ts';
import { rules } from './rules/lever.ts';
import { trim } from './trim/lever.ts';
import { waits } from './waits/lever.ts';

/** `handle`, `replay`, `stats` and the status line all go through this table, in this order. */
export const LEVERS: readonly Lever[] = [
  output,
  carry,
  deferredTools,
  listings,
  notices,
  trim,
  rereading,
  rules,
  waits,
];

/** Empty for an event that no lever owns, such as one that a later version wrote. */
export function creditsOf(entry: LedgerEntry): [Lever, Credit][] {
  return LEVERS.filter(({ events }) => events.includes(entry.event)).map((lever) => [lever, lever.credit(entry)]);
}
