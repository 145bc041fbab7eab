import { join } from 'node:path';
import { BUILT_IN_FILTERS } from '../../compress/filters/built-in.ts';
import { type Filter, parseFilter } from '../../compress/filters/schema.ts';
import { hashText } from '../../compress/hash.ts';
import { readText } from '../../platform/encoding.ts';
import { errorText, listFolder, writePrivate } from '../../platform/files.ts';
import { parseObject } from '../../platform/jsonc/parse.ts';
import { type Machine, ownPath, projectRoot } from '../../platform/machine.ts';

export interface FilterFile {
  path: string;
  text: string;
}

export function userFilterFolder(machine: Machine): string {
  return ownPath(machine, 'config', 'filters');
}

export function projectFilterFolder(machine: Machine): string {
  return join(projectRoot(machine), '.tersel', 'filters');
}

export function readFilterFiles(folder: string): FilterFile[] {
  const names = listFolder(folder).filter((name) => name.endsWith('.json'));
  return names.sort().map((name) => ({ path: join(folder, name), text: readText(join(folder, name)) ?? '' }));
}

export function filterIn({ path, text }: FilterFile): Filter {
  const value = parseObject(path, text);
  try {
    return parseFilter(value);
  } catch (error) {
    throw new Error(`${path}: ${errorText(error)}`);
  }
}

export function trustPath(machine: Machine): string {
  return ownPath(machine, 'data', 'trusted', `${hashText(projectFilterFolder(machine))}.json`);
}

/** Trust is a copy of the very files that were trusted, so any later change to them ends it. */
function trustText(files: readonly FilterFile[]): string {
  return JSON.stringify({ version: 1, files });
}

export function isTrusted(machine: Machine, files: readonly FilterFile[]): boolean {
  return readText(trustPath(machine)) === trustText(files);
}

export function trustFilters(machine: Machine, files: readonly FilterFile[]): void {
  writePrivate(trustPath(machine), trustText(files));
}

/** Project, then user, then built in, by id. A file that cannot be used is left out, and named in `problems`. */
export function loadFilters(machine: Machine): { filters: readonly Filter[]; problems: string[] } {
  const project = readFilterFiles(projectFilterFolder(machine));
  const files = [
    ...(project.length > 0 && isTrusted(machine, project) ? project : []),
    ...readFilterFiles(userFilterFolder(machine)),
  ];
  const problems: string[] = [];
  const own = files.flatMap((file) => {
    try {
      return filterIn(file);
    } catch (error) {
      problems.push(errorText(error));
      return [];
    }
  });
  if (own.length === 0) return { filters: BUILT_IN_FILTERS, problems };
  return {
    filters: [...own, ...BUILT_IN_FILTERS].filter(
      (filter, at, all) => all.findIndex(({ id }) => id === filter.id) === at,
    ),
    problems,
  };
}
