import { rmSync, statSync, writeFileSync } from 'node:fs';
import { errorCode, ifPresent, readBytes } from '../hooks/state/files.ts';

const WAIT_MS = 20_000;
/** No install takes this long, so an older lock was left by a process whose id has been given to another. */
const ABANDONED_MS = 120_000;

function isHeld(path: string): boolean {
  const age = Date.now() - (ifPresent(() => statSync(path).mtimeMs) ?? Date.now());
  const pid = Number(readBytes(path)?.toString());
  // The holder may have made the file and not yet written its id.
  if (!pid) return age < 1000;
  try {
    return age < ABANDONED_MS && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Runs `work` while no other tersel process does the same. `prepare` makes the lock's folder. */
export function withLock<T>(path: string, prepare: () => void, work: () => T): T {
  for (const start = Date.now(); ; ) {
    try {
      prepare();
      writeFileSync(path, String(process.pid), { flag: 'wx', mode: 0o600 });
      break;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
    if (Date.now() - start > WAIT_MS) throw new Error(`another tersel is installing. If none is, delete ${path}.`);
    if (isHeld(path)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    else rmSync(path, { force: true });
  }
  try {
    return work();
  } finally {
    rmSync(path, { force: true });
  }
}
