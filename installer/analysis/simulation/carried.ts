import { renderConversation } from '../../../hooks/history/carry/text.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import { findObjection } from '../../../hooks/levers/carry/policy.ts';
import { holds } from './facts.ts';
import { SAVED_AT } from './shrinker.ts';
import type { Need, Step } from './types.ts';

/** What a carry leaves of the history. */
export interface Carried {
  /** An estimate. */
  tokens: number;
  /** Why the hooks would not make it, if they would not. */
  objection?: string;
  /** The facts that a step needs and that are no longer in context. Their records count as read back from then on. */
  takeMissing: (step: Step) => Need[];
}

/** The text of a real carry, in place of `history`, which is the records before the step with the index `end`. */
export function carryOf(history: readonly Entry[], end: number): Carried {
  const carry = renderConversation(history, { id: 'replayed', project: '', historyFile: SAVED_AT });
  const { text, tokensAfter } = carry;
  const readBack = new Set<Step>();
  const findReadBack = (fact: string): Step | undefined =>
    [...readBack].find(({ given, written }) => holds(given, fact) || holds(written, fact));
  const takeMissing = ({ needs }: Step): Need[] => {
    const missing = needs.filter(({ fact, holder }) => holder.index < end && !holds(text, fact) && !findReadBack(fact));
    return missing.map(({ fact, holder }) => {
      // One record often holds several of the facts, and is read only once.
      const source = findReadBack(fact) ?? holder;
      readBack.add(source);
      return { fact, holder: source };
    });
  };
  return { tokens: tokensAfter, objection: findObjection(carry), takeMissing };
}
