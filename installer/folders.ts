import { existsSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** The folder and its parents, as far as they do not exist. */
export function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [...missingFolders(dirname(folder)), folder];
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
