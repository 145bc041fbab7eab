import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { errorText } from '../../hooks/platform/files.ts';
import { listOriginals } from '../../hooks/storage/spill.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { warn } from '../cli/terminal.ts';

function readRange(range: string | undefined): [number, number] {
  const [whole, from, dash, to] = /^(\d+)(-)?(\d+)?$/.exec(range ?? '1-') ?? [];
  const last = dash ? Number(to ?? Number.POSITIVE_INFINITY) : Number(from);
  if (!whole || Number(from) < 1 || last < Number(from))
    throw new UsageError(`--lines takes a range such as 10-40, counted from 1, not "${range}".`);
  return [Number(from), last];
}

function readPattern(pattern: string | undefined): RegExp | undefined {
  try {
    return pattern === undefined ? undefined : new RegExp(pattern, 'i');
  } catch (error) {
    throw new UsageError(
      `--grep takes a regular expression (${errorText(error)}). Put a backslash before ( [ * + and ?.`,
    );
  }
}

function run({ machine, terminal, operands: [given], value, has }: Invocation): number {
  if (given === undefined) throw new UsageError('name a saved original. "tersel originals" lists them.');
  const [from, to] = readRange(value('lines'));
  const pattern = readPattern(value('grep'));
  const id = basename(given, '.txt');
  const original = listOriginals(machine).find((one) => one.id === id);
  if (!original)
    throw new Error(`no saved original has the id "${given}". It may have expired. "tersel originals" lists them.`);
  if (original.expired)
    throw new Error(`the saved original ${id} has expired. Run the command again to see its output.`);
  const bytes = readFileSync(original.path);
  if (!has('lines') && !pattern && !has('json')) {
    process.stdout.write(bytes);
    return 0;
  }
  const all = bytes.toString().replace(/\n$/, '').split('\n');
  const lines = all
    .map((text, at) => ({ line: at + 1, text }))
    .slice(from - 1, to)
    .filter(({ text }) => pattern?.test(text) ?? true);
  if (lines.length === 0) warn(`none of the ${all.length} lines of ${id} matches.`);
  if (lines.length > 0 || has('json'))
    terminal.report({ id, lines }, () => lines.map(({ line, text }) => (pattern ? `${line}:${text}` : text)));
  return lines.length > 0 ? 0 : 1;
}

export const cat: Subcommand = {
  name: 'cat',
  about: 'Print a saved original, or a part of it',
  operands: '<id>',
  maxOperands: 1,
  flags: {
    grep: { about: 'Only the lines that match, in any case, with their numbers', value: '<pattern>' },
    lines: { about: 'Only this range of lines, counted from 1', value: '<a-b>' },
  },
  example: 'tersel cat 482913775 --grep "timeout|refused"',
  run,
};
