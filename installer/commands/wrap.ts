import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { posixQuote } from '../../clients/shared/install/quote.ts';
import type { ToolResult } from '../../hooks/compress/types.ts';
import { errorCode, errorText } from '../../hooks/platform/files.ts';
import { planLaunch } from '../../hooks/platform/launch.ts';
import { defaultSpillFolder, saveOriginal, spillPath } from '../../hooks/storage/spill.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { warn } from '../cli/terminal.ts';
import { MAX_INPUT_BYTES } from './shared/input.ts';
import { shrinkAlone } from './shared/shrink-alone.ts';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** How long a background process that inherited the pipes may hold them after the command has ended. */
const LINGER_MS = 300;

interface Ended {
  status: number;
  /** Both streams in the order of their arrival. Absent when they were passed on as they came. */
  output?: Buffer;
}

function runChild({ machine, operands }: Invocation, capture: boolean): Promise<Ended> {
  const { program, args, options } = planLaunch(machine, operands);
  const child = spawn(program, args, { ...options, stdio: capture ? ['inherit', 'pipe', 'pipe'] : 'inherit' });
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  let chunks: Buffer[] | undefined = capture ? [] : undefined;
  let size = 0;
  let linger: NodeJS.Timeout | undefined;
  const take = (chunk: Buffer): void => {
    size += chunk.length;
    chunks?.push(chunk);
    if (size <= MAX_INPUT_BYTES) return;
    // Past the limit the output is passed on as it is. The command is never stopped for its size.
    for (const held of chunks ?? [chunk]) process.stdout.write(held);
    chunks = undefined;
  };
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream?.on('data', take);
  return new Promise((done) => {
    child.on('error', (error) => {
      const missing = errorCode(error) === 'ENOENT';
      warn(`${operands[0]}: ${missing ? 'command not found' : errorText(error)}`);
      done({ status: missing ? 127 : 126 });
    });
    child.on('exit', () => {
      linger = setTimeout(() => setImmediate(() => streams.map((stream) => stream?.destroy())), LINGER_MS);
    });
    child.on('close', (code, signal) => {
      clearTimeout(linger);
      done({ status: code ?? 128 + constants.signals[signal ?? 'SIGKILL'], output: chunks && Buffer.concat(chunks) });
    });
  });
}

async function present(
  { machine, operands, has }: Invocation,
  bytes: Buffer,
  exitCode: number,
): Promise<string | Buffer> {
  const output = bytes.toString();
  // Binary output does not survive being read as text.
  if (output.includes('\0') || (output.includes('\uFFFD') && !Buffer.from(output).equals(bytes))) return bytes;
  const result: ToolResult = {
    kind: 'shell',
    toolName: 'Bash',
    command: operands.map(posixQuote).join(' '),
    exitCode,
    output,
  };
  const outcome = has('raw') || has('full') ? undefined : await shrinkAlone(machine, { result });
  if (has('store') && !(outcome?.action === 'replace' && outcome.savedAt)) {
    const path = spillPath(defaultSpillFolder(machine), output);
    saveOriginal(machine, path, output);
    warn(`output saved as ${path}`);
  }
  return outcome?.action === 'replace' ? `${outcome.text}\n` : bytes;
}

async function run(invocation: Invocation): Promise<number> {
  const { operands, has } = invocation;
  if (operands.length === 0) throw new UsageError('name the command to run: tersel wrap -- npm test');
  const { status, output } = await runChild(invocation, has('store') || !(has('raw') || has('full')));
  if (!output) return status;
  const shown = await present(invocation, output, status).catch((error) => {
    warn(`${errorText(error)} The output is unchanged.`);
    return output;
  });
  process.stdout.write(shown);
  return status;
}

export const wrap: Subcommand = {
  name: 'wrap',
  about: 'Run a command and print its output shrunk, keeping its exit status',
  operands: '-- <command>...',
  flags: {
    raw: { about: 'Print the output unchanged' },
    full: { about: 'Same as --raw' },
    store: { about: 'Save the output even if nothing is cut' },
  },
  example: 'tersel wrap -- npm test',
  run,
};
