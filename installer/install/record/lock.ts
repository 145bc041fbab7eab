import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, makePrivateFolder } from '../../../hooks/platform/files.ts';
import { removeLeftovers } from '../../../hooks/platform/leftovers.ts';

const WAIT_MS = 20_000;

/** False when an uninstall that was just ending took the folder away. */
function claim(path: string): boolean {
  try {
    mkdirSync(dirname(dirname(path)), { recursive: true, mode: 0o755 });
    makePrivateFolder(dirname(path));
    writeFileSync(path, '', { mode: 0o600 });
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
}

/**
 * Runs `work` while no other tersel process does the same. Each makes a file under its own id, and goes ahead if it
 * then sees no other. With one shared file, two that found it abandoned could each delete the other's new one.
 */
export function withLock<T>(folder: string, work: () => T): T {
  const own = join(folder, `install.${process.pid}.lock`);
  const others = new RegExp(`^install\\.(?!${process.pid}\\.)(\\d+)\\.lock$`);
  for (const start = Date.now(); ; ) {
    let rival: string | undefined;
    try {
      const claimed = claim(own);
      [rival] = removeLeftovers(folder, others);
      if (claimed && !rival) return work();
    } finally {
      rmSync(own, { force: true });
    }
    if (Date.now() - start > WAIT_MS)
      throw new Error(
        rival
          ? `another tersel is installing. If none is, delete ${rival}.`
          : `${folder} cannot be made. Is it, or a folder above it, a link to nowhere?`,
      );
    // The wait is random, so that two processes that collided do not collide again.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20 + Math.random() * 80);
  }
}
