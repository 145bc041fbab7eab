import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { followLinks, readBytes, writeAtomic, writePrivate } from '../../../hooks/platform/files.ts';
import { sameValue } from '../../../hooks/platform/jsonc/edit.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { isWithin } from '../../../hooks/platform/repository.ts';
import { VERSION } from '../program/program.ts';
import { missingFolders, removeEmptyFolders } from '../record/folders.ts';
import { type Entry, type InstallRecord, writeRecord } from '../record/record.ts';
import { backUp, dropUnusedBackups } from './backups.ts';
import { installationAt, sameBytes, samePlace } from './plan.ts';
import type { Change, Plan } from './types.ts';

/** A file was written by someone else between planning and applying. The caller plans again. */
export class StalePlan extends Error {}

function setEntries(record: InstallRecord, plan: Plan, entries: Entry[]): void {
  const { client, root, project, options } = plan;
  const trimmed = plan.trimmed.length > 0 ? plan.trimmed : undefined;
  const namedBefore = plan.namedBefore.length > 0 ? plan.namedBefore : undefined;
  const at = record.installations.findIndex((one) => samePlace(one, { client, root }));
  const next =
    entries.length > 0 ? [{ client, root, project, options, trimmed, namedBefore, version: VERSION, entries }] : [];
  if (at < 0) record.installations.push(...next);
  else record.installations.splice(at, 1, ...next);
}

/** What may be on disk at any moment while the plan is applied: the old and the new. */
function bothEntries(old: Entry[], next: Entry[]): Entry[] {
  const both = structuredClone(old);
  for (const entry of next) {
    const twin = both.find((one) => one.path === entry.path);
    if (twin?.kind === 'file' && entry.kind === 'file') twin.hashes = [...new Set([...twin.hashes, ...entry.hashes])];
    else if (!both.some((one) => sameValue(one, entry))) both.push(entry);
  }
  return both;
}

/** Once the record no longer names a repository, nothing could tell that a folder in it has become a link. */
function forgetUnusedFolders({ home }: Machine, record: InstallRecord, repository: string): void {
  if (isWithin(repository, home)) return;
  const paths = record.installations.flatMap(({ entries }) => entries.map(({ path }) => path));
  record.folders = record.folders.filter(
    (folder) => !isWithin(repository, folder) || paths.some((path) => isWithin(folder, path)),
  );
}

export function writeChange({ path, before, after, executable, kept }: Change): void {
  const assertFresh = (): void => {
    if (!sameBytes(readBytes(path), before))
      throw new StalePlan(`${path} keeps changing. Close the client and run again.`);
  };
  if (kept) writePrivate(kept.path, kept.content);
  if (after) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o755 });
    writeAtomic(path, after, executable ? 0o755 : 0o644, assertFresh);
  } else {
    assertFresh();
    // A symlink is the user's even when the file behind it is tersel's.
    rmSync(followLinks(path), { force: true });
  }
}

/** The record is written first, so that a run which is killed halfway can be finished or undone by the next. */
export function applyPlan(machine: Machine, record: InstallRecord, plan: Plan): void {
  const { entries: old = [], trimmed = [] } = installationAt(record, plan) ?? {};
  // A killed run may have recorded a backup that it never wrote. No entry uses such a backup, so it is dropped.
  dropUnusedBackups(machine, record);
  backUp(machine, record, plan.entries);
  if (plan.changes.length > 0) {
    const needed = plan.changes.flatMap(({ path, after }) => (after ? missingFolders(dirname(path)) : []));
    record.folders = [...new Set([...record.folders, ...needed])];
    // What is trimmed is listed only once it is on disk. Listed and absent, it would count as taken back by the user.
    setEntries(record, { ...plan, trimmed }, bothEntries(old, plan.entries));
    writeRecord(machine, record);
  }
  for (const change of plan.changes) writeChange(change);
  for (const path of plan.litter) rmSync(path, { recursive: true, force: true });
  if (plan.entries.length === 0 || plan.changes.some(({ after }) => !after))
    record.folders = removeEmptyFolders(record.folders);
  setEntries(record, plan, plan.entries);
  if (plan.project && plan.entries.length === 0) forgetUnusedFolders(machine, record, plan.root);
  dropUnusedBackups(machine, record);
  writeRecord(machine, record);
}
