import type { LiveConversation } from '../../../hooks/conversation/conversation.ts';
import { findEffect } from '../../../hooks/conversation/effects.ts';
import { handle } from '../../../hooks/events/handle.ts';
import { attempt, logError } from '../../../hooks/platform/error-log.ts';
import { parseJson } from '../../../hooks/platform/files.ts';
import { currentMachine, type Machine } from '../../../hooks/platform/machine.ts';
import { readInput, writeOutput } from '../../../hooks/platform/stdio.ts';
import { isObject } from '../../../hooks/values.ts';
import { type Dialect, type Payload, stringOf } from '../dialect.ts';
import { RESIDENT } from './resident-protocol.ts';

/** These know every client, so they are loaded only when they are called. */
function withReaders(conversation: LiveConversation): LiveConversation {
  return {
    ...conversation,
    openTranscript: async () => (await import('../transcripts/open.ts')).openConversation(conversation),
    findOther: async (name) => (await import('../transcripts/past.ts')).findOther(conversation, name),
    memoryFiles: async () => (await import('../context/files.ts')).projectMemoryFiles(conversation.machine),
  };
}

/** Starts this program again, as a task that outlives the hook. */
async function packInBackground({ machine, id, transcript = '' }: LiveConversation): Promise<void> {
  const { spawn } = await import('node:child_process');
  const options = { cwd: machine.cwd, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [process.argv[1] ?? '', 'pack', id, transcript], options)
    .on('error', () => {})
    .unref();
}

/** The path of every event: decode, handle, encode. */
export async function answer(
  dialect: Dialect,
  payload: Payload,
  machine: Machine,
  args: string[] = [],
): Promise<object | undefined> {
  const { client, capabilities } = dialect;
  const input = { payload, args, base: { machine, client, capabilities } };
  const decoded = dialect.decode(input);
  if (!decoded) return undefined;
  const effects = await handle(withReaders(decoded.conversation), decoded.event);
  if (findEffect(effects, 'pack-in-background')) await packInBackground(decoded.conversation);
  return dialect.encode(effects, { ...input, ...decoded });
}

function parsePayload(text: string): Payload {
  // The parser's own message quotes the input, which must not reach the error log.
  const payload = parseJson(text.trimStart());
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

/**
 * The build makes a program of this and each client's dialect. It is that client's hook, unless it is started as the
 * MCP server, as a resident or to pack in the background.
 */
export async function start(dialect: Dialect): Promise<void> {
  const [task, ...operands] = process.argv.slice(2);
  if (task === 'mcp' || task === 'pack') return (await import('./tasks.ts')).runTask(dialect.client, task, operands);
  if (task === RESIDENT)
    return (await import('./resident.ts')).stayResident((line) => answerTo(dialect, () => line, []));
  const output = await answerTo(dialect, readInput, process.argv.slice(2));
  const lines = [output ?? []].flat().map((item) => JSON.stringify(item));
  if (output) attempt({ machine: currentMachine('.'), client: dialect.client }, () => writeOutput(lines.join('\n')));
  // All that a hook writes is written by now, and an orderly shutdown would only make the client wait.
  process.exit();
}
