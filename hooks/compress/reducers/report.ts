import { anyOf, matchLine } from '../reducer.ts';
import { isFrameLine, NUMBERED_FRAME } from './frames.ts';
import { NATIVE_ERROR } from './powershell.ts';
import { isProgressLine } from './progress.ts';

/** A place in a file with a severity or a rule's code, in the layouts of compilers and linters. */
const DIAGNOSTIC = anyOf(
  /^(?:\[\w+\] | {2})?\S+(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\])(?::| -)? +(?:(?:fatal )?error|warning|[A-Z]{1,4}\d{3,4}|[CWEF]:|lint\/)/,
  /^\s*(?:-->|[╭,┌][─-]\[?) ?\S+:\d+:\d+|^ +\d+:\d+ +(?:error|warning|[✖⚠]) |^In .+ line \d+:$|^[ew]: \S+:\d/,
);
const PLACE = /^\S+\.\w+:\d+:\d+: \S/;
const GIT =
  /^(?:Changes to be committed|Changes not staged for commit|Unmerged paths|Untracked files):$|^commit [0-9a-f]{40}|^ \d+ files? changed, /;

const count = (lines: readonly string[], test: (line: string) => unknown): number => lines.filter(test).length;

export function holdsStackTrace(lines: readonly string[]): boolean {
  return count(lines, (line) => isFrameLine(line) || matchLine(NUMBERED_FRAME, line)) >= 2;
}

export function holdsDiagnostics(lines: readonly string[], failed: boolean): boolean {
  return lines.some((line) => matchLine(DIAGNOSTIC, line) || (failed && matchLine(PLACE, line)));
}

/** Whether the text itself shows that a compiler, a linter, git or a crashing program printed it. */
export function looksLikeReport(lines: readonly string[], failed: boolean): boolean {
  return (
    holdsDiagnostics(lines, failed) ||
    lines.some((line) => matchLine(GIT, line) || line.includes(NATIVE_ERROR)) ||
    holdsStackTrace(lines) ||
    count(lines, isProgressLine) >= 10
  );
}
