import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { writePrivate } from '../../../hooks/platform/files.ts';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { listSpilled } from '../../../hooks/storage/folders.ts';
import { missingFolders, removeEmptyFolders } from '../record/folders.ts';
import { recordPath } from '../record/record.ts';

/** Deletes the user's data after an uninstall: at once, or later through a script that needs nothing of tersel's. */

const ownFolders = (machine: Machine): string[] =>
  (['state', 'data', 'config'] as const).map((kind) => ownPath(machine, kind));

export function dataFolders(machine: Machine): string[] {
  return ownFolders(machine).filter((folder) => existsSync(folder));
}

/** `paths` go with all that is in them, and `folders`, deepest first, only if they are then empty. */
function listRemains(machine: Machine, madeFolders: string[]): { paths: string[]; folders: string[] } {
  const originals = listSpilled(machine);
  const folders = [...new Set([...originals.map(dirname), ...madeFolders])];
  return { paths: [...originals, ...ownFolders(machine)], folders: folders.sort((a, b) => b.length - a.length) };
}

export function purge(machine: Machine, madeFolders: string[]): void {
  const { paths, folders } = listRemains(machine, madeFolders);
  for (const path of paths) rmSync(path, { recursive: true, force: true });
  removeEmptyFolders(folders);
}

export const purgeScriptPath = (machine: Machine): string => ownPath(machine, 'data', 'purge.cjs');

/** Returns the script's path. */
export function leavePurgeScript(machine: Machine, madeFolders: string[]): string {
  const path = purgeScriptPath(machine);
  const standing = madeFolders.filter((folder) => existsSync(folder));
  const remains = listRemains(machine, [...standing, ...missingFolders(dirname(path))]);
  const plan = { version: 1, record: recordPath(machine), ...remains };
  writePrivate(
    path,
    `// Deletes what tersel left on this machine when it was uninstalled, this file included.
const fs = require('node:fs');
const { record, paths, folders } = ${JSON.stringify(plan, null, 2)};
if (fs.existsSync(record)) {
  console.error('tersel is installed again, so nothing was deleted. Run: tersel uninstall --purge');
  process.exit(1);
}
for (const path of paths) fs.rmSync(path, { recursive: true, force: true });
for (const folder of folders) if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
console.log("Deleted tersel's settings, figures, packs and saved originals.");
`,
  );
  return path;
}
