import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../../../hooks/platform/encoding.ts';
import { listFolder } from '../../../hooks/platform/files.ts';
import { parseObject } from '../../../hooks/platform/jsonc/parse.ts';
import { valueAt } from '../../../hooks/values.ts';
import type { Probe, Problem, Target } from '../../types.ts';
import { isFile } from './project-rules.ts';
import { posixQuote, shellArgv } from './quote.ts';

/** What `doctor` reads in a client's own files. */

const OWN_HOOK = /tersel[\\/](?:hook\b|(?:data[\\/])?program[\\/]hook-)/;
const MAX_SCRIPT_BYTES = 2 ** 22;

/** A prompt that every hook answers by itself, and a part of that answer. */
export const SAMPLE_PROMPT = 'tersel off';
const SAMPLE_ANSWER = 'tersel is off for this conversation';

export function readJson(path: string): Record<string, unknown> {
  return parseObject(path, readText(path) ?? '');
}

export function editCommand(path: string): string {
  return `\${EDITOR:-vi} ${posixQuote(path)}`;
}

/** The commands registered for an event, whether the file lists them flat or in groups. */
export function hookCommands(path: string, event: string): string[] {
  const within = (value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap(within);
    // A hook with a condition runs for only a few calls.
    if (valueAt(value, ['if'])) return [];
    const forms = ['command', 'bash', 'powershell', 'exec'].map((key) => valueAt(value, [key]));
    const command = forms.find((form) => typeof form === 'string');
    const args = valueAt(value, ['args']);
    if (command) return [[command, ...(Array.isArray(args) ? args : [])].join(' ')];
    const hooks = valueAt(value, ['hooks']);
    return hooks ? within(hooks) : [];
  };
  return within(valueAt(readJson(path), ['hooks', event]));
}

export function isOwnHook(command: string): boolean {
  return OWN_HOOK.test(command);
}

function switchProbe(argv: string[], input: object): Probe {
  return { argv, input, expect: SAMPLE_ANSWER };
}

/** Runs tersel's registered prompt hook, as the client's shell would, on an input that holds `SAMPLE_PROMPT`. */
export function shellProbes({ machine }: Target, path: string, event: string, input: object): Probe[] {
  const lines = hookCommands(path, event).filter(isOwnHook);
  return lines.map((line) => ({ ...switchProbe(shellArgv(machine.platform, line), input), shown: line }));
}

/** The command's own words, and the text of the scripts that it names. */
function withScripts(command: string, { machine }: Target): string {
  const words = [...command.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    (match) => match[1] ?? match[2] ?? match[3] ?? '',
  );
  const paths = words
    .filter((word) => word.length < 250 && /[\\/]/.test(word))
    .map((word) =>
      resolve(
        machine.cwd,
        word.replace(/^(?:~|\$HOME|\$\{HOME\})/, () => machine.home),
      ),
    );
  const scripts = paths.filter((path) => isFile(path) && statSync(path).size < MAX_SCRIPT_BYTES);
  return [command, ...scripts.map(readText)].join('\n');
}

export interface OutputHooks {
  event: string;
  /** The file that tersel registers its hook in. */
  own: string;
  /** The other files that the client loads hooks from. */
  others: string[];
  /** What a hook must print in order to replace output in this client. */
  replaces: RegExp;
}

/** Finds tersel's hook registered twice, and other tools' hooks that replace the same output. */
export function outputHookProblems(target: Target, { event, own, others, replaces }: OutputHooks): Problem[] {
  const hooks = [...new Set([own, ...others])].flatMap((path) =>
    hookCommands(path, event).map((command) => ({ path, command })),
  );
  const first = hooks.find(({ path, command }) => path === own && isOwnHook(command));
  return hooks.flatMap((hook): Problem[] => {
    const { path, command } = hook;
    const fail = (message: string): Problem[] => [{ level: 'fail', message, fix: editCommand(path) }];
    if (hook === first) return [];
    if (isOwnHook(command)) return fail(`${path} registers tersel's ${event} hook a second time. Remove that entry.`);
    if (!replaces.test(withScripts(command, target))) return [];
    return fail(`another tool replaces the same output, and only one can win: "${command}" in ${path}. Keep one.`);
  });
}

/** Plugins run one after another, so another that changes tool results is worth a warning but does no certain harm. */
export function rivalPlugins(folder: string, hook: string, ownName?: string): Problem[] {
  return listFolder(folder)
    .filter((name) => name !== ownName)
    .map((name) => join(folder, name))
    .filter((path) => isFile(path) && readText(path)?.includes(hook))
    .map((path) => ({
      level: 'warn',
      message: `${path} also handles ${hook}. If it shortens output, results are cut twice.`,
      fix: editCommand(path),
    }));
}

/** Runs the command that an installed plugin names. */
export function pluginProbes(path: string): Probe[] {
  const command = /^(?:const )?HOOK_COMMAND = (\[.*\]);?\r?$/m.exec(readText(path) ?? '')?.[1];
  return command ? [switchProbe(JSON.parse(command), { id: 'doctor', event: 'command', text: SAMPLE_PROMPT })] : [];
}
