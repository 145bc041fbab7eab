import { existsSync, rmSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { readBytes, writePrivate } from '../../../hooks/platform/files.ts';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { isWithin, realLocation } from '../../../hooks/platform/repository.ts';
import { backupPath, type Entry, hashBytes, type InstallRecord, writeRecord } from '../record/record.ts';
import type { Change } from './types.ts';

/** The name follows from the path within the home, so that a backup is found without the record, and after a move. */
function backupName({ home }: Machine, path: string): string {
  return nameFor(isWithin(home, path) ? relative(home, path) : path, path);
}

function nameFor(key: string | Buffer, path: string): string {
  return `${hashBytes(key).slice(0, 12)}-${basename(path)}.bak`;
}

/** The first release named a backup by the whole path. */
export function findBackup(machine: Machine, path: string): string | undefined {
  return [backupName(machine, path), nameFor(path, path)].find((name) => existsSync(backupPath(machine, name)));
}

/** Where text is saved that a change takes out of `path`. Unlike a backup, it outlasts an uninstall. */
export function keptCopy(machine: Machine, path: string, content: string | Buffer): NonNullable<Change['kept']> {
  return {
    path: ownPath(machine, 'data', 'kept', nameFor(content, path)),
    content,
  };
}

/** A file that another installation reaches through a link has been changed already, and that one has its backup. */
function originalBytes(machine: Machine, { originals }: InstallRecord, path: string): Buffer | undefined {
  const bytes = readBytes(path);
  const real = bytes && realLocation(path);
  const twin = real && Object.keys(originals).find((other) => realLocation(other) === real);
  if (!twin) return bytes;
  return originals[twin] ? readBytes(backupPath(machine, originals[twin])) : undefined;
}

/** A backup is recorded before it is written, so that a killed run never leaves one that the record does not list. */
export function backUp(machine: Machine, record: InstallRecord, entries: Entry[]): void {
  const copies = new Map<string, Buffer>();
  for (const entry of entries) {
    if (entry.kind === 'litter' || entry.path in record.originals) continue;
    const program = entry.kind === 'file' && entry.program;
    const bytes = program ? undefined : originalBytes(machine, record, entry.path);
    const name = backupName(machine, entry.path);
    if (bytes) copies.set(name, bytes);
    record.originals[entry.path] = bytes ? name : null;
  }
  if (copies.size > 0) writeRecord(machine, record);
  for (const [name, bytes] of copies) writePrivate(backupPath(machine, name), bytes);
}

export function dropUnusedBackups(machine: Machine, record: InstallRecord): void {
  const used = new Set(record.installations.flatMap(({ entries }) => entries.map(({ path }) => path)));
  const unused = Object.entries(record.originals).filter(([path]) => !used.has(path));
  // A record that still had the entries would have them undone a second time, and then without their backups.
  if (unused.some(([, name]) => name)) writeRecord(machine, record);
  for (const [path, name] of unused) {
    if (name) rmSync(backupPath(machine, name), { force: true });
    delete record.originals[path];
  }
}
