import { attempt, logError } from '../../../hooks/platform/error-log.ts';
import { currentMachine } from '../../../hooks/platform/machine.ts';
import { readInput, writeOutput } from '../../../hooks/platform/stdio.ts';
import { isObject } from '../../../hooks/values.ts';
import { type Dialect, type Payload, stringOf } from '../dialect.ts';
import { answer } from './answer.ts';
import { RESIDENT } from './resident-protocol.ts';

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

/** It fails open: whatever goes wrong, there is no answer and the client carries on. */
async function answerTo(dialect: Dialect, readPayload: () => string, args: string[]): Promise<object | undefined> {
  try {
    const payload = parsePayload(readPayload());
    return await answer(dialect, payload, currentMachine(stringOf(payload.cwd)), args);
  } catch (error) {
    logError(currentMachine('.'), dialect.client, error);
    return undefined;
  }
}

/** The whole life of a hook process. */
async function runHook(dialect: Dialect): Promise<void> {
  const output = await answerTo(dialect, readInput, process.argv.slice(2));
  if (!output) return;
  const lines = [output].flat().map((item) => JSON.stringify(item));
  attempt({ machine: currentMachine('.'), client: dialect.client }, () => writeOutput(lines.join('\n')));
}

/**
 * The build makes a program of this and each client's dialect. It is that client's hook, unless it is started as the
 * MCP server, as a resident or to pack in the background.
 */
export async function start(dialect: Dialect): Promise<void> {
  const [task, ...operands] = process.argv.slice(2);
  if (task === 'mcp' || task === 'pack') return (await import('./tasks.ts')).runTask(dialect.client, task, operands);
  if (task === RESIDENT)
    return (await import('./resident.ts')).stayResident((line) => answerTo(dialect, () => line, []));
  await runHook(dialect);
  // All that a hook writes is written by now, and an orderly shutdown would only make the client wait.
  process.exit();
}
