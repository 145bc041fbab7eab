import type { Command } from '../command/parse.ts';
import { isLogView } from '../command/view.ts';
import { findRuns, type Range } from '../kind.ts';
import { anyOf, matchLine } from '../reducer.ts';
import { sizeOf } from '../shape.ts';
import { isErrorLine, isLoudError } from '../signals.ts';

const LEVEL = 'TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL|SEVERE|FINE|LOG|DBG|INF|WRN';
const HAS_LEVEL = anyOf(
  new RegExp(`^.{0,80}?(?<![\\w/.=-])(?:${LEVEL})(?:\\]|:| +\\S)`),
  /\b(?:level|lvl|severity)"?[=:] ?"?\w|^.{0,60}?\[(?:trace|debug|info|notice|warn|error)\]|^.{0,40}?\d (?:debug|info|warn):/,
);
/** The formats of web servers, glog, the kernel, syslog and Java. */
const WELL_KNOWN = anyOf(
  /^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}[: ][^\]]*\] "[A-Z]+ |^[IWEF]\d{4} \d\d:\d\d:\d\d|^\[ *\d+\.\d{3,}\] /,
  /^\w{3} +\d+ \d\d:\d\d:\d\d \S+ [\w./-]+(?:\[\d+\])?: |^\w{3} \d+, \d{4} \d+:\d\d:\d\d [AP]M [\w.$]+ \S+$/,
);
/** Every log line has a time or a level, and these are far quicker to look for than its whole form. */
const CUE = new RegExp(
  `\\d:\\d\\d:\\d|\\.\\d{3,}\\] |${LEVEL}|level|lvl|severity|"(?:time|ts)|info|debug|warn|trace|notice|\\[error`,
);
const STARTS_WITH_TIME = /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d/;
const HOLDS_TIME = /\d:\d\d:\d\d|"(?:time|ts|timestamp)": ?\d/;
/** "imported 17" and "Loading shard 3" tell what a program is doing. */
const ACTIVITY = /^[A-Za-z]+(?:ed|ing) /;
/** Cells parted by tabs, bars or commas, or padded into columns. */
const CELLS = /\t.*\t|[|│].*[|│]|^(?:[^,"{]*,){2}[^ ]/;
const PADDED = /\S {2,}\S/;
const CONTAINER = /^[\w.-]+ +\| /;

/** A shorter output was likely printed to be read line by line. */
const LEAST_CHARS = 2000;
/** What a program logs in a run without trouble may well be its result, so that takes more. */
const LEAST_QUIET_CHARS = 8000;
const LEAST_LINES = 8;

interface LogEvidence {
  command: Command;
  /** The program ended in a stack trace, so what it printed on the way there is its log. */
  crashed: boolean;
}

/** Findings have levels and listings have times, so it takes both, unless the command or a crash says that it is a log. */
function logLineTest({ command, crashed }: LogEvidence): (line: string) => boolean {
  const viewsLog = isLogView(command);
  return (whole) => {
    const line = whole.slice(0, 400).replace(CONTAINER, '');
    const timed = HOLDS_TIME.test(line);
    if (viewsLog && timed) return true;
    if (matchLine(CELLS, line)) return false;
    if (matchLine(HAS_LEVEL, line) && (timed || viewsLog || crashed)) return true;
    if (matchLine(WELL_KNOWN, line)) return true;
    return crashed && !PADDED.test(line) && (STARTS_WITH_TIME.test(line) || ACTIVITY.test(line));
  };
}

/** The stretches that are a log. A line at the margin that is none, such as a heading, ends one. */
export function findLogs(lines: readonly string[], evidence: LogEvidence): Range[] {
  const size = sizeOf(lines);
  if (size < LEAST_CHARS) return [];
  if (!evidence.crashed && lines.filter((line) => CUE.test(line)).length < LEAST_LINES) return [];
  const isShort = size < LEAST_QUIET_CHARS && !evidence.crashed && !isLogView(evidence.command);
  if (isShort && !lines.some(isLoudError)) return [];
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
