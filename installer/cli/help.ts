import { GLOBAL_FLAGS } from './args.ts';
import type { Flag, Group, Subcommand } from './command.ts';
import { columns } from './terminal.ts';

export const THREE_LISTS = 'See also "tersel clients" for the AI clients, and "tersel originals" for saved outputs.';

export function flagRows(flags: Record<string, Flag>): [spelling: string, about: string][] {
  return Object.entries(flags).map(([name, { short, value, about }]) => {
    const shortForm = short ? `-${short}, ` : '';
    const argument = value ? ` ${value}` : '';
    return [`${shortForm}--${name}${argument}`, about];
  });
}

function flagLines(flags: Record<string, Flag>): string[] {
  return ['Flags:', ...columns(flagRows(flags), '  ')];
}

export function subcommandHelp({ name, operands, about, flags, example }: Subcommand): string[] {
  return [
    `Usage: tersel ${name} [flags]${operands ? ` ${operands}` : ''}`,
    '',
    `${about}.`,
    '',
    ...flagLines({ ...flags, ...GLOBAL_FLAGS }),
    '',
    'Example:',
    `  ${example}`,
  ];
}

const USAGE = [
  'Usage: tersel [command] [flags]',
  '',
  'Makes AI coding clients cheaper to run. With no command, it finds your clients and installs.',
];

/** These flags of the default subcommand are on the first page. */
const EVERYDAY_FLAGS = ['only', 'dry-run', 'project'];

/** The first page: it fits on a small screen. The first of `everyday` is the default. */
export function mainHelp(everyday: readonly [Subcommand, ...Subcommand[]]): string[] {
  const [fallback] = everyday;
  const explained = Object.entries(fallback.flags).filter(([name]) => EVERYDAY_FLAGS.includes(name));
  const rows = everyday.map(({ name, about }) => [name, about]);
  return [
    ...USAGE,
    '',
    'Commands:',
    ...columns(rows, '  '),
    '',
    ...flagLines({ ...Object.fromEntries(explained), ...GLOBAL_FLAGS }),
    '',
    'Example:',
    `  ${fallback.example}`,
    '',
    '"tersel help all" lists every command, and "tersel help <command>" explains one command.',
  ];
}

export function fullHelp(groups: readonly Group[]): string[] {
  const all = groups.flatMap(({ subcommands }) => subcommands);
  const width = Math.max(...all.map(({ name }) => name.length));
  const lineOf = ({ name, about }: Subcommand): string => `  ${name.padEnd(width)}  ${about}`;
  return [
    ...USAGE,
    ...groups.flatMap(({ title, subcommands }) => ['', `${title}:`, ...subcommands.map(lineOf)]),
    '',
    ...flagLines({ ...all[0]?.flags, ...GLOBAL_FLAGS }),
    '',
    '"tersel help <command>" lists the flags of a command.',
  ];
}
