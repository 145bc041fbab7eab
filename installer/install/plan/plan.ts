import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { hasRules } from '../../../clients/shared/install/project-rules.ts';
import type { Artifact } from '../../../clients/types.ts';
import { readBytes, statOf } from '../../../hooks/platform/files.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { assertStaysInRepository, leavesRepository, realLocation } from '../../../hooks/platform/repository.ts';
import { lineOf } from '../edits/toml.ts';
import { missingFolders } from '../record/folders.ts';
import { leadsOutside, leftOutsideNote } from '../record/links.ts';
import { backupPath, type Entry, hashBytes, type Installation, type InstallRecord } from '../record/record.ts';
import { keptCopy } from './backups.ts';
import { planBlock } from './block.ts';
import { planOwnFile } from './own-file.ts';
import { findTraces } from './traces.ts';
import { planTrimmed } from './trimmed.ts';
import type { Goal, PathPlan, PathState, Place, Plan } from './types.ts';
import { planJson, planToml } from './user-file.ts';

const TRACE_REMOVED = 'removes the entries that the client made for tersel';

/** The mode counts for root too, whom the system would let write. */
function forbidsWriting(path: string): boolean {
  const mode = statOf(path)?.mode;
  if (mode === undefined) return false;
  try {
    accessSync(path, constants.W_OK);
    return (mode & 0o200) === 0;
  } catch {
    return true;
  }
}

/** A file is replaced through a draft beside it, so its folder must be writable as well. */
function isReadOnly(path: string): boolean {
  const real = realLocation(path);
  const [firstMissing = real] = missingFolders(dirname(real));
  return forbidsWriting(real) || forbidsWriting(dirname(firstMissing));
}

function describe(part: Artifact | Entry): string {
  if (part.kind === 'toml') return `${lineOf(part)} in [${part.table.join('.')}]`;
  if (!('keys' in part)) return part.kind === 'block' ? "tersel's block of rules" : 'the file';
  return `${part.keys.join('.')} ${part.kind === 'item' ? '+=' : '='} ${JSON.stringify(part.value)}`;
}

/** Says enough for a user whose settings are generated, as under Nix, to make the change at their source. */
function leftOutNote(path: string, wanted: Artifact[], had: Entry[]): string {
  const what = wanted.length > 0 ? 'left out' : 'not removed';
  const parts = (wanted.length > 0 ? wanted : had).map(describe).join('; ');
  return `${path} is read-only, so this was ${what}: ${parts}. Make the change yourself, or make it writable and run again.`;
}

