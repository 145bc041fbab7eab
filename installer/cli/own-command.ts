import { delimiter, dirname, isAbsolute, join, sep } from 'node:path';
import { posixQuote, windowsQuote } from '../../clients/shared/install/quote.ts';
import { type Machine, ownPath } from '../../hooks/platform/machine.ts';
import { programCommand } from '../../hooks/platform/program.ts';
import { realLocation } from '../../hooks/platform/repository.ts';

/** What the user types to run tersel, for messages that name a next step. */

function quote({ platform }: Machine, word: string): string {
  return platform === 'win32' ? windowsQuote(word.replaceAll('\\', '/')) : posixQuote(word);
}

export function nodeCommand(machine: Machine, script: string): string {
  return `node ${quote(machine, script)}`;
}

export function isInstalledCopy(machine: Machine): boolean {
  return realLocation(__dirname) === realLocation(ownPath(machine, 'data', 'program'));
}

/** Starts the installed copy. npm puts its own `.bin` folders on the PATH for one run only, so they do not count. */
export function installedCommand(machine: Machine): string {
  const folders = (machine.env.PATH ?? '').split(delimiter);
  const lasting = folders.filter((folder) => !folder.endsWith(`node_modules${sep}.bin`));
  const command = programCommand({ ...machine, env: { ...machine.env, PATH: lasting.join(delimiter) } });
  const entry = ownPath(machine, 'data', 'program', 'tersel.js');
  return command.startsWith('node ') ? nodeCommand(machine, entry) : command;
}

function npxCommand(machine: Machine, source: string): string {
  // npm 12 wants leave to fetch from git or a URL.
  const leave = /^tersel(?:@|$)/.test(source) || isAbsolute(source) ? '' : '--allow-git=root --allow-remote=root ';
  return `npx ${leave}--package ${quote(machine, source)} tersel`;
}

/** The install scripts say in these variables how they can be run again: from a clone, or from a package source. */
function scriptCommand(machine: Machine): string | undefined {
  const { TERSEL_SCRIPT: script, TERSEL_SOURCE: source } = machine.env;
  if (!script) return source ? npxCommand(machine, source) : undefined;
  const folder = dirname(script);
  const isHere = realLocation(folder) === realLocation(machine.cwd);
  const word = quote(machine, isHere ? `.${script.slice(folder.length)}` : script);
  // PowerShell takes a quoted first word for a string.
  return machine.platform === 'win32' && /^["']/.test(word) ? `& ${word}` : word;
}

/** Starts this same build again, whether or not it is installed. */
export function ownCommand(machine: Machine): string {
  if (isInstalledCopy(machine)) return installedCommand(machine);
  return scriptCommand(machine) ?? nodeCommand(machine, join(__dirname, 'tersel.js'));
}

/** An error's advice says `tersel`, which someone who runs an install script may not have. */
export function withScriptCommand(message: string, machine: Machine): string {
  const command = scriptCommand(machine);
  return command ? message.replace(/(?<=\b(?:[Rr]un|See|with): )tersel(?= )/g, () => command) : message;
}
