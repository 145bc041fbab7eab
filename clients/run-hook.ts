import { readSync, writeSync } from 'node:fs';
import { logError } from '../hooks/state/errors.ts';
import { errorCode } from '../hooks/state/files.ts';
import { isObject } from '../hooks/state/jsonc/parse.ts';
import { currentMachine, type Machine } from '../hooks/state/machine.ts';

export type Payload = Record<string, unknown>;

/** Turns a client's hook input into its answer. `undefined` lets the client carry on as if there were no hook. */
export type Dialect = (payload: Payload, machine: Machine, args?: string[]) => Promise<object | undefined>;

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A client may hand over a non-blocking pipe, which says EAGAIN until the other end catches up. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) === 'EOF') return 0;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Larger input is passed through. Memory that is never written to costs nothing, so the room is taken at once. */
const MAX_INPUT_BYTES = 256 * 2 ** 20;

function readInput(): string {
  let buffer = Buffer.allocUnsafe(65_536);
  for (let length = 0, read = 1; ; length += read) {
    if (read === 0) return buffer.subarray(0, length).toString();
    if (length === MAX_INPUT_BYTES)
      throw new Error(`the hook's input is over ${MAX_INPUT_BYTES / 2 ** 20} MB, its limit`);
    if (length === buffer.length) {
      const larger = Buffer.allocUnsafe(length < 2 ** 22 ? 2 ** 22 : MAX_INPUT_BYTES);
      buffer.copy(larger);
      buffer = larger;
    }
    read = patiently(() => readSync(0, buffer, length, buffer.length - length, null));
  }
}

function parsePayload(text: string): Payload {
  let payload: unknown;
  try {
    payload = JSON.parse(text.trimStart());
  } catch {
    // The parser's own message quotes the input, which must not reach the error log.
  }
  if (!isObject(payload)) throw new Error(`the hook's input (${text.length} characters) is not a JSON object`);
  return payload;
}

/** The whole life of a hook process. It fails open: whatever goes wrong, it prints nothing and exits 0. */
export async function runHook(client: string, dialect: Dialect): Promise<void> {
  try {
    const payload = parsePayload(readInput());
    const answer = await dialect(payload, currentMachine(textOf(payload.cwd)), process.argv.slice(2));
    const bytes = Buffer.from(answer ? JSON.stringify(answer) : '');
    for (let at = 0; at < bytes.length; ) at += patiently(() => writeSync(1, bytes, at));
  } catch (error) {
    logError(currentMachine('.'), client, error);
  }
}
