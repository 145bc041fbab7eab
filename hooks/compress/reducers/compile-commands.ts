import { isErrorLine } from '../signals.ts';
import { byFolder } from './paths.ts';
import type { Reducer } from './reducer.ts';

const COMPILER =
  /^(?:\[\d+\/\d+\] |libtool: compile: +)?(?:ccache )?\S{0,200}?(?:cc|[cg]\+\+|clang(?:\+\+)?|gfortran)(?:-\d+)? +-/;
const SOURCE = /^[^-].*\.(?:c|cc|cpp|cxx|m|mm|cu|f90|S)$/;

function sourceOf(line: string): string | undefined {
  const words = COMPILER.test(line) ? line.split(' ') : [];
  return words.includes('-c') && !isErrorLine(line) ? words.findLast((word) => SOURCE.test(word)) : undefined;
}

/** A verbose build prints much the same flags for every file. The first command stays, and the other files' names. */
export const foldCompileCommands: Reducer = (lines, { search }) => {
  // The command that a build tool repeats under "FAILED:" is the one to run again.
  const sources = search
    ? []
    : lines.map((line, at) => (lines[at - 1]?.startsWith('FAILED:') ? undefined : sourceOf(line)));
  const [, ...others] = sources.flatMap((source) => source ?? []);
  if (others.length < 3) return undefined;
  const first = sources.findIndex(Boolean);
  const likewise = ` likewise: ${byFolder(others.map((source) => [source])).join(' ')}`;
  return {
    lines: lines.flatMap((line, at) => (at === first ? [line, likewise] : sources[at] ? [] : line)),
    dropped: 'compiler flags',
  };
};
