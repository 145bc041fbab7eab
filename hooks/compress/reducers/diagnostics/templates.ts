import { type Reducer, thinned } from '../../reducer.ts';

const SYSTEM =
  /^(?:In file included from | +from )?\S{0,300}?\/(?:usr\/(?:local\/)?(?:include|lib)|include\/c\+\+|[\w.]+\.sdk|sysroot)\/\S*?:/;
const PLACED = /^\S+:\d+(?::\d+)?: /;
const ASIDE =
  /^\S+: In (?:function|member function|constructor|destructor|lambda function) |^In file included from |^ +from \S+:\d+[,:]$/;

/** Folds what a C++ compiler says about the insides of system headers. Errors stay, wherever they are placed. */
export const foldTemplateNoise: Reducer = (lines) => {
  if (!lines.some((line) => PLACED.test(line) && /: (?:fatal error|error|warning): /.test(line))) return undefined;
  let inside = false;
  const kept = lines.filter((line) => {
    if (SYSTEM.test(line)) inside = !/: (?:fatal )?error: /.test(line);
    else if (!/^ *\d* *\||^\^ |^ {2}\S|: note: {3}/.test(line.slice(0, 300))) inside = false;
    return !inside && !ASIDE.test(line);
  });
  const plain = (line: string): string =>
    PLACED.test(line) ? line.replace(/ \{aka [‘'][^’']*[’']\}| \[with _.*\](?=[’'])/g, '') : line;
  return thinned(lines, kept.map(plain), 'compiler notes');
};
