import { splitPipelines, type Words } from './split.ts';
import { programName, skipWrapper } from './wrappers.ts';

/** One program, with `sudo`, `npx`, variable prefixes and their like taken off. */
export interface Stage {
  /** The program's base name, in lower case. */
  program: string;
  args: string[];
  /** `xargs` turns the previous stage's output into its arguments. */
  fed?: boolean;
}

export interface Command {
  /** The pipelines whose output can be in the result: `cd` and redirected programs are left out. */
  pipelines: Stage[][];
  /** The variables that the command sets, as a prefix or through `export`. */
  variables: Map<string, string>;
}

const MAX_NESTING = 4;
const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'fish', 'pwsh', 'powershell']);
const SILENT = new Set(
  'cd pushd popd set unset source . sleep true : mkdir for do done then else fi esac { } exit trap'.split(' '),
);

function unwrap(words: string[], variables: Command['variables']): string[] {
  // PowerShell sets a variable in a statement of its own.
  const [, variable, value = ''] = (words[0]?.[0] === '$' && /^\$env:(\w+) ?= ?(.*)$/i.exec(words.join(' '))) || [];
  if (variable) {
    variables.set(variable, value);
    return [];
  }
  let at = 0;
  while (at < words.length) {
    const word = words[at] ?? '';
    const name = word.includes('=') && /^(\w+)=/.exec(word)?.[1];
    if (name) variables.set(name, word.slice(name.length + 1));
    const next = name || word === 'export' ? at + 1 : skipWrapper(words, at);
    if (next === at) break;
    at = next;
  }
  return words.slice(at);
}

/** The script of `bash -c '…'`, or the one quoted word that `ssh host '…'` leaves. */
function innerScript(words: string[], wrapped: boolean): string | undefined {
  const [first = ''] = words;
  if (!SHELLS.has(programName(first))) return wrapped && words.length === 1 && /\s/.test(first) ? first : undefined;
  const flag = words.findIndex((word) => /^-(?:[a-z]{0,3}c|Command)$/.test(word));
  return flag < 0 ? undefined : words[flag + 1];
}

function readPipeline(stages: Words[], variables: Command['variables'], depth: number): Stage[][] {
  let open: Stage[][] = [[]];
  for (const stage of stages) {
    const words = unwrap(stage.words, variables);
    const script = depth < MAX_NESTING ? innerScript(words, words.length < stage.words.length) : undefined;
    const [first, ...args] = words;
    if (script !== undefined) open = [...open, ...readScript(script, variables, depth + 1)];
    else if (first !== undefined && !SILENT.has(first)) {
      open.at(-1)?.push({ program: programName(first), args, ...(stage.words[0] === 'xargs' && { fed: true }) });
    }
  }
  return stages.at(-1)?.redirected ? [] : open.filter((pipeline) => pipeline.length > 0);
}

function readScript(text: string, variables: Command['variables'], depth: number): Stage[][] {
  return splitPipelines(text).flatMap((stages) => readPipeline(stages, variables, depth));
}

export function parseCommand(text: string): Command {
  const variables: Command['variables'] = new Map();
  return { pipelines: readScript(text, variables, 0), variables };
}

/** Whether the stage is `pattern`: a program, then words that its arguments hold in that order (`git diff`). */
export function stageIs(stage: Stage, pattern: string): boolean {
  if (!pattern.toLowerCase().includes(stage.program)) return false;
  const [program = '', ...words] = pattern.split(' ');
  if (stage.program !== programName(program)) return false;
  let found = 0;
  for (const arg of stage.args) if (arg === words[found]) found++;
  return found >= words.length;
}

/** Whether any stage of the command is one of `patterns`. */
export function runs(command: Command, ...patterns: string[]): boolean {
  const all = patterns.join().toLowerCase();
  for (const stages of command.pipelines)
    for (const stage of stages)
      if (all.includes(stage.program) && patterns.some((one) => stageIs(stage, one))) return true;
  return false;
}

export function argsOf({ pipelines }: Command): string[] {
  return pipelines.flat().flatMap(({ args }) => args);
}
