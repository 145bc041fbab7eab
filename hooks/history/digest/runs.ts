import { labelOf } from '../../compress/command/label.ts';
import { type Command, runs } from '../../compress/command/parse.ts';
import { isFileView } from '../../compress/command/view.ts';
import { isTestCommand } from '../../compress/reducers/tests/detect.ts';
import { isErrorLine, isVerdictLine } from '../../compress/signals.ts';
import { asText } from '../../values.ts';
import { type Entry, hasFailed, type Task } from '../model.ts';
import { clip, shownText } from '../text.ts';
import { isPassingLine, type Tally, talliesIn } from './tallies.ts';

/** Says how a command ended, by its exit status and its runner's tally. It never judges one run by another. */

/** For these, status 1 is an answer and not an error. */
const ASKERS = ['grep', 'rg', 'diff', 'cmp', 'test', '[', 'which', 'command', 'pgrep', 'git grep', 'git diff'];
/** These only look at something, or stand around the work in a chain. */
const INCIDENTAL = /^(?:cd|echo|printf|ls|pwd|wc|date|cat|head|tail|grep|rg|git (?:status|log|diff|show|add))$/;
const STILL_RUNNING =
  /^(?:Process running with session ID|Script running with cell ID|Command running in background|<status>running<)|"session_id": ?\d|is still running after \d/m;
/** After any of these, the exit status is that of something else. */
const HIDES_STATUS = /[|;\n]|(?<![&>])&(?![&>])/;
const COMMAND_CHARS = 70;

export interface Run {
  command: string;
  /** The programs that did its work, with no argument that could be a secret. */
  programs: string[];
  isTest: boolean;
  /** Absent where neither the status nor a tally tells. */
  outcome?: 'passed' | 'failed';
  /** How it ended, mostly in the tool's own words. */
  result: string;
  /** The record that started it, where a later one tells its end. */
  started?: number;
}

/** The two ends of an output, where tallies and errors are. */
function endLines(output: string): string[] {
  const text = output.length > 12_000 ? `${output.slice(0, 4000)}\n${output.slice(-8000)}` : output;
  return text.split('\n').flatMap((line) => clip(line, 200) || []);
}

function describePass(tallies: Tally[], lines: string[]): string {
  const passes = tallies.filter(({ outcome }) => outcome === 'passed').map(({ line }) => line);
  const line = passes.findLast((one) => /pass/i.test(one)) ?? passes.at(-1);
  if (line === undefined) return tallies.at(-1)?.line ?? lines.findLast(isVerdictLine) ?? lines.at(-1) ?? 'no output';
  return /passed/i.test(line) ? line : `passed: ${line}`;
}

function findCause(lines: string[]): string | undefined {
  const errors = lines.filter(
    (line) => isErrorLine(line) && !isPassingLine(line) && !/^(?:Exit code|Traceback)/.test(line),
  );
  return errors.find((line) => /(?:error|exception)\b.{0,12}: /i.test(line)) ?? errors[0];
}

/** The line that best says why a call failed. */
export function causeOf(entry: Entry): string {
  const lines = endLines(shownText(entry));
  return findCause(lines) ?? lines.at(-1) ?? 'no output';
}

function identify(entry: Entry, command: Command): Pick<Run, 'command' | 'programs' | 'isTest'> {
  const steps = command.pipelines.map((pipeline) => ({ ...command, pipelines: [pipeline] }));
  const work = steps.filter((step) => !isFileView(step) && !INCIDENTAL.test(labelOf(step)));
  return {
    command: clip(asText(entry.command), COMMAND_CHARS),
    programs: work.map(labelOf),
    isTest: work.some(isTestCommand),
  };
}

/** Gives nothing for a command that only looks at something. */
export function runOf(entry: Entry, command: Command): Run | undefined {
  const run = identify(entry, command);
  if (run.programs.length === 0 || (!run.isTest && entry.exitCode === 1 && runs(command, ...ASKERS))) return undefined;
  const output = shownText(entry);
  const hasStatus = typeof entry.exitCode === 'number' || hasFailed(entry);
  const isRunning = entry.task?.status === 'running' || (!hasStatus && (output === '' || STILL_RUNNING.test(output)));
  if (isRunning) return { ...run, result: 'no result yet' };
  const lines = endLines(run.isTest || hasFailed(entry) ? output : output.slice(-400));
  const tallies = talliesIn(lines);
  const lastOutcome = tallies.findLast(({ outcome }) => outcome)?.outcome;
  const isSure = entry.exitCode === 0 && !HIDES_STATUS.test(asText(entry.command).trim());
  // A pipe into `tail` hides the status, so the tallies are asked too. A sure status and a last tally outrank them.
  const failing =
    isSure && lastOutcome !== 'failed' ? undefined : tallies.findLast(({ outcome }) => outcome === 'failed');
  const isTest = run.isTest || lastOutcome !== undefined;
  if (!hasFailed(entry) && !failing) {
    const outcome = isSure || lastOutcome ? 'passed' : undefined;
    return { ...run, isTest, outcome, result: isSure && !isTest ? 'exit 0' : describePass(tallies, lines) };
  }
  const shown = new Set([failing?.line, findCause(lines)].filter(Boolean));
  return { ...run, isTest, outcome: 'failed', result: `FAILED: ${[...shown].join('; ') || causeOf(entry)}` };
}

/** For a command that ran in the background, of which the client reports only the end. */
export function backgroundRunOf(call: Entry, command: Command, { status, exitCode }: Task): Run {
  const run = identify(call, command);
  const hasFailedRun = exitCode ? true : status === 'failed';
  const code = typeof exitCode === 'number' ? ` with exit code ${exitCode}` : '';
  if (hasFailedRun) return { ...run, outcome: 'failed', result: `FAILED${code}` };
  const isSure = exitCode === 0 && !HIDES_STATUS.test(asText(call.command).trim());
  return { ...run, outcome: isSure ? 'passed' : undefined, result: `${clip(asText(status), 20)}${code}` };
}
