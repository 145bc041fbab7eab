import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { readText } from '../platform/encoding.ts';
import { ifPresent } from '../platform/files.ts';
import { type LedgerEntry, parseLines } from './entry.ts';

export interface Scanned {
  /** Lines that are not entries. */
  damaged: number;
  /** Where a later scan can go on. Absent when the file does not end with a whole line of UTF-8. */
  end?: number;
}

/** No entry comes near this length. */
const CHUNK_BYTES = 64 * 1024;
/** A copy that went through PowerShell is UTF-16. It starts with a byte order mark or a brace, in either byte order. */
const UTF16_STARTS = [0xfffe, 0xfeff, 0x7b00, 0x007b];

type Visit = (entry: LedgerEntry) => void;

function scanOpen(path: string, file: number, from: number, visit: Visit, wanted: string): Scanned {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let damaged = 0;
  for (let at = from; ; ) {
    const bytes = chunk.subarray(0, readSync(file, chunk, 0, CHUNK_BYTES, at));
    if (bytes.length === 0) return { damaged, end: at };
    if (at === 0 && UTF16_STARTS.includes(chunk.readUInt16BE(0)))
      return { damaged: parseLines(readText(path) ?? '', visit) };
    const linesEnd = bytes.lastIndexOf('\n') + 1 || bytes.lastIndexOf('\r') + 1;
    const length = linesEnd || bytes.length;
    if (bytes.includes(wanted)) damaged += parseLines(bytes.toString('utf8', 0, length), visit, wanted);
    if (linesEnd === 0 && bytes.length < CHUNK_BYTES) return { damaged };
    at += length;
  }
}

/** Visits the entries from byte `from` on, in bounded memory. Lines that lack the text `wanted` are not parsed. */
export function scanLedger(path: string, from: number, visit: Visit, wanted = ''): Scanned {
  const file = ifPresent(() => openSync(path, 'r'));
  if (file === undefined) return { damaged: 0 };
  try {
    if (fstatSync(file).isDirectory())
      throw new Error(`${path} is a folder, where the ledger is expected. Move it away and run again.`);
    return scanOpen(path, file, from, visit, wanted);
  } finally {
    closeSync(file);
  }
}
