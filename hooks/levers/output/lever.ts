import type { Seen } from '../../compress/types.ts';
import { creditCost, creditSaving, type Lever } from '../lever.ts';
import { decide, isAvailable } from './decide.ts';

export const output: Lever<Seen[]> = {
  id: 'output',
  title: 'shrinking tool output',
  events: ['replace'],
  credit: creditSaving,
  pause: { setting: 'compress.enabled', use: 'replace', leastUses: 50 },
  isAvailable,
  decide,
};

/** The price of taking things out. It has a row of its own, so that users see it. */
export const rereading: Lever = {
  id: 'reread',
  title: 'reading originals back',
  events: ['reread'],
  credit: creditCost,
  causedBy: ({ original }) => (original?.startsWith('history-') ? 'carry' : output.id),
};
