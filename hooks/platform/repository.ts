import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { followLinks, statOf } from './files.ts';
import { type Machine, projectRoot, repositoryRoot } from './machine.ts';

/** A cloned repository chooses its own links, so they must not steer a write to a file outside it. */

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The path with every link resolved, also when the file or its folders are yet to be made. */
export function realLocation(path: string): string {
  const target = followLinks(path);
  if (statOf(target) || dirname(target) === target) return target;
  return join(realLocation(dirname(target)), basename(target));
}

/** Git runs what is in its own folder, so that counts as outside. A repository that holds the home is the user's. */
export function leavesRepository({ home }: Machine, root: string, path: string): boolean {
  if (!isWithin(root, path) || (isWithin(root, home) && isWithin(home, path))) return false;
  const realRoot = realLocation(root);
  const real = realLocation(path);
  const inGit = (way: string): boolean => way.toLowerCase().split(sep).includes('.git');
  return !isWithin(realRoot, real) || (inGit(relative(realRoot, real)) && !inGit(relative(root, path)));
}

/** Call this before writing to a path that may be in a project. `root` is by default the current one. */
export function assertStaysInRepository(
  machine: Machine,
  path: string,
  root = repositoryRoot(machine.cwd) ?? projectRoot(machine),
): void {
  if (!leavesRepository(machine, root, path)) return;
  throw new Error(
    `${path} leads through a link to ${realLocation(path)}, outside the repository's files, so nothing was written. Replace the link with a real file or folder, and run again.`,
  );
}
