import { type Command, type Stage, stageIs } from './parse.ts';
import { programName } from './wrappers.ts';

const VIEWERS = new Set(
  'cat head tail nl sed awk gawk bat batcat less more tac pr cut expand type get-content gc xxd od hexdump'.split(' '),
);
/** Stages that pick lines and leave them as they are. */
const PICKERS = new Set([...VIEWERS, 'tee', 'select-object', 'tr', 'fold']);
const LOG_FILE =
  /\.(?:log|out|err|output)(?:[.-][\d-]+)?$|(?:^|\/)logs?\/(?:.*\/)?[^./]+(?:\.(?:txt|jsonl|\d+))?$|[._-]log\.txt$/i;

/** The arguments that name files: not options, counts, or the script of `sed` and `awk`. */
function operands({ program, args }: Stage): string[] {
  const plain = args.filter((arg) => !/^[-+]|^\d+$/.test(arg));
  return /^(?:sed|g?awk)$/.test(program) ? plain.slice(1) : plain;
}

function printsFile(stage: Stage, first: boolean): boolean {
  const { program, args } = stage;
  if (stageIs(stage, 'git cat-file')) return true;
  if (stageIs(stage, 'git show')) return args.some((arg) => /^(?!-)[^\s%]*:\S/.test(arg));
  if (program === 'find')
    return args.some((arg, at) => arg === '-exec' && VIEWERS.has(programName(args[at + 1] ?? '')));
  // An empty pattern matches every line, which makes `grep -n '' file` a numbered view.
  if (program === 'grep' || program === 'rg') return first && ['', '^', '.*'].includes(operands(stage)[0] ?? 'x');
  if (!VIEWERS.has(program) || !(first || stage.fed)) return false;
  if (program === 'sed' && args.some((arg) => /^-(?:i|-in-place)/.test(arg))) return false;
  const files = operands(stage);
  return files.length === 0 || !files.every((file) => LOG_FILE.test(file));
}

/** Whether any part of the command prints a file that a later edit may quote. A log is not such a file. */
export function isFileView(command: Command): boolean {
  return command.pipelines.some((stages) => {
    const viewer = stages.findLastIndex((stage, at) => printsFile(stage, at === 0));
    return viewer >= 0 && stages.slice(viewer + 1).every((stage) => PICKERS.has(stage.program));
  });
}

/** Whether the command shows a log: a log file, or the logs of a container or a service. */
export function isLogView(command: Command): boolean {
  return command.pipelines
    .flat()
    .some(({ program, args }) => program === 'journalctl' || args.some((arg) => arg === 'logs' || LOG_FILE.test(arg)));
}

const SEARCHERS = new Set(['grep', 'egrep', 'fgrep', 'rg', 'ag', 'ack', 'select-string', 'findstr']);

/** Whether the command searches files other than logs. `make | grep error` only picks from what `make` printed. */
export function isSearch(command: Command): boolean {
  const searches = (stage: Stage, at: number): boolean =>
    stageIs(stage, 'git grep') ||
    (SEARCHERS.has(stage.program) && (at === 0 || stage.fed === true)) ||
    (stage.program === 'find' && stage.args.includes('grep'));
  return command.pipelines.some((stages) => stages.some(searches)) && !isLogView(command);
}
