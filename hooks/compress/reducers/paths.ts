import { groupBy } from '../reducer.ts';

/** `a/b/c.ts` is `a/b/` and `c.ts`. A folder keeps its slash in its name. */
export function splitPath(path: string): [folder: string, name: string] {
  const body = path.slice(0, -1);
  const cut = Math.max(body.lastIndexOf('/'), body.lastIndexOf('\\')) + 1;
  // npm's `@scope/name/` is one name.
  const scope = path.endsWith('/') ? (/(?:^|(?<=\/))@[^/]+\/$/.exec(path.slice(0, cut))?.[0].length ?? 0) : 0;
  return [path.slice(0, cut - scope), path.slice(cut - scope)];
}

export function joinNames(names: readonly string[]): string {
  return names.join(names.some((name) => name.includes(' ')) ? ', ' : ' ');
}

/** The folder that all the paths are in, at any depth. */
export function commonFolder(paths: readonly string[]): string {
  let [folder] = splitPath(paths[0] ?? '');
  for (const path of paths)
    while (!path.startsWith(folder) || path === folder) {
      if (folder === '') return '';
      [folder] = splitPath(folder);
    }
  return folder;
}

/** One entry for each folder: `src/{a.ts b.ts}`. What follows a path (`:12`) is given apart, and stays on its name. */
export function byFolder(entries: readonly (readonly [path: string, suffix?: string])[]): string[] {
  return [...groupBy(entries, ([path]) => splitPath(path)[0])].map(([folder, group]) => {
    const names = group.map(([path, suffix = '']) => path.slice(folder.length) + suffix);
    return names.length === 1 || folder === '' ? folder + joinNames(names) : `${folder}{${joinNames(names)}}`;
  });
}
