import { join, relative } from 'node:path';
import { CLIENTS } from '../../../clients/registry.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { sameValue } from '../../../hooks/platform/jsonc/edit.ts';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { isWithin, realLocation } from '../../../hooks/platform/repository.ts';
import { findBackup } from '../plan/backups.ts';
import { installationAt } from '../plan/plan.ts';
import { PROGRAM_ID, readAsset, VERSION } from '../program/program.ts';
import { readDeclined } from '../record/declined.ts';
import { foldersBelow } from '../record/folders.ts';
import { leadsOutside } from '../record/links.ts';
import { type Entry, type Installation, type InstallRecord, readRecord } from '../record/record.ts';
import type { Selection } from '../record/selection.ts';
import type { Sighting } from './entries.ts';
import { type Survey, surveyHome, surveyProgram, surveyRepository } from './survey.ts';

/** Completes the install record with what is on disk, so that every command works when the record is lost or foreign. */

/** A record that was copied with a home names the old home's files. Those may still exist, and are not ours to touch. */
function moveToThisHome(machine: Machine, record: InstallRecord): InstallRecord {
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

export interface Loaded {
  record: InstallRecord;
  /** The installations that the stored record did not have. */
  recovered: Installation[];
}

function sameSlot(a: Entry, b: Entry): boolean {
  const slot = (entry: Entry): unknown[] => {
    if (entry.kind === 'toml') return [entry.table, entry.key, entry.value];
    return 'keys' in entry ? [entry.keys, entry.follows && entry.value] : [];
  };
  return a.path === b.path && a.kind === b.kind && sameValue(slot(a), slot(b));
}

function adopt(machine: Machine, record: InstallRecord, { root, entries }: Installation, entry: Entry): void {
  const twin = entries.find((one) => sameSlot(one, entry));
  // The same file from another machine has another hash. One that the user has edited stays theirs.
  if (twin?.kind === 'file' && entry.kind === 'file' && !entry.unsure && !entry.program)
    twin.hashes = [...new Set([...twin.hashes, ...entry.hashes])];
  if (twin) return;
  entries.push(entry);
  if (entry.kind === 'litter') return;
  record.originals[entry.path] ??= findBackup(machine, entry.path) ?? null;
  record.folders = [...new Set([...record.folders, ...foldersBelow(root, entry.path)])];
}

function versionOnDisk(machine: Machine): string {
  const installed = readText(ownPath(machine, 'data', 'program', 'tersel.js'));
  return installed !== undefined && installed === readAsset('tersel.js') ? VERSION : 'unknown';
}

function surveyHomes(machine: Machine, { installations }: InstallRecord, selection?: Selection): Survey[] {
  return CLIENTS.flatMap((client) => {
    if (!client.home) return [];
    const recorded = installations.filter((one) => one.client === client.id && !one.project).map(({ root }) => root);
    const others = [client.formerHome?.(machine), selection?.configDir(client.id)].flatMap((root) => root ?? []);
    const roots = new Set([...recorded, client.home(machine), ...others]);
    // A second name for one folder is no second installation.
    return [...roots]
      .filter((root) => recorded.includes(root) || !recorded.map(realLocation).includes(realLocation(root)))
      .map((root) => surveyHome(machine, client, root));
  });
}

/** With `force`, a damaged record counts as lost. */
export function loadRecord(machine: Machine, force = false, selection?: Selection): Loaded {
  const record = moveToThisHome(machine, readRecord(machine, force));
  const recovered: Installation[] = [];
  const declined = readDeclined(machine);

  const isFree = ({ entry }: Sighting, among: Installation[]): boolean =>
    !among.some(({ entries }) =>
      entries.some((one) => one.kind === entry.kind && realLocation(one.path) === realLocation(entry.path)),
    );
  const recover = (surveys: Survey[], counts: (sighting: Sighting, survey: Survey) => boolean): void => {
    for (const survey of surveys) {
      if (installationAt(record, survey) || !survey.sightings.some((sighting) => counts(sighting, survey))) continue;
      const { client, root, project, options } = survey;
      const installation = { client, root, project, options, version: versionOnDisk(machine), entries: [] };
      for (const { entry } of survey.sightings) adopt(machine, record, installation, entry);
      record.installations.push(installation);
      recovered.push(installation);
    }
  };

  const stored = [...record.installations];
  const surveys = [surveyProgram(machine), ...surveyHomes(machine, record, selection)];
  for (const survey of surveys) {
    const installation = installationAt(record, survey);
    const sure = survey.sightings.filter(({ evidence }) => evidence === 'proof' || evidence === 'rules');
    if (installation) for (const { entry } of sure) adopt(machine, record, installation, entry);
  }
  recover(surveys, ({ evidence }) => evidence === 'proof');
  // Rules in a file that clients share show only that one of them is installed.
  recover(
    surveys.filter(({ client, onlyRules }) => onlyRules && !declined.includes(client)),
    (sighting) => sighting.evidence === 'rules' && isFree(sighting, stored),
  );
  recover(surveys, (sighting) => sighting.evidence === 'rules' && isFree(sighting, record.installations));
  // Unless the record was lost, such files are a team's, or edited ones that an uninstall has left to the user.
  if (recovered.length > 0 && stored.length === 0) {
    recover(
      [...surveys, ...surveyRepository(machine)].filter(({ client }) => !declined.includes(client)),
      (sighting) => sighting.evidence !== 'none' && isFree(sighting, record.installations),
    );
  }
  record.folders = record.folders.filter((folder) => !leadsOutside(machine, record.installations, folder));
  return { record, recovered };
}
