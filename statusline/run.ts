import { parseRecord } from '../hooks/platform/files.ts';
import { currentMachine } from '../hooks/platform/machine.ts';
import { readInput, writeOutput } from '../hooks/platform/stdio.ts';
import { valueAt } from '../hooks/values.ts';
import { render } from './render.ts';
import type { Fields, Translate } from './status.ts';
import { viewOf } from './view.ts';

const USUAL_COLUMNS = 80;
/** Clients indent the line, and keep a margin on its right. */
const MARGIN = 4;

function readPayload(): object | undefined {
  try {
    return parseRecord(readInput().trim());
  } catch {
    return undefined;
  }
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
  writeOutput(`${render(viewOf(machine, client, status), Math.max(1, columns - MARGIN), !NO_COLOR)}\n`);
}
