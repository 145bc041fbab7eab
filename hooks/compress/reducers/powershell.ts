import { type Reducer, thinned } from '../reducer.ts';

export const NATIVE_ERROR = 'FullyQualifiedErrorId : NativeCommandError';

/** The position, the command, its underline and the category, some of which may be wrapped. */
const MAX_WRAPPER_LINES = 8;

/** Windows PowerShell dresses a program's standard error as an error record. The program's own line stays. */
export const dropErrorRecords: Reducer = (lines) => {
  const out: (string | never[])[] = [...lines];
  for (const [end, line] of lines.entries()) {
    if (!line.trimEnd().endsWith(NATIVE_ERROR)) continue;
    const from = Math.max(0, end - MAX_WRAPPER_LINES);
    const underline = from + lines.slice(from, end).findLastIndex((one) => /^\+ +~+\s*$/.test(one));
    if (underline < from || !lines[underline - 1]?.startsWith('+ ')) continue;
    out.fill([], Math.max(0, underline - 2), lines[end + 1]?.trim() === '' ? end + 2 : end + 1);
  }
  return thinned(lines, out.flat(), "PowerShell's error records");
};
