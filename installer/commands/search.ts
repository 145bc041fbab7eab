import { projectPacks } from '../../hooks/packs/folder.ts';
import { describeHits, searchPacks } from '../../hooks/packs/load.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { countFlag, operand, type Subcommand } from '../cli/command.ts';
import { warn } from '../cli/terminal.ts';
import { findPackToRead, lastPackElsewhere } from './shared/packs.ts';

function packsHere(machine: Machine): string[] {
  const elsewhere = lastPackElsewhere(machine);
  return elsewhere ? [elsewhere] : projectPacks(machine).map(({ file }) => file);
}

export const search: Subcommand = {
  name: 'search',
  about: "Search one pack, or all of this project's",
  operands: '[<pack>] "query"',
  maxOperands: 2,
  freeText: true,
  flags: { limit: { about: 'How many hits (10)', value: '<n>' } },
  example: 'tersel search "connection refused"',
  run: (invocation) => {
    const { machine, terminal, operands } = invocation;
    const named = operands.length > 1;
    const query = operand(invocation, named ? 1 : 0, 'what to look for, in quotes');
    const files = named ? [findPackToRead(machine, operands[0] ?? '')] : packsHere(machine);
    if (files.length === 0) warn(`this project has no packs. To make one, run: ${invocation.program} pack last`);
    const { hits, damage } = searchPacks(files, query, countFlag(invocation, 'limit', 10));
    terminal.report(hits, () => describeHits(hits));
    for (const report of damage) warn(report);
    return damage.length > 0 ? 1 : 0;
  },
};
