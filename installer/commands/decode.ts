import { decodeJson } from '../../hooks/compress/json/decode.ts';
import { errorText } from '../../hooks/platform/files.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { readInput } from './shared/input.ts';

async function run(invocation: Invocation): Promise<number> {
  const { name, text } = await readInput(invocation);
  try {
    invocation.terminal.print(decodeJson(text));
    return 0;
  } catch (error) {
    const fix = /^\[tersel: /m.test(text)
      ? 'A part of it was cut: read the original that its marker names.'
      : 'Give it the JSON part of an output, unchanged.';
    throw new Error(`${name} cannot be decoded (${errorText(error)}). ${fix}`);
  }
}

export const decode: Subcommand = {
  name: 'decode',
  about: "Turn one of tersel's JSON forms back into JSON",
  operands: '[file]',
  maxOperands: 1,
  flags: {},
  example: 'tersel reduce data.json | tersel decode',
  run,
};
