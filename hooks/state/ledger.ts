import { closeSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { estimateTokens } from '../compress/tokens.ts';
import type { Conversation } from './conversation.ts';
import { appendRecord, ifPresent, parseRecord } from './files.ts';
import { type Machine, ownPath, projectRoot } from './machine.ts';

/** `memory` is the start-up memory, the working state after a compaction, or a carry's map. */
export type Cost = 'rules' | 'reminder' | 'reread' | 'nudge' | 'memory';

/** What the client would have sent (`before`) against what it sent (`after`). A cost has nothing before. */
export interface Booking {
  event: 'replace' | Cost;
  charsBefore: number;
  charsAfter: number;
  tokensBefore: number;
  tokensAfter: number;
  /** The program or tool, never an argument. */
  label?: string;
  steps?: string[];
  /** The id of the original that was saved, or read back. */
  original?: string;
}

export interface LedgerEntry extends Booking {
  version: 1;
  time: number;
  client: string;
  project: string;
}

export function ledgerPath(machine: Machine): string {
  return ownPath(machine, 'state', 'ledger.jsonl');
}

export function book({ machine, client }: Conversation, booking: Booking): void {
  const project = basename(projectRoot(machine));
  appendRecord(ledgerPath(machine), {
    version: 1,
    time: Date.now(),
    client,
    project,
    ...booking,
  } satisfies LedgerEntry);
}

export function costOf(event: Cost, text: string): Booking {
  return { event, charsBefore: 0, charsAfter: text.length, tokensBefore: 0, tokensAfter: estimateTokens(text) };
}

function isEntry(entry: LedgerEntry | undefined): entry is LedgerEntry {
  if (entry?.version !== 1) return false;
  return Number.isFinite(entry.charsBefore + entry.charsAfter + entry.tokensBefore + entry.tokensAfter);
}

/** Visits every entry in bounded memory, and returns the number of lines that could not be read. */
export function readLedger(machine: Machine, visit: (entry: LedgerEntry) => void): number {
  const file = ifPresent(() => openSync(ledgerPath(machine), 'r'));
  if (file === undefined) return 0;
  const chunk = Buffer.allocUnsafe(2 ** 20);
  let rest = Buffer.alloc(0);
  let damaged = 0;
  try {
    for (let length = 1; length > 0; ) {
      length = readSync(file, chunk);
      const bytes = Buffer.concat([rest, chunk.subarray(0, length)]);
      const end = length === 0 ? bytes.length : bytes.lastIndexOf('\n') + 1;
      rest = bytes.subarray(end);
      for (const line of bytes.toString('utf8', 0, end).split('\n')) {
        const entry = parseRecord<LedgerEntry>(line.trim());
        if (isEntry(entry)) visit(entry);
        else if (line.trim()) damaged++;
      }
    }
  } finally {
    closeSync(file);
  }
  return damaged;
}
