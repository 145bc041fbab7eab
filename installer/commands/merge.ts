import { findAlike, groupAlike, jobOf, type Pair } from '../../hooks/history/digest/alike.ts';
import { clip } from '../../hooks/history/text.ts';
import { describePack, findPack, findPackById, type Listed, projectPacks } from '../../hooks/packs/folder.ts';
import { loadPack, mapOf } from '../../hooks/packs/load.ts';
import { mergePacks, undoMerge } from '../../hooks/packs/merge.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import type { Invocation, Subcommand } from '../cli/command.ts';
import { UsageError } from '../cli/errors.ts';
import { grouped } from '../cli/terminal.ts';
import { packByHand } from './pack.ts';
import { isVetoed, showProgress } from './shared/packs.ts';

interface Merged {
  sources: string[];
  vetoed: boolean;
  id?: string;
  file?: string;
}

const NONE = "No two of this project's packs did the same job.";
const IDS_SHOWN = 10;

function alikePairs(packs: Listed[]): Pair[] {
  return findAlike(packs.map(({ id, file }) => jobOf(id, loadPack(file).records())));
}

function listIds(ids: string[]): string {
  if (ids.length <= IDS_SHOWN) return ids.join(' and ');
  return `${ids.slice(0, 3).join(', ')} and ${grouped(ids.length - 3)} more`;
}

/** The groups that `auto` would join, since the number of pairs grows with the square of a group's size. */
function describeAlike(packs: Listed[], pairs: Pair[]): string[] {
  if (pairs.length === 0) return [NONE];
  const titles = new Map(packs.map(({ id, header }) => [id, header?.title ?? '']));
  const lines = groupAlike(pairs).flatMap(({ ids, similarity }) => [
    `${grouped(ids.length)} packs, at least ${Math.round(similarity * 100)}% alike: ${clip(titles.get(ids[0] ?? '') ?? '', 70)}`,
    `  ${ids.length > IDS_SHOWN ? listIds(ids) : `tersel merge ${ids.join(' ')}`}`,
  ]);
  return [...lines, '', 'To join each of these groups: tersel merge auto', 'To list every pair: tersel merge --json'];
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
  const names = listIds(sources);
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
  terminal.report({ removed: id, restored: sources }, () => [`Restored ${listIds(sources)}, and removed ${id}.`]);
  return 0;
}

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
      const packs = projectPacks(machine);
      const pairs = alikePairs(packs);
      terminal.report(pairs, () => describeAlike(packs, pairs));
    } else if (operands.join(' ') === 'auto') {
      const merged = groupAlike(alikePairs(projectPacks(machine))).map(({ ids }) => join(machine, ids));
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
