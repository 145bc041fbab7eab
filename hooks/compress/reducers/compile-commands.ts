import { groupBy, type Reducer, thinned } from '../reducer.ts';
import { isErrorLine } from '../signals.ts';
import { byFolder, splitPath } from './paths.ts';

const COMPILER =
  /^(?:\[\d+\/\d+\] |libtool: compile: +)?(?:ccache )?\S{0,200}?(?:cc|[cg]\+\+|clang(?:\+\+)?|gfortran)(?:-\d+)? +-/;
const SOURCE = /^[^-].*\.(?:c|cc|cpp|cxx|m|mm|cu|f90|S)$/;

function compiledFile(line: string): string | undefined {
  const words = COMPILER.test(line) ? line.split(' ') : [];
  return words.includes('-c') && !isErrorLine(line) ? words.findLast((word) => SOURCE.test(word)) : undefined;
}

/** The command without its counter and the words that name the file or its object. */
function flagsOf(line: string, source: string): string {
  const stem = splitPath(source)[1].replace(/\.\w+$/, '.');
  const words = line.replace(/^\[\d+\/\d+\] /, '').split(' ');
  return words.filter((word) => word.startsWith('-D') || !word.includes(stem)).join(' ');
}

/** Of the commands with the same flags the first stays, with the other files' names. */
export const foldCompileCommands: Reducer = (lines) => {
  const commands = lines.flatMap((line, at) => {
    // The command that a build tool repeats under "FAILED:" is the one to run again.
    const source = lines[at - 1]?.startsWith('FAILED:') ? undefined : compiledFile(line);
    return source ? { at, source, flags: flagsOf(line, source) } : [];
  });
  const out: (string | string[])[] = [...lines];
  for (const [first, ...others] of groupBy(commands, ({ flags }) => flags).values()) {
    if (!first || others.length < 2) continue;
    const files = byFolder(others.map(({ source }) => [source]));
    out[first.at] = [lines[first.at] ?? '', ` same flags for: ${files.join(' ')}`];
    for (const { at } of others) out[at] = [];
  }
  return thinned(lines, out.flat(), 'repeated compiler flags');
};
