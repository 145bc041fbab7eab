import { labelOf } from '../../../hooks/compress/command/label.ts';
import { parseCommand } from '../../../hooks/compress/command/parse.ts';
import type { Outcome, Seen } from '../../../hooks/compress/types.ts';
import { shareOf } from '../simulation/saving.ts';
import type { Shrinker } from '../simulation/shrinker.ts';
import { simulate } from '../simulation/simulate.ts';
import { costOfStay, type Recording } from '../simulation/types.ts';

export interface Unhandled {
  /** The program or tool, never an argument. */
  command: string;
  calls: number;
  /** What is left of its output after the steps that apply to anything. */
  tokens: number;
  share: number;
}

/** These steps know nothing about what they are given. */
const GENERIC = new Set(['scrub', 'repeat', 'budget']);

/** Source, small outputs and excluded tools are kept on purpose, so no filter could help there. */
function isUnhandled(outcome: Outcome): boolean {
  if (outcome.action === 'keep') return outcome.reason === 'no net gain';
  return outcome.steps.every((step) => GENERIC.has(step)) && !outcome.seen.pointer;
}

/** The outputs that no reducer or filter changed, by command, the most expensive first. */
export function findUnhandled(recordings: Iterable<Recording>, shrink: Shrinker): Unhandled[] {
  const rows = new Map<string, { calls: number; tokens: number; cost: number }>();
  let bill = 0;
  for (const recording of recordings) {
    bill += simulate(recording, {}).bill;
    const recent: Seen[] = [];
    for (const step of recording.steps) {
      if (step.entry.role === 'compact') recent.length = 0;
      if (step.entry.role !== 'tool') continue;
      const { result, outcome, tokensSaved } = shrink(step, recent);
      // The changed lines of a diff are source too.
      if (!isUnhandled(outcome) || /^@@ -\d/m.test(result.output)) continue;
      const command = result.kind === 'shell' ? labelOf(parseCommand(result.command)) : result.toolName;
      const { calls, tokens, cost } = rows.get(command) ?? { calls: 0, tokens: 0, cost: 0 };
      const left = step.givenTokens - tokensSaved;
      rows.set(command, {
        calls: calls + 1,
        tokens: tokens + left,
        cost: cost + left * costOfStay(step, recording.prices),
      });
    }
  }
  return [...rows]
    .sort((a, b) => b[1].cost - a[1].cost)
    .map(([command, { calls, tokens, cost }]) => ({ command, calls, tokens, share: shareOf(cost, bill) }));
}
