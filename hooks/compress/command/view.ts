import { argsOf, type Command, type Stage, stageIs } from './parse.ts';
import { programName } from './wrappers.ts';

const VIEWERS = new Set(
  'cat head tail nl sed awk gawk bat batcat less more tac pr cut expand type get-content gc xxd od hexdump'.split(' '),
);
/** Stages that pick lines and leave them as they are. */
const PICKERS = new Set([...VIEWERS, 'tee', 'select', 'select-object', 'tr', 'fold']);
const LOG_FILE =
  /\.(?:log|out|err|output)(?:[.-][\d-]+)?$|(?:^|\/)logs?\/(?:.*\/)?(?![^/]*file$)[^./]+(?:\.(?:txt|jsonl|\d+))?$|[._-]log\.txt$/i;

/** The arguments that name files: not options, counts, or the script of `sed` and `awk`. */
function operands({ program, args }: Stage): string[] {
  const plain = args.filter((arg) => !/^[-+]|^\d+$/.test(arg));
  return /^(?:sed|g?awk)$/.test(program) ? plain.slice(1) : plain;
}

function printsFile(stage: Stage, first: boolean): boolean {
  const { program, args } = stage;
  if (['git cat-file', 'unzip -p'].some((pattern) => stageIs(stage, pattern))) return true;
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

export const SEARCHERS = new Set(['grep', 'egrep', 'fgrep', 'rg', 'ag', 'ack', 'select-string', 'sls', 'findstr']);

function readsLog(stage: Stage): boolean {
  // What a search looks for says nothing about what it reads.
  if (SEARCHERS.has(stage.program))
    return operands(stage)
      .slice(1)
      .some((file) => LOG_FILE.test(file));
  if (['git', 'ls', 'find', 'du', 'tree'].includes(stage.program)) return false;
  return stage.program === 'journalctl' || stage.args.some((arg) => arg === 'logs' || LOG_FILE.test(arg));
}

/** Whether the command shows a log: a log file, or the logs of a container or a service. */
export function isLogView(command: Command): boolean {
  return command.pipelines.flat().some(readsLog);
}

function searchesFiles(stage: Stage, at: number, stages: readonly Stage[]): boolean {
  if (stageIs(stage, 'git grep') || (stage.program === 'find' && stage.args.includes('grep'))) return true;
  if (!SEARCHERS.has(stage.program)) return false;
  return at === 0 || stage.fed === true || printsFile(stages[at - 1] as Stage, at === 1);
}

/** Whether the command searches files other than logs. `make | grep error` only picks from what `make` printed. */
export function isSearch(command: Command): boolean {
  return command.pipelines.some((stages) => stages.some(searchesFiles) && !stages.some(readsLog));
}

/** Whether colour alone marks what changed, so that the terminal codes are the content. */
export function showsWordColours(command: Command): boolean {
  return argsOf(command).some((arg) => /^--(?:color-words|word-diff=color)/.test(arg));
}
