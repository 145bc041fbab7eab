import { carryWouldPay } from '../hooks/advise.ts';
import { modeOf, readState } from '../hooks/state/conversation.ts';
import { ledgerTotals } from '../hooks/state/ledger-totals.ts';
import type { Machine } from '../hooks/state/machine.ts';
import { loadSettings } from '../hooks/state/settings.ts';
import { branchAt } from './branch.ts';
import type { View } from './render.ts';
import type { Status } from './status.ts';

/** A part that cannot be read is left out, and the rest is still shown. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function viewOf(machine: Machine, client: string, status: Status): View {
  const settings = orNothing(() => loadSettings(machine));
  const state = orNothing(() => readState({ machine, client, id: status.conversation ?? '' })) ?? {};
  const mode = settings ? modeOf(state, settings) : 'error';
  return {
    ...status,
    mode,
    carry: settings && mode === 'on' && carryWouldPay(settings, status.contextTokens ?? 0, status.cacheCold),
    totals: orNothing(() => ledgerTotals(machine)),
    branch: orNothing(() => branchAt(machine.cwd)),
  };
}
