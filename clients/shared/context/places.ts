import { readdirSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Machine, repositoryRoot } from '../../../hooks/platform/machine.ts';
import { isWithin } from '../../../hooks/platform/repository.ts';

/** Enough for any real rules or skills folder, and an end to a loop of symlinks. */
const MAX_DEPTH = 4;
/** In a rules folder these hold what runs on demand. */
const ON_DEMAND = new Set(['node_modules', 'workflows', 'hooks']);

/** What cannot be looked at, a client cannot load either. */
export function visible(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const repositoryOf = ({ cwd }: Machine): string => repositoryRoot(cwd) ?? cwd;

function filesUnder(folder: string, depth = 0): string[] {
  if (depth > MAX_DEPTH || !visible(folder)?.isDirectory()) return [];
  const names = readdirSync(folder).filter((name) => !name.startsWith('.') && !ON_DEMAND.has(name));
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    return visible(path)?.isFile() ? [path] : filesUnder(path, depth + 1);
  });
}

function fromTop(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [...fromTop(dirname(folder)), folder];
}

/** The files at a place, written as in `sources.ts`. */
export function filesAt(place: string, machine: Machine, clientHome?: string): string[] {
  const root = repositoryOf(machine);
  const starts: Record<string, string[]> = {
    '~': [machine.home],
    $: clientHome ? [clientHome] : [],
    '.': [root],
    '+': fromTop(machine.cwd).filter((folder) => isWithin(root, folder)),
    '^': fromTop(machine.cwd),
  };
  const names = place.slice(2);
  return (starts[place.charAt(0)] ?? []).flatMap((start) => {
    if (names.endsWith('/')) return filesUnder(join(start, names));
    const paths = names
      .split('|')
      .map((name) => (name.startsWith('~/') ? join(machine.home, name.slice(2)) : join(start, name)));
    return paths.find((path) => visible(path)?.isFile()) ?? [];
  });
}
