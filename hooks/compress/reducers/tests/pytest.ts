import { matchLine, type Reducer, thinned } from '../../reducer.ts';

const SECTION = /^=+ (.+?) =+$/;
const TITLE = /^_+ (?:ERROR (?:at \w+ of|collecting) )?([^_ ].*?) _+$/;
const SUMMARY = /^(?:FAILED|ERROR) (\S+?(?:::(.+?))?)(?: - (.*))?$/;
const PROGRESS = /^(?:\S+\.py )?[.FEsxX]+ +\[ *\d+%\]$|^\S+\.py::.* (?:FAILED|ERROR) +\[ *\d+%\]$/;
/** The function's source around the failing line, the rule between frames, and arguments that print as an address. */
const SURROUNDINGS =
  /^ {4}|^(?:_ )+_?$|^\w+ = <[\w.]+(?: object)? (?:at 0x\w+|testMethod=\w+)>$|^> +(?:available fixtures: |use 'pytest --fixtures)/;

/** The short summary's entries by the title that their report has. */
function readSummary(lines: readonly string[]): Map<string, string> {
  const ids = new Map<string, string>();
  for (const line of lines) {
    const [, id, name] = matchLine(SUMMARY, line) ?? [];
    const title = name?.replaceAll('::', '.') ?? id;
    // Two files may each have a test of this name. Then the title stays as it is, and so does the summary.
    if (id && title) ids.set(title, ids.has(title) ? '' : id);
  }
  return ids;
}

/** Keeps of each report its title, arguments, failing lines, `E` lines, places and captured output. */
export const reducePytest: Reducer = (lines, { tests }) => {
  if (!tests || !lines.some((line) => /^=+ (?:FAILURES|ERRORS) =+$/.test(line))) return undefined;
  const ids = readSummary(lines);
  const reported = new Set<string>();
  let traceback = false;
  let inReports = false;
  const kept = lines.flatMap((line, at) => {
    const section = matchLine(SECTION, line)?.[1];
    if (section) inReports = section === 'FAILURES' || section === 'ERRORS';
    const title = inReports ? matchLine(TITLE, line)?.[1] : undefined;
    if (section || title || /^-+ Captured /.test(line)) traceback = title !== undefined;
    if (title) {
      const id = ids.get(title);
      if (id) reported.add(id);
      return `___ ${line.replace(/^_+ | _+$/g, '').replace(title, () => id || title)} ___`;
    }
    // In the short and native styles the line under a place is the failing one.
    const failing = /^\S+:\d+: in |^ +File "/.test(lines[at - 1] ?? '');
    if (traceback && !failing && (line === '' || SURROUNDINGS.test(line))) return [];
    if (traceback) return line;
    if (section) return `=== ${section} ===`;
    return matchLine(PROGRESS, line) || reported.has(matchLine(SUMMARY, line)?.[1] ?? '') ? [] : line;
  });
  const isEmptySummary = (line: string, at: number): boolean =>
    line.includes('short test summary info') && !/^[A-Z]+ /.test(kept[at + 1] ?? '');
  return thinned(
    lines,
    kept.filter((line, at) => !isEmptySummary(line, at)),
    'quoted code',
  );
};
