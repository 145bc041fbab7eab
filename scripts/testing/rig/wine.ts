import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WINDOWS_NODE_FOLDER } from './places.ts';
import type { ProcessResult, RunOptions } from './sandbox.ts';

/** Node for Windows under Wine, in a throw-away prefix. */
export interface Wine {
  /** Where drive C: is on this machine. */
  drive: string;
  /** Starts a program from Windows' side, with pipes, as a client would. With `shell` it is a command line for cmd. */
  run(argv: string[], options: RunOptions & { shell?: boolean }): ProcessResult;
  close(): void;
}

/** The space is there on a real machine too. */
export const NODE_FOLDER = 'C:\\Program Files\\nodejs';

/** Node cannot use a pipe that comes from Linux, so the job and its result go through files. */
const RUNNER = `const { readFileSync, writeFileSync } = require('node:fs');
const { argv: [program, ...args], ...options } = JSON.parse(readFileSync('C:/job.json', 'utf8'));
const { SystemRoot, ComSpec, PATHEXT, OS } = process.env;
const env = { SystemRoot, ComSpec, PATHEXT, OS, ...options.env };
const run = require('node:child_process').spawnSync(program, args, { ...options, env, encoding: 'utf8' });
const result = { status: run.status, stdout: run.stdout, stderr: run.error?.message ?? run.stderr };
writeFileSync('C:/result.json', JSON.stringify(result));
`;

export function openWine(): Wine {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'tersel-wine-')));
  const drive = join(root, 'prefix/drive_c');
  const env = {
    HOME: root,
    TMPDIR: root,
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    WINEPREFIX: join(root, 'prefix'),
    WINEDEBUG: '-all',
    // Wine would otherwise offer to download Mono and Gecko, and write menu entries.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  };
  const call = (program: string, ...args: string[]): void => {
    const { status, error } = spawnSync(program, args, { env, cwd: root, stdio: 'ignore', timeout: 200_000 });
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed (${error?.message ?? `exit ${status}`}).`);
  };
  mkdirSync(env.WINEPREFIX);
  // A server that stays saves Wine's start at every command. It still ends if this process is killed.
  call('wineserver', '--persistent=120');
  call('wine', 'winecfg', '-v', 'win10');
  symlinkSync(WINDOWS_NODE_FOLDER, join(drive, 'Program Files/nodejs'));
  writeFileSync(join(drive, 'runner.cjs'), RUNNER);
  return {
    drive,
    run: (argv, options) => {
      writeFileSync(join(drive, 'job.json'), JSON.stringify({ argv, ...options }));
      call('wine', `${NODE_FOLDER}\\node.exe`, 'C:\\runner.cjs');
      return JSON.parse(readFileSync(join(drive, 'result.json'), 'utf8'));
    },
    close: () => {
      // Each prefix has a server of its own, so this ends nothing else.
      call('wineserver', '--kill');
      call('wineserver', '--wait');
      rmSync(root, { recursive: true, force: true });
    },
  };
}
