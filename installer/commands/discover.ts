import { resolve } from 'node:path';
import { userFilterFolder } from '../../hooks/levers/output/filters.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { listOriginals } from '../../hooks/storage/spill.ts';
import { draftFilter } from '../analysis/advice/draft.ts';
import { findUnhandled, type Unhandled } from '../analysis/advice/unhandled.ts';
import { percent } from '../analysis/figures.ts';
import { barsFor, table } from '../analysis/reports/table.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { grouped, type Terminal, warn } from '../cli/terminal.ts';
import { materialFor, TRANSCRIPT_FLAGS, TRANSCRIPTS } from './shared/transcripts.ts';

const ROWS = 15;

function savedOutput(machine: Machine, name: string): string {
  const original = listOriginals(machine).find(({ id }) => id === name);
  if (original?.expired) throw new Error(`the saved original ${name} has expired. Run the command again, into a file.`);
  const text = readText(original?.path ?? resolve(machine.cwd, name));
  if (text !== undefined) return text;
  throw new Error(`${name} is neither a file nor the id of a saved original. Save one first: command > output.txt`);
}

function draft({ machine, terminal, value, operands }: Invocation): number {
  const name = value('draft');
  const command = value('command');
  if (!name || !command || operands.length > 0)
    throw new UsageError('a draft needs an output and its command: --draft output.txt --command "make test"');
  const filter = draftFilter(name, savedOutput(machine, name), command);
  // JSON leaves these control codes as they are.
  const asEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  terminal.print(JSON.stringify(filter, null, 2).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, asEscape));
  warn(`check the rules and the example's lines, then save this as ${filter.id}.json in ${userFilterFolder(machine)}`);
  return 0;
}

function describe(commands: Unhandled[], paint: Terminal['paint'], program: string): string[] {
  if (commands.length === 0) return ['Every output that may be changed has a reducer or a filter.'];
  const rows = commands.slice(0, ROWS);
  const shares = rows.map(({ share }) => share);
  return [
    ...table(
      ['Output that no reducer changed', 'calls', 'tokens', 'of the bill'],
      rows.map(({ command, calls, tokens, share }) => [command, grouped(calls), grouped(tokens), percent(share)]),
      barsFor(shares, paint),
    ),
    ...(commands.length > ROWS ? [`  and ${grouped(commands.length - ROWS)} more in --json`] : []),
    '',
    'Tokens and shares are estimates, and the most that a filter could save.',
    `To draft one: ${program} discover --draft output.txt --command "make test"`,
  ];
}

export const discover: Subcommand = {
  name: 'discover',
  about: 'List the most expensive commands that no reducer handles, or draft a filter',
  operands: TRANSCRIPTS,
  flags: {
    ...TRANSCRIPT_FLAGS,
    draft: { about: 'Print a filter drafted from a file, or from a saved original by its id', value: '<output>' },
    command: { about: 'With --draft, the command that printed the output', value: '<command>' },
  },
  example: 'tersel discover --draft output.txt --command "make test"',
  run: (invocation: Invocation) => {
    const { terminal, has } = invocation;
    if (has('draft') || has('command')) return draft(invocation);
    const commands = findUnhandled(materialFor(invocation));
    terminal.report({ commands }, () => describe(commands, terminal.paint, invocation.program));
    return 0;
  },
};
