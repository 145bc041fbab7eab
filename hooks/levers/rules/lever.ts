import type { Knowledge } from '../../conversation/state.ts';
import { creditCost, type Lever } from '../lever.ts';
import { decide } from './decide.ts';

/** What tersel adds is a cost only, since the shorter replies that the rules ask for are not measured. */
export const rules: Lever<Knowledge> = {
  id: 'rules',
  title: 'rules, reminders and tools',
  // `memory` is the start-up memory, the working state after a compaction, or a carry that a new conversation starts from.
  events: ['rules', 'tools', 'reminder', 'nudge', 'memory'],
  credit: creditCost,
  isAvailable: () => true,
  decide,
};
