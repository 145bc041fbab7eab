import { rmSync } from 'node:fs';
import type { Conversation } from '../conversation/conversation.ts';
import { logError } from '../platform/error-log.ts';
import { statOf, writePrivate } from '../platform/files.ts';
import { ownPath } from '../platform/machine.ts';
import { DAY_MS } from '../platform/time.ts';
import { loadOwnSettings } from '../settings/load.ts';
import { bytesSinceSweep, tallyPath } from './spill.ts';

/** Sweeps once a day, and whenever a tenth of the size limit for originals has been saved since. Never throws. */
export async function sweepIfDue(conversation: Conversation): Promise<void> {
  const { machine, client } = conversation;
  try {
    const stamp = ownPath(machine, 'state', 'swept');
    const isStale = Date.now() - (statOf(stamp)?.mtimeMs ?? 0) > DAY_MS;
    const saved = bytesSinceSweep(machine);
    if (!isStale && saved === 0) return;
    // The limits are the user's alone, so a repository's broken settings must not stop the sweep.
    const settings = loadOwnSettings(machine);
    if (!isStale && saved < (settings['spill.maxMegabytes'] * 2 ** 20) / 10) return;
    writePrivate(stamp, '');
    rmSync(tallyPath(machine), { force: true });
    (await import('./sweep.ts')).sweep(conversation, settings);
  } catch (error) {
    logError(machine, client, error);
  }
}
