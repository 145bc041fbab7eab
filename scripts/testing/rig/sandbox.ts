import { spawn, spawnSync } from 'node:child_process';
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Machine } from '../../../hooks/platform/machine.ts';

export const ENTRY = resolve('dist/tersel.js');

export interface ProcessResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string | Buffer;
  /** For `start`: the milliseconds after which the program is killed. */
  timeout?: number;
}

/** A throw-away home with a git project in it, an emptied environment and a PATH that holds no client. */
export interface Sandbox {
  root: string;
  home: string;
  project: string;
  /** First on the PATH. */
  bin: string;
  env: Record<string, string>;
  machine: Machine;
  /** Paths are relative to the home. */
  write(path: string, content: string | Buffer, mode?: number): string;
  read(path: string): string;
  run(argv: string[], options?: RunOptions): ProcessResult;
  /** For a program that talks to a server in this process. */
  start(argv: string[], options?: RunOptions): Promise<ProcessResult>;
  tersel(args?: string[], options?: RunOptions): ProcessResult;
  /** Every folder, link and file under a folder, with modes and bytes. */
  snapshot(folder?: string): Record<string, string>;
}

function snapshot(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(folder).flatMap((name): [string, string][] => {
    const path = join(folder, name);
    const stat = lstatSync(path);
    const mode = (stat.mode & 0o777).toString(8);
    if (stat.isSymbolicLink()) return [[prefix + name, `-> ${readlinkSync(path)}`]];
    if (!stat.isDirectory()) return [[prefix + name, `${mode} ${readFileSync(path, 'latin1')}`]];
    return [[`${prefix + name}/`, mode], ...Object.entries(snapshot(path, `${prefix + name}/`))];
  });
  return Object.fromEntries(entries);
}

function start(
  [program = '', ...args]: string[],
  { env, cwd, input, timeout = 150_000 }: RunOptions,
): Promise<ProcessResult> {
  return new Promise((done, fail) => {
    const child = spawn(program, args, { env, cwd, timeout, killSignal: 'SIGKILL' });
    const text = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (chunk: string) => {
        text[name] += chunk;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    child.on('error', fail).on('close', (status) => done({ status, ...text }));
  });
}

/** Call it inside a test: the folder is removed when that test ends. */
export function makeSandbox({ homeName = 'home', parent = tmpdir() } = {}): Sandbox {
  const root = realpathSync(mkdtempSync(join(parent, 'tersel-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const home = join(root, homeName);
  const bin = join(root, 'bin');
  const temp = join(root, 'tmp');
  const project = join(home, 'app');
  for (const folder of [join(project, '.git'), bin, temp]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(project, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  symlinkSync(process.execPath, join(bin, 'node'));
  const env = { HOME: home, PATH: bin, TMPDIR: temp, LANG: 'C.UTF-8' };
  const within = (options: RunOptions = {}): RunOptions => ({
    cwd: project,
    ...options,
    env: { ...env, ...options.env },
  });
  const run: Sandbox['run'] = ([program = '', ...args], options) =>
    spawnSync(program, args, { ...within(options), encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 120_000 });
  return {
    root,
    home,
    project,
    bin,
    env,
    machine: { env, platform: process.platform, home, cwd: project },
    write: (path, content, mode) => {
      const target = resolve(home, path);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, content, { mode });
      return target;
    },
    read: (path) => readFileSync(resolve(home, path), 'utf8'),
    run,
    start: (argv, options) => start(argv, within(options)),
    tersel: (args = [], options) => run([process.execPath, ENTRY, ...args], options),
    snapshot: (folder = '') => snapshot(resolve(home, folder)),
  };
}
