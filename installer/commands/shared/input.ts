import { resolve } from 'node:path';
import { readBeyond } from '../../../hooks/mcp/lines.ts';
import { decodeText } from '../../../hooks/platform/encoding.ts';
import { readBytes } from '../../../hooks/platform/files.ts';
import type { Invocation } from '../../cli/command.ts';
import { UsageError } from '../../cli/errors.ts';

/** A string cannot be much longer than twice this, and the work needs room for copies. */
export const MAX_INPUT_BYTES = 256 * 2 ** 20;

interface Input {
  name: string;
  bytes: Buffer;
  text: string;
}

function inputOf(name: string, bytes: Buffer): Input {
  if (bytes.length <= MAX_INPUT_BYTES) return { name, bytes, text: decodeText(bytes).text };
  throw new Error(`${name} is over ${MAX_INPUT_BYTES / 2 ** 20} MB, the most that tersel reads at once. Split it.`);
}

/** The file that the first operand names, or else standard input. */
export async function readInput({ operands: [file], machine }: Invocation): Promise<Input> {
  if (file !== undefined && file !== '-') {
    const bytes = readBytes(resolve(machine.cwd, file));
    if (!bytes) throw new Error(`${file} does not exist. Check the path.`);
    return inputOf(file, bytes);
  }
  if (process.stdin.isTTY) throw new UsageError('name a file, or pipe the text in.');
  return inputOf('standard input', await readBeyond(process.stdin, MAX_INPUT_BYTES));
}
