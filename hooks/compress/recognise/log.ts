import type { Command } from '../command/parse.ts';
import { isLogView } from '../command/view.ts';
import { findRuns, type Range } from '../kind.ts';
import { anyOf, matchLine } from '../reducer.ts';
import { sizeOf } from '../shape.ts';
import { isErrorLine } from '../signals.ts';

const LEVEL = 'TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL|SEVERE|FINE|LOG|DBG|INF|WRN';
/** Lines that only a logger writes: with a level near the start, or in the format of a well-known log. */
const LOGGED = anyOf(
  new RegExp(`^.{0,80}?(?<![\\w/.=-])(?:${LEVEL})(?:\\]|:| +\\S)`),
  /\b(?:level|lvl|severity)"?[=:] ?"?\w|^.{0,60}?\[(?:trace|debug|info|notice|warn|error)\]|^.{0,40}?\d (?:debug|info|warn):/,
  /^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}[: ][^\]]*\] "[A-Z]+ |^[IWEF]\d{4} \d\d:\d\d:\d\d|^\[ *\d+\.\d{3,}\] /,
  /^\w{3} +\d+ \d\d:\d\d:\d\d \S+ [\w./-]+(?:\[\d+\])?: |^\w{3} \d+, \d{4} \d+:\d\d:\d\d [AP]M [\w.$]+ \S+$/,
);
/** Every log line has a time or a level, and these are far quicker to look for than its whole form. */
const CUE = new RegExp(
  `\\d:\\d\\d:\\d|\\.\\d{3,}\\] |${LEVEL}|level|lvl|severity|"(?:time|ts)|info|debug|warn|trace|notice|\\[error`,
);
const STARTS_WITH_TIME = /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d/;
/** Loggers give the milliseconds as a rule, and listings seldom do. */
const FRACTION = /^.{0,12}\d\d:\d\d:\d\d[.,]\d{3}/;
const HOLDS_TIME = /\d:\d\d:\d\d|"(?:time|ts|timestamp)": ?\d/;
const TWO_WORDS = / \p{L}{2,}:? (?:.* )?\p{L}{2,}(?:[ :.,]|$)/u;
/** "imported 17" and "Loading shard 3" tell what a program is doing. */
const ACTIVITY = /^[A-Za-z]+(?:ed|ing) /;
/** Cells parted by tabs, bars or commas, or padded into columns. */
const CELLS = /\t.*\t|[|│].*[|│]|^(?:[^,"{]*,){2}[^ ]/;
const PADDED = /\S {2,}\S/;
const CONTAINER = /^[\w.-]+ +\| /;

/** These list things that have a time, which makes no log. */
const LISTING_PROGRAMS = new Set('git stat ls find ps last psql mysql sqlite3 duckdb bq tar unzip'.split(' '));
const LISTING_VERB = /^(?:ls\w?|list(?:-\S+)?|history|snapshots|query|get|describe|show|--dry-run)$/;

/** A shorter output was likely printed to be read line by line. */
const LEAST_CHARS = 2000;
const LEAST_LINES = 8;

export interface LogEvidence {
  command: Command;
  /** The program ended in a stack trace, so what it printed on the way there is its log. */
  crashed: boolean;
  /** A test runner printed it, whose results may have a level too. */
  tests?: boolean;
}

function listsThings({ pipelines }: Command): boolean {
  return pipelines.some(
    ([first]) => first && (LISTING_PROGRAMS.has(first.program) || first.args.some((arg) => LISTING_VERB.test(arg))),
  );
}

/** A time alone makes no log line, since listings have times too. It takes the command's word, or more signs. */
export function logLineTest({ command, crashed, tests }: LogEvidence): (line: string) => boolean {
  const viewsLog = isLogView(command);
  const lists = !viewsLog && listsThings(command);
  return (whole) => {
    const line = whole.slice(0, 400).replace(CONTAINER, '');
    if (viewsLog && HOLDS_TIME.test(line)) return true;
    if (lists || matchLine(CELLS, line)) return false;
    if (matchLine(LOGGED, line)) return !tests || HOLDS_TIME.test(line) || !line.startsWith('[');
    if (PADDED.test(line)) return false;
    if (STARTS_WITH_TIME.test(line)) return crashed || (FRACTION.test(line) && TWO_WORDS.test(line));
    return crashed && ACTIVITY.test(line);
  };
}

/** The stretches that are a log. A line at the margin that is none, such as a heading, ends one. */
export function findLogs(lines: readonly string[], evidence: LogEvidence): Range[] {
  if (sizeOf(lines) < LEAST_CHARS) return [];
  if (!evidence.crashed && lines.filter((line) => CUE.test(line)).length < LEAST_LINES) return [];
  const isLogLine = logLineTest(evidence);
  const logged = new Set(lines.filter(isLogLine));
  if (logged.size === 0) return [];
  const continues = (line: string): boolean => logged.has(line) || !/^\S/.test(line) || isErrorLine(line);
  return findRuns(lines, LEAST_LINES, continues).flatMap((run) => {
    const flags = lines.slice(run.start, run.end).map((line) => logged.has(line));
    const first = flags.indexOf(true);
    const last = flags.lastIndexOf(true);
    const count = flags.filter(Boolean).length;
    const end = run.start + last + 1;
    return count >= LEAST_LINES && count >= (last - first) / 4 ? { start: run.start + first, end } : [];
  });
}
