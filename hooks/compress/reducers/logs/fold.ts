import { sizeOf } from '../../shape.ts';
import { isErrorLine, isVerdictLine, isWarningLine } from '../../signals.ts';
import { CODE_LINE, groupBy, type Reducer } from '../reducer.ts';
import { findOutliers } from './outliers.ts';
import { findTemplates, idsIn, joinByArguments, type Template, TIME } from './templates.ts';

const LEVEL = /^\W{0,2}(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?)\b|\blevel"?[=:]/i;
/** Lines with a time or a level are a log. Others may be the very data that was asked for, so it takes far more. */
const [LEAST_LOGGED, LEAST_OTHER] = [5, 20];
/** A shorter output was likely printed to be read line by line. */
const LEAST_CHARS = 2000;
/** These print records with times in them, which are no log. */
const RECORD_PRINTERS = ['git', 'stat', 'ls', 'find', 'ps', 'last', 'psql', 'mysql', 'sqlite3', 'duckdb'];
const MANY_TEMPLATES = 30;
/** A place in a file, or a row of numbers or of a table: here the numbers are the news. */
const DATA = /\.\w{1,5}[:(]\d|^[^A-Za-z\u00c0-\uffff]*$|\t.*\t|^(?:[^, ]*,){3}|\S {2,}\S.* {2,}\S|[|│].*[|│]/;
/** Code, lists and tallies are rarely noise, so it takes this many. */
const LEAST_UNLIKELY = 100;

function leastFor(line: string): number {
  if (TIME.test(line.slice(0, 80)) || LEVEL.test(line))
    return /^[-dl][-rwx]{9}|\|.*\|/.test(line) ? Number.POSITIVE_INFINITY : LEAST_LOGGED;
  if (DATA.test(line.slice(0, 400))) return Number.POSITIVE_INFINITY;
  return CODE_LINE.test(line) || /^\s*[-+>]/.test(line) || isVerdictLine(line) ? LEAST_UNLIKELY : LEAST_OTHER;
}

/** Hits were asked for one by one, so they fold only when they are many, and plainly come from a log. */
function isSearchedLog(lines: readonly string[]): boolean {
  const sample = lines.slice(0, 200);
  return (
    sample.length >= 100 &&
    sample.filter((line) => TIME.test(line.slice(0, 80)) && !CODE_LINE.test(line)).length > 0.9 * sample.length
  );
}

/** The lines just before an error, and the few that share an id with it. */
function findContext(lines: readonly string[], errors: readonly number[]): Set<number> {
  const first = errors.slice(0, 10);
  const ids = [...new Set(first.flatMap((at) => idsIn(lines[at] ?? '')))].slice(0, 20);
  const related = ids.flatMap((id) => {
    const holders = lines.flatMap((line, at) => (line.includes(id) ? at : []));
    return holders.length <= 8 ? holders.filter((at) => idsIn(lines[at] ?? '').includes(id)) : [];
  });
  return new Set([...first.map((at) => at - 1), ...related]);
}

/** An error folds only into one that is the same but for its time. */
function splitErrors(lines: readonly string[], { shape, members }: Template): Template[] {
  return [...groupBy(members, (at) => (lines[at] ?? '').replace(TIME, '')).values()].map((same) => ({
    shape,
    members: same,
  }));
}

/** Lines that differ only by time, id or number become the first of them and a count. The last and the odd ones stay. */
export const foldLog: Reducer = (lines, { search, tests, command }) => {
  if (lines.length < 12 || sizeOf(lines) < LEAST_CHARS || (search && !isSearchedLog(lines))) return undefined;
  if (
    command.pipelines.length > 0 &&
    command.pipelines.every(([first]) => RECORD_PRINTERS.includes(first?.program ?? ''))
  )
    return undefined;
  const sample = ({ members }: Template): string => lines[members[0] ?? 0] ?? '';
  const found = findTemplates(lines);
  const repeats = (one: Template): boolean => one.members.length >= LEAST_LOGGED && sample(one).length > 3;
  const timed = (): boolean => lines.filter((line) => /\d:\d\d:\d/.test(line)).length > MANY_TEMPLATES;
  if (lines.length < 4 * MANY_TEMPLATES && !found.some(repeats) && !timed()) return undefined;
  const kinds = groupBy(found, (one) => {
    const line = sample(one);
    // In a test run, alike lines without a time are likely to be the expected values of different failures.
    const reported =
      tests && leastFor(line) !== LEAST_LOGGED && /^[\s+-]|expect|actual|received|got|want|assert/i.test(line);
    if (reported || leastFor(line) === Number.POSITIVE_INFINITY) return 'data';
    // Whether "errors=0" is trouble depends on the number.
    const counted =
      /\b(?:errors?|fail(?:ed|ures?)?)\b/i.test(line) && one.members.some((at) => isErrorLine(lines[at] ?? ''));
    return counted || isErrorLine(line)
      ? 'error'
      : leastFor(line) === LEAST_LOGGED && !isWarningLine(line)
        ? 'logged'
        : 'other';
  });
  const [errors = [], logged = [], other = []] = ['error', 'logged', 'other'].map((kind) => kinds.get(kind));
  const templates = [
    ...errors.flatMap((one) => splitErrors(lines, one)),
    ...(logged.length > MANY_TEMPLATES ? joinByArguments(logged) : logged),
    ...other,
  ];
  const folding = templates.filter((one) => one.members.length >= leastFor(sample(one)));
  if (folding.length === 0) return undefined;
  const context = findContext(
    lines,
    errors.map(({ members }) => members[0] ?? 0).sort((a, b) => a - b),
  );
  const out: (string | undefined)[] = [...lines];
  for (const { members } of folding) {
    const [first = 0] = members;
    const last = members.length >= 10 || members.at(-1) === lines.length - 1 ? members.slice(-1) : [];
    const kept = new Set([first, ...last, ...findOutliers(lines, members)]);
    const gone = members.filter((at) => !kept.has(at) && !context.has(at));
    if (gone.length < 3) continue;
    for (const at of gone) out[at] = undefined;
    out[first] = `${lines[first]} [+${gone.length} alike]`;
  }
  const kept = out.filter((line) => line !== undefined);
  return kept.length < lines.length ? { lines: kept, dropped: `${lines.length - kept.length} alike lines` } : undefined;
};
