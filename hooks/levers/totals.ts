import { closeSync, openSync, readSync } from 'node:fs';
import { hashText } from '../compress/hash.ts';
import type { LedgerEntry } from '../ledger/entry.ts';
import { ledgerPath } from '../ledger/ledger.ts';
import { scanLedger } from '../ledger/scan.ts';
import { ifPresent, parseRecord, readBytes, writeAtomic } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import { creditsOf } from './index.ts';

export interface Totals {
  calls: number;
  netTokensSaved: number;
}

/** The totals of the ledger's first `end` bytes. */
interface Checkpoint extends Totals {
  version: 1;
  end: number;
  /** A hash of the bytes just before `end`, which tells when the ledger was edited or started afresh. */
  seam: string;
  /** Those of the conversations that were active last, by their keys, oldest first. The first release kept none. */
  conversations?: [key: string, totals: Totals][];
}

const KEPT_CONVERSATIONS = 500;
const SEAM_BYTES = 512;
/** Reading this much again costs less than writing a checkpoint. */
const LAG_BYTES = 4 * 1024;

function seamAt(path: string, end: number): string | undefined {
  const file = ifPresent(() => openSync(path, 'r'));
  if (file === undefined) return undefined;
  try {
    const bytes = Buffer.alloc(Math.min(end, SEAM_BYTES));
    return hashText(bytes.toString('latin1', 0, readSync(file, bytes, 0, bytes.length, end - bytes.length)));
  } finally {
    closeSync(file);
  }
}

const areTotals = (totals?: Totals): boolean => [totals?.calls, totals?.netTokensSaved].every(Number.isSafeInteger);

function readCheckpoint(path: string, ledger: string): Checkpoint | undefined {
  const saved = parseRecord<Checkpoint>(readBytes(path)?.toString());
  if (saved?.version !== 1 || !areTotals(saved) || !Number.isSafeInteger(saved.end)) return undefined;
  const { end, seam, conversations = [] } = saved;
  const isSound = Array.isArray(conversations) && conversations.every((one) => areTotals(one?.[1]));
  return isSound && end > 0 && seamAt(ledger, end) === seam ? saved : undefined;
}

const NOTHING: Totals = { calls: 0, netTokensSaved: 0 };

function plus({ calls, netTokensSaved }: Totals, entry: LedgerEntry): Totals {
  const net = creditsOf(entry).reduce((sum, [, { saved = 0, spent = 0 }]) => sum + saved - spent, 0);
  return { calls: calls + Number(entry.event === 'replace'), netTokensSaved: netTokensSaved + net };
}

/**
 * The totals of the conversation with this key and of its subagents, or without a key those of all. It reads only what
 * was appended since the last checkpoint. Hooks do nothing but append, and a checkpoint is true of a start of the
 * ledger whoever wrote it last, so no lock is needed.
 */
export function ledgerTotals(machine: Machine, key?: string): Totals {
  const ledger = ledgerPath(machine);
  const path = ownPath(machine, 'state', 'ledger-totals.json');
  const checkpoint = readCheckpoint(path, ledger);
  const byKey = new Map(checkpoint?.conversations);
  let totals: Totals = { calls: checkpoint?.calls ?? 0, netTokensSaved: checkpoint?.netTokensSaved ?? 0 };
  const from = checkpoint?.end ?? 0;
  const { end = from } = scanLedger(ledger, from, (entry) => {
    const own = entry.conversation ?? entry.context ?? '';
    const before = byKey.get(own) ?? NOTHING;
    // Setting a key anew moves it to the end.
    byKey.delete(own);
    byKey.set(own, plus(before, entry));
    totals = plus(totals, entry);
  });
  try {
    const conversations = [...byKey].slice(-KEPT_CONVERSATIONS);
    if (end - from > LAG_BYTES)
      writeAtomic(path, JSON.stringify({ version: 1, end, seam: seamAt(ledger, end), ...totals, conversations }));
  } catch {
    // The totals are right without a checkpoint, only slower to get.
  }
  return key === undefined ? totals : (byKey.get(key) ?? NOTHING);
}
