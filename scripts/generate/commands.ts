import { GLOBAL_FLAGS, SELECTOR_FLAGS } from '../../installer/cli/args.ts';
import type { Flag, Subcommand } from '../../installer/cli/command.ts';
import { flagRows } from '../../installer/cli/help.ts';
import { GROUPS, SUBCOMMANDS } from '../../installer/commands/index.ts';
import { withSection } from './docs.ts';

const code = (text: string): string => `\`${text}\``;

function flagItems(flags: Record<string, Flag>): string[] {
  return flagRows(flags).map(([spelling, about]) => `  - ${code(spelling)}: ${about.replaceAll('<', '\\<')}.`);
}

/** The subcommands that take a flag in this same meaning. */
function takersOf(item: string): string[] {
  return SUBCOMMANDS.filter(({ flags }) => flagItems(flags).includes(item)).map(({ name }) => code(name));
}

const isShared = (item: string): boolean => takersOf(item).length > 1;

function commandItems({ name, operands, about, flags }: Subcommand): string[] {
  const items = flagItems(flags);
  const usage = operands ? `${name} ${operands}` : name;
  const link = items.some(isShared) ? ' ([Shared flags](#shared-flags).)' : '';
  return [`- **${code(usage)}**: ${about}.${link}`, ...items.filter((item) => !isShared(item))];
}

function sharedItems(): string[] {
  const byTakers = new Map([['Every command', flagItems(GLOBAL_FLAGS)]]);
  for (const item of new Set(SUBCOMMANDS.flatMap(({ flags }) => flagItems(flags)).filter(isShared))) {
    const takers = takersOf(item).join(', ');
    byTakers.set(takers, [...(byTakers.get(takers) ?? []), item]);
  }
  return [...byTakers].flatMap(([takers, items]) => [`- **${takers}**`, ...items]);
}

function aliasesOf({ name, aliases = [] }: Subcommand): string[] {
  const selectors = Object.entries(SELECTOR_FLAGS).filter(([, { selects }]) => selects === name);
  const flags = selectors.flatMap(([long, { short }]) => (short ? [`--${long}`, `-${short}`] : `--${long}`));
  const all = [...aliases, ...flags];
  return all.length > 0 ? [`${code(name)} (${all.map(code).join(', ')})`] : [];
}

export function commandsPage(): [string, string] {
  const blocks = [
    ...GROUPS.flatMap(({ title, subcommands }) => [`## ${title}`, subcommands.flatMap(commandItems).join('\n')]),
    '## Shared flags',
    sharedItems().join('\n'),
    `These commands have aliases: ${SUBCOMMANDS.flatMap(aliasesOf).join(', ')}.`,
  ];
  return withSection('docs/commands.md', 'commands', blocks.join('\n\n'));
}
