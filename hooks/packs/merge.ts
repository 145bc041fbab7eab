import { existsSync, renameSync, rmSync } from 'node:fs';
import type { Entry } from '../history/model.ts';
import type { PackHeader } from '../history/pack/write-pack.ts';
import type { Machine } from '../platform/machine.ts';
import { packPath, shelvePack } from './folder.ts';
import { damageReport, type StoredPack } from './load.ts';
import { type PackOptions, type Saved, savePack } from './save.ts';

function headerOf(machine: Machine, pack: StoredPack): PackHeader {
  if (!pack.header || pack.damage.length > 0) throw new Error(`nothing was merged: ${damageReport(pack)}`);
  if (pack.file !== packPath(machine, pack.id))
    throw new Error(`${pack.file} is archived or not in the pack folder. Merge packs that "tersel packs" shows.`);
  return pack.header;
}

/** Joins packs, oldest first. The sources are archived only after the joined pack has been read back. */
export function mergePacks(machine: Machine, packs: StoredPack[], progress?: PackOptions['progress']): Saved {
  const ordered = packs.map((pack) => ({ pack, header: headerOf(machine, pack) }));
  ordered.sort((a, b) => a.header.time - b.header.time || a.header.packed - b.header.packed);
  const sources = ordered.map(({ header }) => header);
  const { client, project, time } = sources.at(-1) as PackHeader;
  function* records(): Generator<Entry> {
    for (const { pack } of ordered) for (const [, entry] of pack.records()) yield entry;
  }
  const id = sources.map((source) => source.id).join('+');
  // Records keep the request numbers of their own conversations, so usage stays with the archived packs.
  const transcript = { client, id, cwd: project, time, requests: [], skipped: [], records: records() };
  const saved = savePack(machine, transcript, { sources, progress });
  for (const { id } of packs) shelvePack(machine, id, 'archive');
  return saved;
}

/** The joined pack goes last, so an undo that is cut short can be run again. */
export function undoMerge(machine: Machine, { id, sources }: PackHeader): void {
  if (sources.length === 0) throw new Error(`pack ${id} was not made by a merge. See: tersel packs`);
  if (!existsSync(packPath(machine, id))) throw new Error(`pack ${id} was merged again. Undo that merge first.`);
  const moves = sources.map((one) => [packPath(machine, one, 'archive'), packPath(machine, one)] as const);
  const lost = moves.find((paths) => !paths.some(existsSync));
  if (lost)
    throw new Error(`${lost[0]} is gone, so pack ${id} is the only copy and was kept. Put that file back to undo.`);
  for (const [archived, live] of moves) if (existsSync(archived)) renameSync(archived, live);
  rmSync(packPath(machine, id));
}
