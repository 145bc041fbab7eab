import { closeSync, openSync, readSync } from 'node:fs';
import { pricesOf } from '../billing/prices.ts';
import { hashText } from '../compress/hash.ts';
import type { LedgerEntry } from '../ledger/entry.ts';
import { ledgerPath } from '../ledger/ledger.ts';
import { scanLedger } from '../ledger/scan.ts';
import { ifPresent, readStored, writeAtomic } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import type { Settings } from '../settings/schema.ts';
import { type Circumstances, type ContextSavings, trackWorth } from './worth.ts';

/** What one conversation has come to in the ledger's first `end` bytes. */
interface Checkpoint {
  key: string;
  end: number;
  /** A hash of the bytes just before `end`, which tells when the ledger was edited or started afresh. */
  seam?: string;
  /** Another model or another price makes it void. */
  pricing: string;
  dollars: number;
  savings: [string, ContextSavings][];
}

const KEPT_CHECKPOINTS = 20;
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

function isSound(checkpoint: Checkpoint | undefined): boolean {
  if (!Array.isArray(checkpoint?.savings) || !Number.isSafeInteger(checkpoint.end) || checkpoint.end <= 0) return false;
  const figures = checkpoint.savings.flatMap((one) => Object.values(one?.[1] ?? [Number.NaN]));
  return [checkpoint.dollars, ...figures].every(Number.isFinite);
}

/** Version 1 has only totals in tokens, so it gives none, and the ledger is added up again. */
function readCheckpoints(path: string): Checkpoint[] {
  const saved = readStored(path);
  return saved.version === 2 && Array.isArray(saved.checkpoints) ? saved.checkpoints.filter(isSound) : [];
}

/**
 * What was saved in the conversation with this key and in its subagents. A loss is negative. It reads only what was
 * appended since the conversation's checkpoint. Hooks do nothing but append, and a checkpoint is true of a start of the
 * ledger whoever wrote it last, so no lock is needed.
 */
export function dollarsSavedIn(machine: Machine, key: string, settings: Settings, known: Circumstances = {}): number {
  const ledger = ledgerPath(machine);
  const path = ownPath(machine, 'state', 'ledger-totals.json');
  const all = readCheckpoints(path);
  const pricing = [...Object.values(pricesOf(settings, known.model)), known.cacheLifetime].join();
  const last = all.find((one) => one.key === key && one.pricing === pricing && one.seam === seamAt(ledger, one.end));
  const from = last?.end ?? 0;
  const savings = new Map(last?.savings);
  const worthOf = trackWorth(settings, savings);
  let dollars = last?.dollars ?? 0;
  const add = (entry: LedgerEntry): void => {
    if ((entry.conversation ?? entry.context) !== key) return;
    for (const worth of worthOf(entry, known).values()) dollars += worth.dollars;
  };
  const { end = from } = scanLedger(ledger, from, add, key);
  if (end - from <= LAG_BYTES) return dollars;
  try {
    const own: Checkpoint = { key, end, seam: seamAt(ledger, end), pricing, dollars, savings: [...savings] };
    const checkpoints = [...all.filter((one) => one.key !== key), own].slice(-KEPT_CHECKPOINTS);
    writeAtomic(path, JSON.stringify({ version: 2, checkpoints }));
  } catch {
    // The total is right without a checkpoint, only slower to get.
  }
  return dollars;
}
