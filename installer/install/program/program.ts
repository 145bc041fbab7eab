import { readFileSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { jsonFile, ownFile } from '../../../clients/shared/install/artifacts.ts';
import { posixQuote } from '../../../clients/shared/install/quote.ts';
import { HANDLED_BY_PLUGIN, RESULT_HOOK } from '../../../clients/shared/runtime/resident-protocol.ts';
import type { Artifact, OwnFile, Target } from '../../../clients/types.ts';
import { heardFolder } from '../../../hooks/conversation/heard.ts';
import { listFolder } from '../../../hooks/platform/files.ts';
import { FOLDERS_FILE, type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { version } from '../../../package.json';

/** Where version managers and package managers keep Node, for when the recorded one has been upgraded away. */
const NODE_PLACES = [
  '"${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node',
  '"$HOME"/.local/share/fnm/node-versions/*/installation/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.volta/bin/node',
  '/opt/homebrew/bin/node',
  '/usr/local/bin/node',
  '/usr/bin/node',
];

/** A hook needs neither a pool of threads nor the real path of its file. Every Node since 10 has these flags. */
const QUICK_START = '--v8-pool-size=1 --preserve-symlinks-main';

/** Without Node it exits with 1, because clients take 2, and some take 127, as an order to block the prompt. */
function findNode(node: string): string {
  return `node=${posixQuote(node)}
[ -x "$node" ] || node=$(command -v node) || for found in \\
  ${NODE_PLACES.join(' \\\n  ')}; do
  [ -x "$found" ] && node=$found
done
if [ ! -x "$node" ]; then
  echo 'tersel: Node.js was not found. Install Node 18 or later, then run: tersel update' >&2
  exit 1
fi`;
}

function posixLauncher(node: string, entry: string): string {
  return `#!/bin/sh\n# Starts tersel.\n${findNode(node)}\nexec "$node" ${posixQuote(entry)} "$@"\n`;
}

export function posixHookLauncher(node: string, programFolder: string): string {
  return `#!/bin/sh
# Starts tersel's hook for the client named by the first argument.
# A plugin inside the client has taken this result, so there is no need to start Node.
[ "$2" = ${RESULT_HOOK} ] && [ "$${HANDLED_BY_PLUGIN}" = "$PPID" ] && exit 0
${findNode(node)}
# This is meant for the user's own programs, and would slow or break every hook.
unset NODE_OPTIONS
script=${posixQuote(programFolder)}"/hook-$1.js"
shift
# tersel's tools may fetch. Nothing else needs certificates or TLS settings, which are slow to load.
case $1 in mcp | tool) exec "$node" "$script" "$@" ;; esac
unset NODE_EXTRA_CA_CERTS
exec "$node" ${QUICK_START} --openssl-config=/dev/null "$script" "$@"
`;
}

/** cmd reads a batch file in the console's code page, which would garble the name of a home such as Zoë's. */
export function windowsLauncher(folder: string, entry: string): string {
  const way = win32.relative(folder, entry).replaceAll('%', '%%');
  return `@node "${win32.isAbsolute(way) ? '' : '%~dp0'}${way}" %*\r\n`;
}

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
  if (machine.platform === 'win32')
    return [{ ...ownFile(`${path}.cmd`, windowsLauncher(launcherFolder(machine), entry)), ifTaken }];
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
