import { closeSync, openSync, readSync } from 'node:fs';
import { hashText } from '../compress/hash.ts';
import type { LedgerEntry } from '../ledger/entry.ts';
import { ledgerPath } from '../ledger/ledger.ts';
import { scanLedger } from '../ledger/scan.ts';
import { ifPresent, parseRecord, readBytes, writeAtomic } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import type { Settings } from '../settings/schema.ts';
import { type Circumstances, trackWorth } from './worth.ts';

/** Says where in the ledger's first `end` bytes each conversation begins. */
interface Checkpoint {
  version: 1;
  end: number;
  /** A hash of the bytes just before `end`, which tells when the ledger was edited or started afresh. */
  seam: string;
  /** Those that were active last, by their keys, oldest first. Earlier releases kept totals in tokens and no `from`. */
  conversations: [key: string, place: { from?: number }][];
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

const isOffset = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;

function readCheckpoint(path: string, ledger: string): Checkpoint | undefined {
  const saved = parseRecord<Checkpoint>(readBytes(path)?.toString());
  if (saved?.version !== 1 || !isOffset(saved.end)) return undefined;
  const { end, seam, conversations } = saved;
  const isSound = Array.isArray(conversations) && conversations.every((one) => one?.[1] && isOffset(one[1].from ?? 0));
  return isSound && end > 0 && seamAt(ledger, end) === seam ? saved : undefined;
}

const keyOf = ({ conversation, context = '' }: LedgerEntry): string => conversation ?? context;

/**
 * A byte before which the ledger has no entry of this conversation. It reads only what was appended since the last
 * checkpoint. Hooks do nothing but append, and a checkpoint is true of a start of the ledger whoever wrote it last, so
 * no lock is needed.
 */
function findStart(machine: Machine, key: string): number | undefined {
  const ledger = ledgerPath(machine);
  const path = ownPath(machine, 'state', 'ledger-totals.json');
  const checkpoint = readCheckpoint(path, ledger);
  const byKey = new Map(checkpoint?.conversations);
  const known = checkpoint?.end ?? 0;
  const { end = known } = scanLedger(ledger, known, (entry, from) => {
    const place = byKey.get(keyOf(entry)) ?? { from };
    // Setting a key anew moves it to the end.
    byKey.delete(keyOf(entry));
    byKey.set(keyOf(entry), place);
  });
  try {
    const conversations = [...byKey].slice(-KEPT_CONVERSATIONS);
    if (end - known > LAG_BYTES)
      writeAtomic(path, JSON.stringify({ version: 1, end, seam: seamAt(ledger, end), conversations }));
  } catch {
    // The total is right without a checkpoint, only slower to get.
  }
  return byKey.has(key) ? (byKey.get(key)?.from ?? 0) : undefined;
}

/** What was saved in the conversation with this key and in its subagents. A loss is negative. */
export function dollarsSavedIn(machine: Machine, key: string, settings: Settings, known: Circumstances = {}): number {
  const from = findStart(machine, key);
  const worthOf = trackWorth(settings);
  let saved = 0;
  const add = (entry: LedgerEntry): void => {
    if (keyOf(entry) === key) for (const { dollars } of worthOf(entry, known).values()) saved += dollars;
  };
  if (from !== undefined) scanLedger(ledgerPath(machine), from, add, key);
  return saved;
}
