import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hashText } from '../compress/hash.ts';
import { pathsIn, readBytes, writePrivate } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';

/** Clients read unprompted only in folders of their own. Those are noted, to be listed and swept too. */
function notesFolder(machine: Machine): string {
  return ownPath(machine, 'state', 'spill-folders');
}

function notedFolders(machine: Machine): { note: string; folder: string }[] {
  return pathsIn(notesFolder(machine)).flatMap((note) => {
    const folder = readBytes(note)?.toString() ?? '';
    return hashText(folder) === basename(note) ? [{ note, folder }] : [];
  });
}

export function noteFolder(machine: Machine, folder: string): void {
  const note = join(notesFolder(machine), hashText(folder));
  if (!existsSync(note)) writePrivate(note, folder);
}

/** A history file, or one of the pictures beside it. */
const HISTORY = /^history-([a-z\d]+)(?:-masked)?(?:\.txt|-\d+\.[a-z]+)$/;
const OUTPUT = /^(?:\d{9}|result-\d+-\d+)\.txt$/;

export function packOfHistoryFile(path: string): string | undefined {
  return HISTORY.exec(basename(path))?.[1];
}

/** What the paths of a history file and of its pictures start with. */
export const stemOf = (historyFile: string): string => historyFile.replace(/\.txt$/, '');

/** Copies the pictures too. */
export function copyHistoryFile(machine: Machine, historyFile: string, folder: string): void {
  noteFolder(machine, folder);
  const own = pathsIn(dirname(historyFile)).filter(
    (path) => packOfHistoryFile(path) === packOfHistoryFile(historyFile),
  );
  for (const path of own) writePrivate(join(folder, basename(path)), readFileSync(path));
}

/** Every file that tersel has written to those folders. */
export function listSpilled(machine: Machine): string[] {
  const paths = notedFolders(machine).flatMap(({ folder }) => pathsIn(folder));
  return paths.filter((path) => OUTPUT.test(basename(path)) || packOfHistoryFile(path));
}

export function forgetMissingFolders(machine: Machine): void {
  for (const { note, folder } of notedFolders(machine)) if (!existsSync(folder)) rmSync(note, { force: true });
}
