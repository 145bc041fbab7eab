import { execFile } from 'node:child_process';
import { originalNamed } from '../../hooks/compress/eligible.ts';
import { MIN_CHARS } from '../../hooks/compress/options.ts';
import type { PluginAnswer, PluginEvent, PluginSession } from './protocol.ts';

/** Whoever places a plugin's bundle defines this on its first line. */
declare const HOOK_COMMAND: [string, ...string[]];

export const hookCommand = (): [string, ...string[]] => HOOK_COMMAND;

const OPTIONS = { timeout: 20_000, maxBuffer: 2 ** 26, windowsHide: true };

/** Runs the hook program. It never throws: a program that is missing, broken or slow gives an empty answer. */
export function ask(session: PluginSession, event: PluginEvent): Promise<PluginAnswer> {
  const [program, ...args] = hookCommand();
  return new Promise<string>((done) => {
    const input = JSON.stringify({ ...session, ...event });
    const { stdin } = execFile(program, args, OPTIONS, (error, stdout) => done(error ? '' : stdout));
    stdin?.on('error', () => {}).end(input);
  })
    .then((stdout): PluginAnswer => ({ ...JSON.parse(stdout) }))
    .catch(() => ({}));
}

const SOURCE_TOOLS = ['read', 'edit', 'write', 'apply_patch'];

/** Most results are too small to gain from, or are source, and starting the program is most of a hook's cost. */
export function worthAsking(tool: string, input: unknown, chars: number): boolean {
  if (chars >= MIN_CHARS && !SOURCE_TOOLS.includes(tool)) return true;
  return originalNamed(JSON.stringify(input ?? '').slice(0, 2000)) !== undefined;
}
