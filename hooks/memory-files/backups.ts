import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hashText } from '../compress/hash.ts';
import { followLinks, pathsIn, readBytes, writePrivate } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';

/**
 * Originals of shrunk Markdown files, in a folder for each file, under names that no client loads. A backup is named
 * after what replaced it, which is how a restore knows that the file has not been edited since.
 */

const hashOf = (bytes: Buffer): string => hashText(bytes.toString('latin1'));

function folderOf(machine: Machine, path: string): string {
  return ownPath(machine, 'data', 'markdown', 'v1', hashText(followLinks(path)));
}

/** Without `replacement` it is an edited file that a forced restore overwrites, and is never restored by itself. */
export function saveBackup(machine: Machine, path: string, bytes: Buffer, replacement?: Buffer): string {
  const name = replacement ? `${hashOf(replacement)}-${hashOf(bytes)}.bak` : `${hashOf(bytes)}.edited`;
  const backup = join(folderOf(machine, path), name);
  writePrivate(backup, bytes);
  return backup;
}

/** Newest first. */
export function listBackups(machine: Machine, path: string): string[] {
  return pathsIn(folderOf(machine, path), '.bak').sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
}

/** Undoes every shrinking in a row that led to `bytes`. */
export function originalOf(bytes: Buffer, backups: string[]): Buffer {
  const name = hashOf(bytes);
  const backup = backups.find((one) => basename(one).startsWith(name));
  const earlier = backup && readBytes(backup);
  const others = backups.filter((one) => one !== backup);
  return earlier ? originalOf(earlier, others) : bytes;
}

/** Notes that the run at start-up has nothing to do for this content. */
export function settle(machine: Machine, path: string, bytes: Buffer): void {
  writePrivate(join(folderOf(machine, path), 'settled'), hashOf(bytes));
}

export function isSettled(machine: Machine, path: string, bytes: Buffer): boolean {
  return readBytes(join(folderOf(machine, path), 'settled'))?.toString() === hashOf(bytes);
}
