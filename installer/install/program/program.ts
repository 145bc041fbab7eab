import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonFile, ownFile } from '../../../clients/shared/install/artifacts.ts';
import type { Artifact, OwnFile, Target } from '../../../clients/types.ts';
import { heardFolder } from '../../../hooks/conversation/heard.ts';
import { listFolder } from '../../../hooks/platform/files.ts';
import { FOLDERS_FILE, type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { version } from '../../../package.json';
import { posixHookLauncher, posixLauncher, windowsLauncher } from './launchers.ts';

export const VERSION: string = version;

/** The id under which the program's own files are recorded, beside those of the clients. */
export const PROGRAM_ID = 'tersel';

/** A file of the running build, wherever that is: the npx cache, a clone, or the installed copy. */
export function readAsset(name: string): string {
  return readFileSync(join(__dirname, name), 'utf8');
}

export function launcherFolder({ home }: Machine): string {
  return join(home, '.local', 'bin');
}

export function hookCommand(machine: Machine, client: string): Target['hook'] {
  if (machine.platform !== 'win32') return [ownPath(machine, 'data', 'hook'), client];
  // A bare first word and forward slashes are what sh, cmd and PowerShell all accept.
  return ['node', ownPath(machine, 'data', 'program', `hook-${client}.js`).replaceAll('\\', '/')];
}

export function launchers(machine: Machine): OwnFile[] {
  const folder = ownPath(machine, 'data', 'program');
  const entry = join(folder, 'tersel.js');
  const path = join(launcherFolder(machine), 'tersel');
  const ifTaken = `it is not tersel's launcher. The program itself is: node "${entry}"`;
  if (machine.platform === 'win32') return [{ ...ownFile(`${path}.cmd`, windowsLauncher(entry)), ifTaken }];
  return [
    {
      ...ownFile(ownPath(machine, 'data', 'hook'), posixHookLauncher(process.execPath, folder)),
      executable: true,
      program: true,
    },
    { ...ownFile(path, posixLauncher(process.execPath, entry)), executable: true, ifTaken },
  ];
}

/** A client that is started from a desktop lacks the shell's XDG variables, and its hooks must find the same files. */
function movedFolders(machine: Machine): OwnFile[] {
  const { home, platform, cwd, env } = machine;
  const plain = { home, platform, cwd, env: { APPDATA: env.APPDATA, LOCALAPPDATA: env.LOCALAPPDATA } };
  const moved = (['config', 'data', 'state'] as const).filter(
    (kind) => ownPath(machine, kind) !== ownPath(plain, kind),
  );
  if (moved.length === 0) return [];
  const folders = Object.fromEntries(moved.map((kind) => [kind, ownPath(machine, kind)]));
  const file = jsonFile(ownPath(machine, 'data', 'program', FOLDERS_FILE), { version: 1, home, folders });
  return [{ ...file, program: true }];
}

/** The hooks fill this folder, and it goes with the program. */
export function signsFolder(machine: Machine): Artifact {
  return { kind: 'litter', path: heardFolder(machine) };
}

/** A copy of the program that outlives the npx cache, and the launchers that start it. */
export function programArtifacts(machine: Machine): Artifact[] {
  const folder = ownPath(machine, 'data', 'program');
  const names = listFolder(__dirname).filter((name) => /\.(?:js|json|py)$/.test(name) && name !== FOLDERS_FILE);
  const copies = names.map((name): Artifact => ({ ...ownFile(join(folder, name), readAsset(name)), program: true }));
  return [...copies, ...movedFolders(machine), ...launchers(machine), signsFolder(machine)];
}
