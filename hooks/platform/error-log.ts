import { statSync } from 'node:fs';
import { appendRecord, errorText, readLastRecords, writeAtomic } from './files.ts';
import { type Machine, ownPath } from './machine.ts';

interface HookError {
  version: 1;
  time: number;
  client: string;
  message: string;
}

const WINDOW_BYTES = 32 * 1024;

export function errorLogPath(machine: Machine): string {
  return ownPath(machine, 'state', 'errors.jsonl');
}

export function readErrors(machine: Machine): HookError[] {
  return readLastRecords<HookError>(errorLogPath(machine), WINDOW_BYTES).filter(
    ({ time, client, message }) =>
      typeof time === 'number' && typeof client === 'string' && typeof message === 'string',
  );
}

/** Keeps an error for `doctor`. This is the last resort, so it never throws. */
export function logError(machine: Machine, client: string, error: unknown): void {
  const message = errorText(error).slice(0, 500);
  try {
    const path = errorLogPath(machine);
    appendRecord(path, { version: 1, time: Date.now(), client, message } satisfies HookError);
    if (statSync(path).size < 4 * WINDOW_BYTES) return;
    const lines = readErrors(machine).map((record) => `${JSON.stringify(record)}\n`);
    writeAtomic(path, lines.join(''));
  } catch {
    console.error(`tersel: ${message}`);
  }
}

/** Does bookkeeping whose failure must not change the hook's answer. Returns whether it worked. */
export function attempt({ machine, client }: { machine: Machine; client: string }, work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    logError(machine, client, error);
    return false;
  }
}