export function sameBytes(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

export function samePlace(a: Place, b: Place): boolean {
  return a.client === b.client && a.root === b.root;
}

export function installationAt(record: InstallRecord, place: Place): Installation | undefined {
  return record.installations.find((one) => samePlace(one, place));
}

function ofKind<T extends { kind: string }, Kind extends T['kind']>(parts: T[], ...kinds: Kind[]) {
  return parts.filter((one): one is Extract<T, { kind: Kind }> => kinds.some((kind) => kind === one.kind));
}

function planPath(state: PathState, wanted: Artifact[], had: Entry[]): PathPlan {
  const { kind } = wanted[0] ?? had[0] ?? {};
  if (kind === 'file') return planOwnFile(state, ofKind(wanted, kind)[0], ofKind(had, kind)[0]);
  if (kind === 'block') return planBlock(state, ofKind(wanted, kind)[0], ofKind(had, kind));
  if (kind === 'toml') return planToml(state, ofKind(wanted, kind), ofKind(had, kind));
  return planJson(state, ofKind(wanted, 'property', 'item'), ofKind(had, 'property', 'item'));
}

/** False where `--force` replaces a file or an edit of the user's, and where an uninstall brings their file back. */
function isOwnOrAbsent({ current, original }: PathState, had: Entry[]): boolean {
  if (original) return false;
  return !current || had.some((entry) => entry.kind === 'file' && entry.hashes.includes(hashBytes(current)));
}

/**
 * Works out, without writing, what takes one installation from its record to its goal. Install, update, uninstall,
 * dry run and doctor all read this. It throws before anything is changed if a file cannot be used.
 */
export function makePlan(machine: Machine, record: InstallRecord, goal: Goal, force: boolean): Plan {
  const installation = installationAt(record, goal);
  const recorded = installation?.entries ?? [];
  // An installation that could never take the rules out of a file must not keep another from doing so.
  const others = record.installations
    .filter((one) => !samePlace(one, goal))
    .flatMap((one) => one.entries.filter(({ path }) => !leadsOutside(machine, [one], path)));
  const realPaths = others.map(({ path }) => realLocation(path));
  const { client, root, project = installation?.project, options } = goal;
  const { trimmed, edits } = planTrimmed(goal, installation);
  const artifacts = [...goal.artifacts, ...edits];
  const isRemoval = artifacts.length === 0;
  const traces = !project && (isRemoval || !installation) ? findTraces(machine, goal) : [];
  const namedBefore = installation ? (installation.namedBefore ?? []) : traces.map(({ name }) => name);
  const leaving = traces.filter(({ name, path }) => !namedBefore.includes(name) && !isReadOnly(path));
  const plan: Plan = {
    client,
    root,
    project,
    options,
    changes: [],
    entries: [],
    trimmed,
    namedBefore,
    litter: [],
    notes: [],
    leftOut: [],
    leftOutside: [],
  };
  for (const path of new Set([...artifacts, ...recorded, ...leaving].map((one) => one.path))) {
    const at = <T extends { path: string }>(list: T[]): T[] => list.filter((one) => one.path === path);
    const wanted = at(artifacts);
    const had = at(recorded);
    if (goal.trim && !goal.trim.paths.includes(path)) {
      plan.entries.push(...had);
      continue;
    }
    const first = wanted[0] ?? had[0];
    const outside = project && leavesRepository(machine, root, path);
    if (first?.kind === 'litter') {
      if (wanted.length > 0) plan.entries.push(first);
      else if (!outside) plan.litter.push(path);
      continue;
    }
    const real = realLocation(path);
    // Several clients can read one file, also through a symlink. It stays for as long as one of them is installed.
    const shared = others.filter(
      (one, index) => !('keys' in one) && one.kind === first?.kind && realPaths[index] === real,
    );
    if (wanted.length === 0 && shared.length > 0) continue;
    const backup = record.originals[path];
    if (outside && wanted.length === 0) {
      if (!hasRules(path)) continue;
      // The backup of a replaced file is its only copy, and lasts only as long as the entry does.
      const onlyCopy = first?.kind === 'file' && backup ? backupPath(machine, backup) : undefined;
      if (onlyCopy) plan.entries.push(...had);
      plan.leftOutside.push(leftOutsideNote(path, onlyCopy));
      continue;
    }
    // An approval is known by its hook's place, so it stays for as long as a read-only file keeps the hook.
    const trace = plan.leftOut.length === 0 ? at(leaving)[0] : undefined;
    const before = trace?.before ?? readBytes(path);
    const state = {
      path,
      current: trace?.without ?? before,
      original: backup && !outside ? readBytes(backupPath(machine, backup)) : undefined,
      force,
      project,
    };
    const { after, entries, notes = [], displaced } = planPath(state, wanted, [...had, ...shared]);
    const changed = !sameBytes(before, after);
    if (changed && project && wanted.length > 0) assertStaysInRepository(machine, path, root);
    if (changed && isReadOnly(path)) {
      const note = leftOutNote(path, wanted, had);
      // A client would load half of a plugin, so only the user's files and the optional ones can be left out.
      if (goal.trim || wanted.some((one) => one.kind === 'file' && !one.ifTaken)) throw new Error(note);
      plan.leftOut.push(note);
      plan.entries.push(...had);
      continue;
    }
    plan.entries.push(...entries);
    plan.notes.push(...notes);
    if (!changed) continue;
    const { executable, program } = (first ?? {}) as { executable?: boolean; program?: boolean };
    const kept = displaced ? keptCopy(machine, path, displaced) : undefined;
    const own = first?.kind === 'file' && !project && !kept && (program || isOwnOrAbsent(state, had));
    plan.changes.push({ path, before, after, executable, program, own, kept, edits: trace && [TRACE_REMOVED] });
  }
  return plan;
}
