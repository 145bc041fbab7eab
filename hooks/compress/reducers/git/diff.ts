import { argsOf } from '../../command/parse.ts';
import type { Job } from '../../reducer.ts';
import { sizeOf } from '../../shape.ts';
import type { Reduction } from '../../types.ts';
import { isGenerated, summariseLockfile } from './lockfile.ts';

const HUNK = /^@@+ [-+]\d|^@@ (?:\S.*)?$/;
const HEADER =
  /^(?:diff |index [0-9a-f]|--- |\+\+\+ |(?:new|deleted) file mode |(?:old|new) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files )/;
const NORMAL_HUNK = /^\d+(?:,\d+)?[acd]\d+(?:,\d+)?\r?$/;
/** A lockfile's hunks that are shorter than this say more than their summary would. */
const SMALL_CHARS = 1500;

function startsDiff(lines: readonly string[], at: number): boolean {
  const line = lines[at] ?? '';
  const next = lines[at + 1] ?? '';
  if (line.startsWith('--- ')) return next.startsWith('+++ ') && HUNK.test(lines[at + 2] ?? '');
  return (
    line.startsWith('diff --') ||
    (line.startsWith('diff -') && next.startsWith('--- ')) ||
    /^@@+ -\d/.test(line) ||
    (NORMAL_HUNK.test(line) && /^[<>]/.test(next))
  );
}

/** Where the diff of one file ends, if one starts at `start`. A line that may belong to it does. */
export function endOfDiff(lines: readonly string[], start: number): number | undefined {
  if (!startsDiff(lines, start)) return undefined;
  let at = start + 1;
  while (HEADER.test(lines[at] ?? '') && !lines[at]?.startsWith('diff ')) at++;
  for (; at < lines.length; at++) {
    const line = lines[at] ?? '';
    // Some tools trim the one space of an empty context line.
    const inside =
      line === '' ? /^[ +-]/.test(lines[at + 1] ?? '') : /^[ +\\<>@-]/.test(line) || NORMAL_HUNK.test(line);
    if (!inside || (line.startsWith('--- ') && startsDiff(lines, at))) break;
  }
  return at;
}

/** git names the file up to four times. */
function shortHeader(header: readonly string[]): string[] {
  const path = /^diff --git a\/(.+) b\/\1$/.exec(header[0] ?? '')?.[1];
  const names = header.filter((line) => /^(?:---|\+\+\+) /.test(line)).map((line) => line.replace(/\t.*/, ''));
  if (!path)
    return header[0]?.startsWith('diff --') || names.length === 0
      ? header.filter((line) => !line.startsWith('index '))
      : names;
  return [`diff ${path}`, ...header.slice(1).filter((line) => !/^(?:index |--- |\+\+\+ )/.test(line))];
}

/** One file's diff. Its hunks stay as they are, unless the file is generated and was not asked for by name. */
export function reduceDiff(lines: readonly string[], { command }: Job): Reduction {
  const firstHunk = lines.findIndex((line) => !HEADER.test(line));
  const header = firstHunk < 0 ? lines : lines.slice(0, firstHunk);
  const hunks = lines.slice(header.length);
  const path = /^diff --git .* b\/(.+)$/.exec(header[0] ?? '')?.[1] ?? '';
  const asked = argsOf(command).some((arg) => arg.endsWith(path.slice(path.lastIndexOf('/') + 1)));
  if (isGenerated(path) && !asked && sizeOf(hunks) > SMALL_CHARS) {
    return { lines: [...shortHeader(header), summariseLockfile(hunks)], dropped: 'changes to generated files' };
  }
  return { lines: [...shortHeader(header), ...hunks], dropped: 'diff headers' };
}
