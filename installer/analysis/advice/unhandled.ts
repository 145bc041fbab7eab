import { FLAT_PRICES, tokensOfStay, weighTokens } from '../../../hooks/billing/prices.ts';
import { labelOf } from '../../../hooks/compress/command/label.ts';
import { parseCommand } from '../../../hooks/compress/command/parse.ts';
import type { Outcome } from '../../../hooks/compress/types.ts';
import { USUAL_CAPABILITIES } from '../../../hooks/conversation/capabilities.ts';
import { output } from '../../../hooks/levers/output/lever.ts';
import { entryOf, shareOf } from '../figures.ts';
import type { Trial } from '../simulation/run.ts';
import { asRecorded, simulate } from '../simulation/simulate.ts';
import type { Material } from '../simulation/sources.ts';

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
export function findUnhandled({ recordings, settings, filters }: Material): Unhandled[] {
  const rows = new Map<string, { calls: number; tokens: number; cost: number }>();
  let bill = 0;
  for (const recording of recordings) {
    const prices = recording.steps.flatMap(({ requests }) => requests).at(-1)?.prices ?? FLAT_PRICES;
    const observe: Trial['observe'] = (step, result, outcome) => {
      // The changed lines of a diff are source too.
      if (!isUnhandled(outcome) || /^@@ -\d/m.test(result.output)) return;
      const command = result.kind === 'shell' ? labelOf(parseCommand(result.command)) : result.toolName;
      const left = step.givenTokens - (outcome.action === 'replace' ? outcome.tokensBefore - outcome.tokensAfter : 0);
      const row = entryOf(rows, command, () => ({ calls: 0, tokens: 0, cost: 0 }));
      row.calls++;
      row.tokens += left;
      row.cost += weighTokens(tokensOfStay(left, step.stay), prices);
    };
    // A filter can be written for any client's output, whether or not shrinking is on there.
    const capabilities = { ...USUAL_CAPABILITIES, ...recording.client.capabilities, replacingIsOptIn: false };
    const anywhere = { ...recording, client: { ...recording.client, isSupported: true } };
    simulate(anywhere, {
      levers: [output],
      settings: { ...settings, 'compress.enabled': true },
      filters,
      capabilities,
      observe,
    });
    bill += asRecorded(recording).bill;
  }
  return [...rows]
    .sort((a, b) => b[1].cost - a[1].cost)
    .map(([command, { calls, tokens, cost }]) => ({ command, calls, tokens, share: shareOf(cost, bill) }));
}
