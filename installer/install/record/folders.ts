import { existsSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { followLinks } from '../../../hooks/platform/files.ts';
import { removeDrafts } from '../../../hooks/platform/leftovers.ts';
import { isWithin } from '../../../hooks/platform/repository.ts';

/** The folder and its parents, as far as they do not exist. */
export function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [...missingFolders(dirname(folder)), folder];
}

/** The folders on the way from `root` to a file in it. */
export function foldersBelow(root: string, path: string): string[] {
  const folder = dirname(path);
  return folder.length > root.length && isWithin(root, folder) ? [folder, ...foldersBelow(root, folder)] : [];
}

/** Removes those that are empty, deepest first, and returns those that are still there. */
export function removeEmptyFolders(folders: readonly string[]): string[] {
  for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
    try {
      rmdirSync(folder);
    } catch {
      // Someone else has put a file in it, or it is gone already.
    }
  }
  return folders.filter((folder) => existsSync(folder));
}

/** Removes the drafts that a killed run left beside these files. */
export function removeDraftsBeside(paths: readonly string[]): void {
  const swept = new Set<string>();
  for (const path of paths) {
    try {
      const folder = dirname(followLinks(path));
      if (!swept.has(folder)) removeDrafts(folder);
      swept.add(folder);
    } catch {
      // The job that needs this file says what is wrong with it, and the others go on.
    }
  }
}
