import { GLOBAL_FLAGS, SELECTOR_FLAGS } from './args.ts';
import type { Flag, Subcommand } from './command.ts';
import { columns } from './terminal.ts';

function flagLines(flags: Record<string, Flag>): string[] {
  const rows = Object.entries(flags).map(([name, { short, value, about }]) => [
    `${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`,
    about,
  ]);
  return ['Flags:', ...columns(rows, '  ')];
}

export function subcommandHelp({ name, aliases, about, operands, flags, example }: Subcommand): string[] {
  return [
    `Usage: tersel ${name} [flags]${operands ? ` ${operands}` : ''}`,
    '',
    `${about}.${aliases ? ` Also: ${aliases.join(', ')}.` : ''}`,
    '',
    ...flagLines({ ...flags, ...GLOBAL_FLAGS }),
    '',
    'Example:',
    `  ${example}`,
  ];
}

export function mainHelp(subcommands: readonly [Subcommand, ...Subcommand[]]): string[] {
  const [fallback] = subcommands;
  return [
    'Usage: tersel [command] [flags]',
    '',
    'Makes AI coding clients cheaper to run. With no command, it finds your clients and installs.',
    '',
    'Commands:',
    ...columns(
      subcommands.map(({ name, about }) => [name, about]),
      '  ',
    ),
    '',
    ...flagLines({ ...fallback.flags, ...SELECTOR_FLAGS, ...GLOBAL_FLAGS }),
    '',
    'Example:',
    `  ${fallback.example}`,
    '',
    '"tersel <command> --help" lists the flags of a command. "tersel uninstall --purge" also deletes your data.',
  ];
}
