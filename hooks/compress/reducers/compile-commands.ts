import type { Reducer } from '../reducer.ts';
import { isErrorLine } from '../signals.ts';
import { byFolder } from './paths.ts';

const COMPILER =
  /^(?:\[\d+\/\d+\] |libtool: compile: +)?(?:ccache )?\S{0,200}?(?:cc|[cg]\+\+|clang(?:\+\+)?|gfortran)(?:-\d+)? +-/;
const SOURCE = /^[^-].*\.(?:c|cc|cpp|cxx|m|mm|cu|f90|S)$/;

function compiledFile(line: string): string | undefined {
  const words = COMPILER.test(line) ? line.split(' ') : [];
  return words.includes('-c') && !isErrorLine(line) ? words.findLast((word) => SOURCE.test(word)) : undefined;
}

/** A verbose build prints much the same flags for every file. The first command stays, and the other files' names. */
export const foldCompileCommands: Reducer = (lines) => {
  // The command that a build tool repeats under "FAILED:" is the one to run again.
  const sources = lines.map((line, at) => (lines[at - 1]?.startsWith('FAILED:') ? undefined : compiledFile(line)));
  const [, ...others] = sources.flatMap((source) => source ?? []);
  if (others.length < 3) return undefined;
  const first = sources.findIndex(Boolean);
  const note = ` commands for other files: ${byFolder(others.map((source) => [source])).join(' ')}`;
  const kept = lines.flatMap((line, at) => {
    if (at === first) return [line, note];
    return sources[at] ? [] : line;
  });
  return { lines: kept, dropped: 'compiler flags' };
};
