import { type Reducer, thinned } from '../../reducer.ts';

const SYSTEM =
  /^(?:In file included from | +from )?\S{0,300}?\/(?:usr\/(?:local\/)?(?:include|lib)|include\/c\+\+|[\w.]+\.sdk|sysroot)\/\S*?:/;
const PLACED = /^\S+:\d+(?::\d+)?: /;
const SEVERE = /: (?:fatal error|error|warning): /;
const INCLUDED = /^In file included from |^ +from \S+:\d+[,:]$/;
const ASIDE = /^\S+: In (?:function|member function|constructor|destructor|lambda function) /;

/** Where a system header fails and no use of it is named, the line that included it is the only place in the project. */
function isOnlyPlace(lines: readonly string[], at: number): boolean {
  const next = lines.slice(at + 1, at + 30).find((line) => PLACED.test(line)) ?? '';
  return SEVERE.test(next) && SYSTEM.test(next);
}

/** Folds what a C++ compiler says about the insides of system headers. Errors and warnings stay, wherever they are. */
export const foldTemplateNoise: Reducer = (lines) => {
  if (!lines.some((line) => PLACED.test(line) && SEVERE.test(line))) return undefined;
  let inside = false;
  const kept = lines.filter((line, at) => {
    if (SYSTEM.test(line)) inside = !SEVERE.test(line);
    else if (!/^ *\d* *\||^\^ |^ {2}\S|: note: {3}/.test(line.slice(0, 300))) inside = false;
    return !inside && !ASIDE.test(line) && (!INCLUDED.test(line) || isOnlyPlace(lines, at));
  });
  const plain = (line: string): string =>
    PLACED.test(line) ? line.replace(/ \{aka [‘'][^’']*[’']\}| \[with _.*\](?=[’'])/g, '') : line;
  return thinned(lines, kept.map(plain), 'compiler notes');
};
