import { join, relative } from 'node:path';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { isWithin } from '../../../hooks/platform/repository.ts';
import { PROGRAM_ID } from '../program/program.ts';
import type { InstallRecord } from '../record/record.ts';

/** A record that was copied with a home names the old home's files. Those may still exist, and are not ours to touch. */
export function moveToThisHome(machine: Machine, record: InstallRecord): InstallRecord {
  const data = ownPath(machine, 'data');
  const oldData = record.installations.find(({ client }) => client === PROGRAM_ID)?.root ?? data;
  if (oldData === data) return record;
  const belowHome = data.slice(machine.home.length);
  const sameLayout = isWithin(machine.home, data) && oldData.endsWith(belowHome);
  const from = sameLayout ? oldData.slice(0, -belowHome.length) : oldData;
  const to = sameLayout ? machine.home : data;
  const move = (path: string): string => (isWithin(from, path) ? join(to, relative(from, path)) : path);
  const moved = <T extends { path: string }>(part: T): T => ({ ...part, path: move(part.path) });
  return {
    ...record,
    installations: record.installations.map((one) => ({
      ...one,
      root: move(one.root),
      entries: one.entries.map(moved),
      trimmed: one.trimmed?.map((item) => ({ ...item, edits: item.edits.map(moved) })),
    })),
    originals: Object.fromEntries(Object.entries(record.originals).map(([path, name]) => [move(path), name])),
    folders: record.folders.map(move),
  };
}
