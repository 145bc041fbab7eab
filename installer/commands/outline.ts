import { outline } from '../../hooks/compress/outline.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { readInput } from './shared/input.ts';

async function run(invocation: Invocation): Promise<number> {
  const { name, text } = await readInput(invocation);
  if (text.includes('\0')) throw new Error(`${name} is a binary file. Name a source file.`);
  const signatures = outline(text, name);
  invocation.terminal.report(signatures, () =>
    signatures.length > 0
      ? signatures.map(({ line, text }) => `${line}: ${text}`)
      : [`No declaration was found in ${name}.`],
  );
  return 0;
}

export const outlineCommand: Subcommand = {
  name: 'outline',
  about: "Print a source file's signatures with their line numbers",
  operands: '<file>',
  maxOperands: 1,
  flags: {},
  example: 'tersel outline src/cart.ts',
  run,
};
