import { holds } from './facts.ts';
import type { Need, Step } from './recording.ts';

/** The facts that a step needs and that are no longer in context. Their records count as read back from then on. */
export type TakeMissing = (step: Step) => Need[];

/** `text` has taken the place of the records before the step with the index `end`. */
export function trackMissing(text: string, end: number): TakeMissing {
  const readBack = new Set<Step>();
  const findReadBack = (fact: string): Step | undefined =>
    [...readBack].find(({ given, written }) => holds(given, fact) || holds(written, fact));
  return ({ needs }) => {
    const missing = needs.filter(({ fact, holder }) => holder.index < end && !holds(text, fact) && !findReadBack(fact));
    return missing.map(({ fact, holder }) => {
      // One record often holds several of the facts, and is read only once.
      const source = findReadBack(fact) ?? holder;
      readBack.add(source);
      return { fact, holder: source };
    });
  };
}
