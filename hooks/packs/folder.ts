import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { hashText } from '../compress/hash.ts';
import { readHeader } from '../history/pack/read-pack.ts';
import type { PackHeader } from '../history/pack/write-pack.ts';
import { ifPresent, makePrivateFolder, pathsIn, readStart, statOf } from '../platform/files.ts';
import { removeDrafts } from '../platform/leftovers.ts';
import { type Machine, ownPath, projectRoot } from '../platform/machine.ts';
import { DAY_MS } from '../platform/time.ts';

export interface Listed {
  id: string;
  file: string;
  bytes: number;
  /** Absent when it is damaged. */
  header?: PackHeader;
}

/** Enough for any header but that of a large merge, which names every source. */
const HEADER_BYTES = 4000;

/**
 * A pack on a shelf is neither listed nor searched, but answers to its id, since a carry or a map may name it. The
 * `archive` has those that were merged, and `undone` those of a branch that their conversation has left.
 */
type Shelf = '' | 'archive' | 'undone';

export const SHELVES: Shelf[] = ['', 'archive', 'undone'];

export function packPath(machine: Machine, id: string, shelf: Shelf = ''): string {
  return ownPath(machine, 'data', 'packs', shelf, `${id}.pack`);
}

export function locatePack(machine: Machine, id: string): string | undefined {
  return SHELVES.map((shelf) => packPath(machine, id, shelf)).find(existsSync);
}

export function shelvePack(machine: Machine, id: string, shelf: Shelf): void {
  const path = packPath(machine, id, shelf);
  makePrivateFolder(dirname(path));
  ifPresent(() => renameSync(packPath(machine, id), path));
}

/** An empty file, by which the hooks know not to pack a conversation again. */
export function forgottenMark({ machine, client, id }: { machine: Machine; client: string; id: string }): string {
  return ownPath(machine, 'data', 'forgotten', hashText(`${client} ${id}`));
}

export const isForgotten = (conversation: Parameters<typeof forgottenMark>[0]): boolean =>
  existsSync(forgottenMark(conversation));

export function assertNotForgotten(conversation: Parameters<typeof forgottenMark>[0]): void {
  if (isForgotten(conversation))
    throw new Error(`you had that conversation forgotten. To store it again, run: tersel pack ${conversation.id}`);
}

export function describePack(file: string): Listed | undefined {
  const start = readStart(file, HEADER_BYTES);
  if (start === undefined) return undefined;
  const header = readHeader(start) ?? readHeader(readFileSync(file));
  return { id: basename(file, '.pack'), file, bytes: statOf(file)?.size ?? 0, header };
}

/** Newest conversation first. */
export function listPacks(machine: Machine, shelf: Shelf = ''): Listed[] {
  return pathsIn(ownPath(machine, 'data', 'packs', shelf), '.pack')
    .flatMap((file) => describePack(file) ?? [])
    .sort((a, b) => (b.header?.time ?? 0) - (a.header?.time ?? 0) || (b.header?.packed ?? 0) - (a.header?.packed ?? 0));
}

/** A neutral file has only its name for an id, so two of one name may be different conversations. */
export function isOfSameConversation(one: PackHeader, other: Pick<PackHeader, 'client' | 'conversation'>): boolean {
  return one.client === other.client && one.conversation === other.conversation && one.client !== 'neutral';
}

export function projectPacks(machine: Machine): Listed[] {
  const project = projectRoot(machine);
  return listPacks(machine).filter(({ header }) => header?.project === project);
}

/** By id, the start of one, or `last`. */
export function findPackById(machine: Machine, name: string): string | undefined {
  if (name === 'last') return projectPacks(machine)[0]?.file;
  if (!/^[a-z0-9]+$/.test(name)) return undefined;
  const exact = locatePack(machine, name);
  if (exact || name.length < 3) return exact;
  const started = listPacks(machine).filter(({ id }) => id.startsWith(name));
  if (started.length > 1)
    throw new Error(`"${name}" could be ${started.map(({ id }) => id).join(' or ')}. Give the whole id.`);
  return started[0]?.file;
}

export function noSuchPack(name: string): Error {
  return new Error(`there is no pack "${name}". Automatic packs expire; to see those that are left, run: tersel packs`);
}

/** As `findPackById`, and by path too. A pack is known by its name, or under another name by how it starts. */
export function findPackIfAny(machine: Machine, name: string): string | undefined {
  const path = resolve(machine.cwd, name);
  const isPack = (): boolean => name.endsWith('.pack') || /^tersel pack /.test(String(readStart(path, 16)));
  return findPackById(machine, name) ?? (statOf(path)?.isFile() && isPack() ? path : undefined);
}

export function findPack(machine: Machine, name: string): string {
  const file = findPackIfAny(machine, name);
  if (!file) throw noSuchPack(name);
  return file;
}

/** Removes automatic packs that are past their time and not `needed`, and the drafts of writers that were killed. */
export function expirePacks(machine: Machine, maxDays: number, needed: ReadonlySet<string> = new Set()): void {
  for (const { id, file, header } of [...listPacks(machine), ...listPacks(machine, 'undone')])
    if (header?.automatic && !needed.has(id) && Date.now() - header.packed > maxDays * DAY_MS)
      rmSync(file, { force: true });
  removeDrafts(ownPath(machine, 'data', 'packs'));
}
