import { basename } from 'node:path';
import { hashText } from '../compress/hash.ts';
import type { Conversation } from '../conversation/conversation.ts';
import { appendRecord } from '../platform/files.ts';
import { type Machine, ownPath, projectRoot } from '../platform/machine.ts';
import type { LedgerEntry, LedgerRecord } from './entry.ts';
import { scanLedger } from './scan.ts';

export function ledgerPath(machine: Machine): string {
  return ownPath(machine, 'state', 'ledger.jsonl');
}

/** The ledger names a conversation, or one of its subagents, only by this hash. */
export function contextKey(client: string, id: string, agent = ''): string {
  return hashText(`${client}\n${id}\n${agent}`);
}

export function recordInLedger({ machine, client, id, agent }: Conversation, record: LedgerRecord): void {
  const project = basename(projectRoot(machine));
  appendRecord(ledgerPath(machine), {
    version: 1,
    time: Date.now(),
    client,
    project,
    context: contextKey(client, id, agent),
    conversation: agent ? contextKey(client, id) : undefined,
    ...record,
  } satisfies LedgerEntry);
}

/** Visits every entry in bounded memory, and returns the number of lines that could not be read. */
export function readLedger(machine: Machine, visit: (entry: LedgerEntry) => void): number {
  return scanLedger(ledgerPath(machine), 0, visit).damaged;
}
