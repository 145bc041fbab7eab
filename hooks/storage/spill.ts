import { appendFileSync, existsSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readBytes, statOf, writeAtomic, writePrivate } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import { DAY_MS } from '../platform/time.ts';
import type { Settings } from '../settings/schema.ts';
import { fingerprint } from './fingerprint.ts';
import { listSpilled, noteFolder } from './folders.ts';

interface Original {
  id: string;
  path: string;
  bytes: number;
  time: number;
  expired: boolean;
}

const EXPIRED = '[tersel: this saved original has expired. Run the command again to see its output.]\n';
/** How long the note stays in place of an expired original. */
const EXPIRED_NOTE_MS = 30 * DAY_MS;
/** The tally of what was saved since the last sweep is a file with one byte for each of these. */
const TALLY_UNIT = 16 * 1024;

export function tallyPath(machine: Machine): string {
  return ownPath(machine, 'state', 'spill-tally');
}

export function defaultSpillFolder(machine: Machine): string {
  return ownPath(machine, 'state', 'spill');
}

/** Where `text` would be saved. The id is decimal, since nine digits are three tokens and hex is five or six. */
export function spillPath(folder: string, text: string, hash = fingerprint(text)): string {
  for (let id = Number.parseInt(hash.slice(0, 9), 36); ; id++) {
    const path = join(folder, `${100_000_000 + (id % 900_000_000)}.txt`);
    const size = existsSync(path) ? statSync(path).size : undefined;
    if (size === undefined) return path;
    // For a large file, the same id and the same size leave no doubt that is worth reading it for.
    if (size === Buffer.byteLength(text) && (size > 2 ** 20 || readBytes(path)?.equals(Buffer.from(text)))) return path;
  }
}

export function saveOriginal(machine: Machine, path: string, text: string): void {
  noteFolder(machine, dirname(path));
  if (existsSync(path)) utimesSync(path, new Date(), new Date());
  else writePrivate(path, text);
  const tally = '.'.repeat(Math.ceil(Buffer.byteLength(text) / TALLY_UNIT));
  appendFileSync(tallyPath(machine), tally, { encoding: 'utf8', mode: 0o600 });
}

/** Every saved original, newest first. */
export function listOriginals(machine: Machine): Original[] {
  const originals = listSpilled(machine).flatMap((path): Original[] => {
    const stat = /^\d{9}\.txt$/.test(basename(path)) ? statOf(path) : undefined;
    if (!stat) return [];
    const expired = stat.size === EXPIRED.length && readBytes(path)?.toString() === EXPIRED;
    return [{ id: basename(path, '.txt'), path, bytes: stat.size, time: stat.mtimeMs, expired }];
  });
  return originals.sort((a, b) => b.time - a.time);
}

/** What has been saved since the last sweep, to within the tally's unit. */
export function bytesSinceSweep(machine: Machine): number {
  return (statOf(tallyPath(machine))?.size ?? 0) * TALLY_UNIT;
}

/** Leaves room for a tenth of the size limit, which is what may be saved until the next sweep. */
export function expireOriginals(machine: Machine, settings: Settings): void {
  const maxAge = settings['spill.maxDays'] * DAY_MS;
  const maxBytes = 0.9 * settings['spill.maxMegabytes'] * 2 ** 20;
  let total = 0;
  for (const { path, bytes, time, expired } of listOriginals(machine)) {
    const age = Date.now() - time;
    if (expired && age > EXPIRED_NOTE_MS) rmSync(path, { force: true });
    if (expired) continue;
    // The newest stays whatever its size: a marker has just named it.
    if (age > maxAge || (total > 0 && total + bytes > maxBytes)) writeAtomic(path, EXPIRED);
    total += bytes;
  }
}
