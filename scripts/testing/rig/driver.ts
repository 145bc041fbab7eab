import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type Call, type ModelRequest, type Protocol, type Result, type Step, startModel } from './model.ts';
import { CLIENTS_FOLDER, MCP_SERVER, TARBALL } from './places.ts';
import { makeSandbox, type ProcessResult, type Sandbox } from './sandbox.ts';
import type { Interactive } from './terminal.ts';

export interface Turn {
  prompt?: string;
  steps?: Step[];
  /** Go on with the latest conversation. */
  resume?: boolean;
  args?: string[];
  env?: Record<string, string>;
  /** A command that the client is started through. */
  through?: string[];
  /** The client may end with a status other than 0. */
  mayFail?: boolean;
  /** The model reports each request at about its real size. */
  measures?: boolean;
}

/** How one real client is run without a terminal against the scripted model. */
export interface Driver {
  protocol: Protocol;
  launch(sandbox: Sandbox, url: string, turn: Turn): { argv: string[]; env: Record<string, string> };
  shell(command: string): Call;
  read(path: string): Call;
  /** Has the rig's MCP server return a file's text. */
  mcp(path: string): Call;
  /** Calls one of tersel's own tools. */
  own?(name: string, input: object): Call;
  /** Writes the settings of a user who has that server, and lets the model run `node` and `cat`. */
  configure(sandbox: Sandbox): void;
  /** Starts a subagent and waits for it. */
  subagent?(prompt: string): Call;
  interactive?: Interactive;
}

/** Enough to hold a conversation in which the model calls no tool. */
export type Launcher = Pick<Driver, 'protocol' | 'launch'>;

export interface Observed extends ProcessResult {
  requests: ModelRequest[];
  /** The text and the tool results of the last main request: all that the model had by the end. */
  context: string;
  results: Result[];
}

export const MCP_COMMAND = { command: process.execPath, args: [MCP_SERVER] };

export function clientProgram(name: string): string {
  return join(CLIENTS_FOLDER, 'node_modules', '.bin', name);
}

/** A sandbox that is a real repository and has the system's tools. Some clients object to a home in the temp folder. */
export function makeClientSandbox(homeName?: string): Sandbox {
  const sandbox = makeSandbox({ homeName, parent: '/var/tmp' });
  Object.assign(sandbox.env, {
    PATH: [sandbox.bin, '/usr/bin', '/bin'].join(delimiter),
    SHELL: '/bin/bash',
    TERM: 'dumb',
  });
  sandbox.run(['git', 'init', '--quiet']);
  return sandbox;
}

/** Unpacks the tarball into a folder of the sandbox, and returns the package's root. */
export function unpackTarball(sandbox: Sandbox, name: string): string {
  const folder = join(sandbox.root, name);
  mkdirSync(folder);
  execFileSync('tar', ['-xzf', TARBALL, '-C', folder]);
  return join(folder, 'package');
}

/** Runs the installer from the unpacked tarball, then deletes that folder as clearing the npx cache would. */
export function installFromTarball(sandbox: Sandbox, args: string[]): ProcessResult {
  const root = unpackTarball(sandbox, 'npx-cache');
  const finished = sandbox.run(['node', join(root, 'dist/tersel.js'), ...args]);
  rmSync(dirname(root), { recursive: true });
  if (finished.status !== 0) throw new Error(`the install failed:\n${finished.stdout}${finished.stderr}`);
  return finished;
}

export function runInstalled(sandbox: Sandbox, args: string[]): ProcessResult {
  return sandbox.run([join(sandbox.home, '.local/bin/tersel'), ...args]);
}

export async function converse(driver: Launcher, sandbox: Sandbox, turn: Turn = {}): Promise<Observed> {
  const model = await startModel(driver.protocol, turn.steps ?? [], turn);
  try {
    const { argv, env } = driver.launch(sandbox, model.url, turn);
    const { status, stdout, stderr } = await sandbox.start([...(turn.through ?? []), ...argv], {
      env: { ...env, ...turn.env },
    });
    if (status !== 0 && !turn.mayFail) throw new Error(`${argv[0]} exited with ${status}:\n${stdout}\n${stderr}`);
    const last = model.requests.findLast(({ main }) => main);
    return {
      status,
      stdout,
      stderr,
      requests: model.requests,
      context: last?.text ?? '',
      results: last?.results ?? [],
    };
  } finally {
    model.close();
  }
}
