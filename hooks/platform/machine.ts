import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';

/** Everything that decides where files are, so that tests can pass another machine. */
export interface Machine {
  env: Record<string, string | undefined>;
  platform: NodeJS.Platform;
  home: string;
  cwd: string;
  /** tersel's own folders as the installer saw them, for a process that lacks the variables which named them. */
  folders?: Partial<Record<FolderKind, string>>;
}

/** The installer writes this beside the installed program, if a variable had moved one of tersel's folders. */
export const FOLDERS_FILE = 'folders.json';

export function installedFolders(machine: Machine): Machine['folders'] {
  const path = [join(__dirname, FOLDERS_FILE), ownPath(machine, 'data', 'program', FOLDERS_FILE)].find(existsSync);
  if (!path) return undefined;
  try {
    const { home, folders } = JSON.parse(readFileSync(path, 'utf8'));
    // A copy that came with someone's dotfiles names the folders of another machine.
    return home === machine.home ? folders : undefined;
  } catch {
    // The installer must still run: `doctor` reports the file as out of date, and an update writes it again.
    return undefined;
  }
}

export function currentMachine(cwd: string = process.cwd()): Machine {
  const { env, platform } = process;
  // `homedir` looks at the same variable first, and loading its module would cost every hook.
  const home: string = env[platform === 'win32' ? 'USERPROFILE' : 'HOME'] || require('node:os').homedir();
  const machine = { env, platform, home, cwd };
  return { ...machine, folders: installedFolders(machine) };
}

const BASES = {
  config: { xdg: 'XDG_CONFIG_HOME', posix: '.config', windows: 'APPDATA', under: '' },
  data: { xdg: 'XDG_DATA_HOME', posix: '.local/share', windows: 'LOCALAPPDATA', under: 'data' },
  state: { xdg: 'XDG_STATE_HOME', posix: '.local/state', windows: 'LOCALAPPDATA', under: 'state' },
};

type FolderKind = keyof typeof BASES;

/** The XDG base folder. The specification has a relative value ignored. */
export function xdgFolder(machine: Machine, kind: FolderKind): string {
  const set = machine.env[BASES[kind].xdg];
  return set && isAbsolute(set) ? set : join(machine.home, BASES[kind].posix);
}

/** A path in one of tersel's own folders. */
export function ownPath(machine: Machine, kind: FolderKind, ...parts: string[]): string {
  const { xdg, windows, under } = BASES[kind];
  const installed = machine.folders?.[kind];
  if (installed && !isAbsolute(machine.env[xdg] ?? '')) return join(installed, ...parts);
  const native = machine.platform === 'win32' && !machine.env[xdg] && machine.env[windows];
  return native ? join(native, 'tersel', under, ...parts) : join(xdgFolder(machine, kind), 'tersel', ...parts);
}

/** The nearest folder, from `start` upwards, that holds one of `names`. */
export function findUp(start: string, ...names: string[]): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (names.some((name) => existsSync(join(folder, name)))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** In a worktree or a submodule `.git` is a file. An empty folder of that name, as some sandboxes leave, is no repository. */
export function repositoryRoot(start: string): string | undefined {
  const folder = findUp(start, '.git');
  if (!folder) return undefined;
  const git = join(folder, '.git');
  if (existsSync(join(git, 'HEAD')) || statSync(git).isFile()) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}

/** A hook asks several times. */
const roots = new WeakMap<Machine, string>();

/** Where `.tersel/` is looked for: the search upwards ends at the repository's root. */
export function projectRoot(machine: Machine): string {
  const known = roots.get(machine);
  if (known) return known;
  const found = [findUp(machine.cwd, '.tersel'), repositoryRoot(machine.cwd)].filter((one) => one !== undefined);
  // Both hold the working folder, so the longer path is the nearer one.
  const [root = machine.cwd] = found.sort((a, b) => b.length - a.length);
  roots.set(machine, root);
  return root;
}
