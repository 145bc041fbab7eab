import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { readText } from './encoding.ts';
import { errorCode } from './files.ts';
import type { Machine } from './machine.ts';

/** Every bundle is in one folder, however it was installed. */
const entry = (): string => join(__dirname, 'tersel.js');

/** How the model can start tersel in its shell, whose PATH may not have the launcher's folder. */
export function programCommand({ env, home, platform }: Machine): string {
  const name = platform === 'win32' ? 'tersel.cmd' : 'tersel';
  if (env.PATH?.split(delimiter).some((folder) => folder && existsSync(join(folder, name)))) return 'tersel';
  const launcher = platform !== 'win32' && readText(join(home, '.local/bin/tersel'))?.includes('tersel.js');
  return launcher ? '~/.local/bin/tersel' : `node "${entry().replaceAll('\\', '/')}"`;
}

/** Runs one of tersel's own subcommands, and returns what it printed. */
export function runProgram({ env, cwd }: Machine, args: string[]): string {
  // Inside the shortest limit that a client gives a hook.
  const options = { cwd, env: { ...env, NO_COLOR: '1' }, timeout: 7000, windowsHide: true };
  const { error, stdout, stderr } = spawnSync(process.execPath, [entry(), ...args], options);
  if (errorCode(error) === 'ETIMEDOUT')
    throw new Error(`it takes too long here. In a terminal, run: tersel ${args[0]}`);
  if (error) throw error;
  return `${stdout}${stderr}`.trim();
}

/** Has the spend's totals brought up to date by a process that nothing waits for. `--json` rules out an update check. */
export function keepSpendInBackground({ env, home }: Machine): void {
  const options = { cwd: home, env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [entry(), 'stats', '--keep', '--json'], options)
    .on('error', () => {})
    .unref();
}
