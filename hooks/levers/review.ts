import { ledgerPath } from '../ledger/ledger.ts';
import { scanLedger } from '../ledger/scan.ts';
import { statOf, writePrivate } from '../platform/files.ts';
import type { Machine } from '../platform/machine.ts';
import { DAY_MS } from '../platform/time.ts';
import { loadOwnSettings } from '../settings/load.ts';
import { LEVERS } from './index.ts';
import { type Pause, pausesPath, REVIEWED_DAYS } from './pauses.ts';
import { trackWorth } from './worth.ts';

/** A prompt waits for the review, so it reads only the end of the ledger. This holds some 60,000 entries. */
const REVIEWED_BYTES = 16 * 2 ** 20;

/** What one lever came to in one client. */
interface Balance {
  dollars: number;
  uses: number;
  lastUse: number;
}

function readBalances(machine: Machine, since: number): Map<string, Map<string, Balance>> {
  const clients = new Map<string, Map<string, Balance>>();
  const worthOf = trackWorth(loadOwnSettings(machine));
  const path = ledgerPath(machine);
  scanLedger(path, Math.max(0, (statOf(path)?.size ?? 0) - REVIEWED_BYTES), (entry) => {
    if (entry.time < since) return;
    const balances = clients.get(entry.client) ?? new Map<string, Balance>();
    clients.set(entry.client, balances);
    for (const [lever, { dollars }] of worthOf(entry)) {
      const id = lever.causedBy?.(entry) ?? lever.id;
      const balance = balances.get(id) ?? { dollars: 0, uses: 0, lastUse: 0 };
      balances.set(id, balance);
      balance.dollars += dollars;
      if (entry.event !== lever.pause?.use) continue;
      balance.uses++;
      balance.lastUse = entry.time;
    }
  });
  return clients;
}

/**
 * Pauses each lever in the clients where it has lost money. Nothing is kept from the review before, so a pause ends
 * once too few of its uses are recent.
 */
export function reviewLevers(machine: Machine): void {
  const period = REVIEWED_DAYS * DAY_MS;
  const pauses: Pause[] = [];
  for (const [client, balances] of readBalances(machine, Date.now() - period)) {
    for (const { id, title, pause } of LEVERS) {
      const { dollars = 0, uses = 0, lastUse = 0 } = balances.get(id) ?? {};
      if (!pause || uses < pause.leastUses || dollars >= 0) continue;
      pauses.push({ client, lever: id, title, setting: pause.setting, dollarsLost: -dollars, until: lastUse + period });
    }
  }
  writePrivate(pausesPath(machine), JSON.stringify({ version: 1, pauses }));
}
