import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CLIENTS } from '../../../clients/registry.ts';
import { isFile } from '../../../clients/shared/install/project-rules.ts';
import type { Artifact, Client } from '../../../clients/types.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { pathsIn } from '../../../hooks/platform/files.ts';
import { type Machine, ownPath, repositoryRoot } from '../../../hooks/platform/machine.ts';
import { leavesRepository, realLocation } from '../../../hooks/platform/repository.ts';
import { RULES_TITLE } from '../../../rules/text.ts';
import { findBackup } from '../plan/backups.ts';
import { orNothing, rulePaths, targetOf } from '../plan/targets.ts';
import type { Place } from '../plan/types.ts';
import { launchers, PROGRAM_ID, signsFolder } from '../program/program.ts';
import { backupPath } from '../record/record.ts';
import { type Sighting, see } from './entries.ts';

/** What is on disk in one place where tersel could be installed. */
export interface Survey extends Place {
  sightings: Sighting[];
  /** The client takes nothing there but the rules. */
  onlyRules?: boolean;
}

function look(machine: Machine, root: string, artifacts: Artifact[]): Sighting[] {
  const backupOf = (path: string): string | undefined => {
    const name = findBackup(machine, path);
    return name && readText(backupPath(machine, name));
  };
  const around = {
    root,
    artifacts,
    backupOf,
    backupsLost: !['program', 'backups'].some((name) => existsSync(ownPath(machine, 'data', name))),
  };
  return artifacts.flatMap((artifact) => orNothing(() => [see(artifact, around) ?? []].flat()));
}

export function surveyProgram(machine: Machine): Survey {
  const copies = pathsIn(ownPath(machine, 'data', 'program')).map(
    (path): Sighting => ({ entry: { kind: 'file', path, hashes: [], program: true }, evidence: 'proof' }),
  );
  const root = ownPath(machine, 'data');
  const others = look(machine, root, [...launchers(machine), signsFolder(machine)]);
  return { client: PROGRAM_ID, root, sightings: [...copies, ...others] };
}

function artifactsIn(machine: Machine, client: Client, place: Place): Artifact[] {
  const list = (where: Machine): Artifact[] => {
    const target = targetOf(where, place);
    return place.project ? [client.project.file(target)] : (client.artifacts?.(target) ?? []);
  };
  // A variable in this shell may keep a value out of an install, which says nothing about an earlier one.
  const env = Object.fromEntries(Object.entries(machine.env).filter(([name]) => /^XDG_|APPDATA$/.test(name)));
  const listed = orNothing(() => list({ ...machine, env }));
  // A damaged settings file must not hide an installation, so the defaults are tried too. This folder has no settings.
  const unset = { ...env, XDG_CONFIG_HOME: ownPath(machine, 'data', 'program') };
  return listed.length > 0 ? listed : orNothing(() => list({ ...machine, env: unset }));
}

export function surveyHome(machine: Machine, client: Client, root: string): Survey {
  const place = { client: client.id, root };
  if (!existsSync(root) || client.skip?.(root)) return { ...place, sightings: [] };
  const plain = artifactsIn(machine, client, place);
  let sightings = look(machine, root, plain);
  const options = Object.keys(client.options ?? {}).filter((option) => {
    const known = plain.map((one) => JSON.stringify(one));
    const all = artifactsIn(machine, client, { ...place, options: [option] });
    const added = all.filter((one) => !known.includes(JSON.stringify(one)));
    // An option may change a file that every install has, so only that very text shows that it was chosen.
    const extra = look(machine, root, added).filter(({ entry }) => !(entry.kind === 'file' && entry.unsure));
    const files = extra.flatMap(({ entry }) => (entry.kind === 'file' ? entry.path : []));
    sightings = [...sightings.filter(({ entry }) => !files.includes(entry.path)), ...extra];
    return extra.length > 0;
  });
  const onlyRules = rulePaths(() => plain).length === plain.length;
  return { ...place, options: options.length > 0 ? options : undefined, sightings, onlyRules };
}

/** Rules that git tracks are the team's. Without git to ask, any repository that tracks files gets that benefit. */
function isTracked({ env }: Machine, root: string, path: string): boolean {
  const args = ['-c', 'core.fsmonitor=false', 'cat-file', 'blob', `:./${basename(path)}`];
  const { error, stdout } = spawnSync('git', args, { cwd: dirname(path), env, encoding: 'utf8' });
  if (!error) return stdout.includes(RULES_TITLE);
  return isFile(join(root, '.git')) || existsSync(join(root, '.git', 'index'));
}

/** The rule files in the current repository that a plain install could have written. */
export function surveyRepository(machine: Machine): Survey[] {
  const root = repositoryRoot(machine.cwd);
  if (!root) return [];
  return CLIENTS.filter(({ home, rulesInProject }) => !home || rulesInProject).map((client) => {
    const place = { client: client.id, root, project: true };
    const sightings = look(machine, root, artifactsIn(machine, client, place)).filter(
      ({ entry: { path } }) => !leavesRepository(machine, root, path) && !isTracked(machine, root, realLocation(path)),
    );
    return { ...place, sightings };
  });
}
