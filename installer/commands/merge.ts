import { findAlike, jobOf, type Pair } from '../../hooks/history/digest/alike.ts';
import { describePack, findPack, findPackById, projectPacks } from '../../hooks/packs/folder.ts';
import { loadPack, mapOf } from '../../hooks/packs/load.ts';
import { mergePacks, undoMerge } from '../../hooks/packs/merge.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { packByHand } from './pack.ts';
import { isVetoed, showProgress } from './shared/packs.ts';

interface Merged {
  sources: string[];
  vetoed: boolean;
  id?: string;
  file?: string;
}

function alikePairs(machine: Machine): Pair[] {
  return findAlike(projectPacks(machine).map(({ id, file }) => jobOf(id, loadPack(file).records())));
}

/** Groups in which every two are alike, so that a chain of resemblances does not join different jobs. */
function groupsOf(pairs: Pair[]): string[][] {
  const alike = new Set(pairs.flatMap(({ a, b }) => [`${a} ${b}`, `${b} ${a}`]));
  const groups: string[][] = [];
  for (const id of new Set(pairs.flatMap(({ a, b }) => [a, b]))) {
    const group = groups.find((ids) => ids.every((other) => alike.has(`${id} ${other}`)));
    if (group) group.push(id);
    else groups.push([id]);
  }
  return groups.filter((group) => group.length > 1);
}

function join(machine: Machine, names: string[]): Merged {
  const locate = (name: string): string =>
    name.endsWith('.pack') ? findPack(machine, name) : (findPackById(machine, name) ?? packByHand(machine, name).file);
  const packs = [...new Set(names.map(locate))].map(loadPack);
  if (packs.length < 2) throw new UsageError('give two different packs, or "auto". See: tersel merge --help');
  if (isVetoed(machine, 'merge', () => packs.map(mapOf))) return { sources: packs.map(({ id }) => id), vetoed: true };
  const { header, file } = mergePacks(machine, packs, showProgress());
  return { id: header.id, file, sources: header.sources, vetoed: false };
}

function describe({ id, sources, vetoed }: Merged): string {
  const names = sources.join(' and ');
  return vetoed
    ? `The judge vetoed merging ${names}.`
    : `Merged ${names} into ${id}. To take it back: tersel undo ${id}`;
}

function runUndo({ machine, terminal }: Invocation, name: string | undefined): number {
  const merges = projectPacks(machine).flatMap(({ header }) => (header?.sources.length ? [header] : []));
  const header = name ? describePack(findPack(machine, name))?.header : merges.sort((a, b) => b.packed - a.packed)[0];
  if (!header) throw new Error(`${name ?? 'this project'} has no merge to undo. See: tersel packs`);
  undoMerge(machine, header);
  const { id, sources } = header;
  terminal.report({ removed: id, restored: sources }, () => [`Restored ${sources.join(' and ')}, and removed ${id}.`]);
  return 0;
}

const NONE = "No two of this project's packs did the same job.";

export const merge: Subcommand = {
  name: 'merge',
  about: 'List the packs that did the same job, or join them',
  operands: '[<a> <b> | auto | undo]',
  flags: {},
  example: 'tersel merge auto',
  run: (invocation) => {
    const { machine, terminal, operands } = invocation;
    if (operands[0] === 'undo') return runUndo(invocation, operands[1]);
    if (operands.length === 0) {
      const pairs = alikePairs(machine);
      const lines = pairs.map(
        ({ a, b, similarity }) => `${Math.round(similarity * 100)}% alike: tersel merge ${a} ${b}`,
      );
      terminal.report(pairs, () => (lines.length > 0 ? lines : [NONE]));
    } else if (operands.join(' ') === 'auto') {
      const merged = groupsOf(alikePairs(machine)).map((group) => join(machine, group));
      terminal.report(merged, () => (merged.length > 0 ? merged.map(describe) : [NONE]));
    } else {
      const merged = join(machine, operands);
      terminal.report(merged, () => [describe(merged)]);
      return merged.vetoed ? 1 : 0;
    }
    return 0;
  },
};

export const undo: Subcommand = {
  name: 'undo',
  about: "Take back a merge: the one named, or this project's latest",
  operands: '[<pack>]',
  maxOperands: 1,
  flags: {},
  example: 'tersel undo',
  run: (invocation) => runUndo(invocation, invocation.operands[0]),
};
