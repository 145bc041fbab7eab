import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { errorCode, pathsIn, statOf } from './files.ts';

/** No run takes this long, so an older file was left by a process whose id has since been given to another. */
const ABANDONED_MS = 120_000;

/** Whether the process that a file is named after can still be working with it. */
function isInUse(path: string, pid: number): boolean {
  const changed = statOf(path)?.mtimeMs ?? 0;
  try {
    return Date.now() - changed < ABANDONED_MS && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Removes what killed processes left, and returns the files of other live ones. `name` captures a process id. */
export function removeLeftovers(folder: string, name: RegExp): string[] {
  return pathsIn(folder).flatMap((path) => {
    const pid = Number(name.exec(basename(path))?.[1]);
    if (!pid) return [];
    if (pid !== process.pid && isInUse(path, pid)) return [path];
    rmSync(path, { force: true });
    return [];
  });
}

/** The drafts that `writeAtomic` leaves when it is killed. */
export function removeDrafts(folder: string): void {
  removeLeftovers(folder, /\.(\d+)\.tersel-tmp$/);
}
