import { readSync, writeSync } from 'node:fs';
import { errorCode, parseRecord } from '../hooks/state/files.ts';
import { valueAt } from '../hooks/state/jsonc/parse.ts';
import { currentMachine } from '../hooks/state/machine.ts';
import { render } from './render.ts';
import type { Fields, Translate } from './status.ts';
import { viewOf } from './view.ts';

const MAX_PAYLOAD_BYTES = 256 * 1024;
const USUAL_COLUMNS = 80;
/** Clients indent the line, and keep a margin on its right. */
const MARGIN = 4;

function readPayload(): object | undefined {
  const buffer = Buffer.allocUnsafe(MAX_PAYLOAD_BYTES);
  let length = 0;
  for (let read = 1; read > 0; ) {
    try {
      read = readSync(0, buffer, length, buffer.length - length, null);
      length += read;
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') break;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return parseRecord(buffer.toString('utf8', 0, length).trim());
}

function fieldsOf(payload: unknown): Fields {
  return {
    text: (...path) => [valueAt(payload, path)].find((value) => typeof value === 'string') || undefined,
    number: (...path) => [valueAt(payload, path)].find((value) => typeof value === 'number'),
    is: (value, ...path) => valueAt(payload, path) === value,
  };
}

/** The whole life of a status line process. Whatever its input, it prints one line. */
export function runStatusLine(client: string, translate: Translate): void {
  const status = translate(fieldsOf(readPayload()));
  const machine = currentMachine(status.cwd);
  const { COLUMNS, NO_COLOR } = machine.env;
  const columns = Number(COLUMNS) > 0 ? Number(COLUMNS) : USUAL_COLUMNS;
  writeSync(1, `${render(viewOf(machine, client, status), Math.max(1, columns - MARGIN), !NO_COLOR)}\n`);
}
