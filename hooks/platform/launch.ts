import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import type { Machine } from './machine.ts';

/** Finding another program, and starting it with its arguments unchanged. */

/** Windows ignores the case of a variable's name, which a copy of `process.env` does not. The last spelling wins. */
function readVariable({ env, platform }: Machine, name: string): string | undefined {
  if (platform !== 'win32') return env[name];
  return Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1];
}

export function pathFolders(machine: Machine): string[] {
  return (readVariable(machine, 'PATH') ?? '').split(delimiter).filter(Boolean);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const WINDOWS_ENDINGS = ['.com', '.exe', '.bat', '.cmd'];

export function findCommand(machine: Machine, name: string, folders = pathFolders(machine)): string | undefined {
  const isComplete = machine.platform !== 'win32' || WINDOWS_ENDINGS.includes(name.slice(-4).toLowerCase());
  const names = isComplete ? [name] : WINDOWS_ENDINGS.map((ending) => name + ending);
  return folders.flatMap((folder) => names.map((one) => resolve(machine.cwd, folder, one))).find(isProgram);
}

/** A batch file's arguments are parsed by cmd twice, and then by the program that it hands them to. */
function batchQuote(word: string): string {
  if (/^[\w@./:\\+-]+$/.test(word)) return word;
  if (/[\r\n]/.test(word))
    throw new Error('Windows cannot pass a line break to a batch file. Take it out of the arguments.');
  // A doubled quote keeps cmd inside the quotes, where only `%` is special. An empty expansion follows each of those.
  const escaped = word.replace(/(\\*)("|$)/g, '$1$1$2$2').replaceAll('%', '%%cd:~,%');
  return `"${escaped}"`;
}

interface Launch {
  program: string;
  args: string[];
  options: Pick<Machine, 'cwd' | 'env'> & { windowsVerbatimArguments?: true };
}

/** What to hand to `spawn`. On Windows `npm` and its like are batch files, which only cmd can start. */
export function planLaunch(machine: Machine, [name = '', ...args]: string[]): Launch {
  const { cwd, env, platform } = machine;
  const options = { cwd, env };
  if (platform !== 'win32') return { program: name, args, options };
  // The working folder comes last, so that a cloned repository cannot stand in for a program on the PATH.
  const folders = /[\\/]/.test(name) ? [cwd] : [...pathFolders(machine), cwd];
  const program = findCommand(machine, name, folders) ?? name;
  if (!/\.(?:bat|cmd)$/i.test(program)) return { program, args, options };
  const line = [program, ...args].map(batchQuote).join(' ');
  return {
    program: readVariable(machine, 'COMSPEC') ?? 'cmd.exe',
    args: ['/d', '/e:on', '/v:off', '/s', '/c', `"${line}"`],
    options: { ...options, windowsVerbatimArguments: true },
  };
}
