import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Writable } from 'node:stream';

export interface Launch {
  cwd: string;
  env: Record<string, string>;
  input?: string;
  /** Hears each line of the output. The input then stays open until this ends it. */
  onLine?(line: string, stdin: Writable): void;
  timeoutMs: number;
}

export interface Exited {
  status: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

/** A solution can print without end, so only the last part of each stream is kept. */
const KEPT_CHARACTERS = 4_000_000;

/** Runs a program in a process group of its own, and ends that group with it. */
export function execute([program = '', ...args]: string[], launch: Launch): Promise<Exited> {
  const { cwd, env, input = '', onLine, timeoutMs } = launch;
  return new Promise((done) => {
    const child = spawn(program, args, { cwd, env, detached: true });
    const seen = { stdout: '', stderr: '', timedOut: false };
    const endGroup = (): void => {
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The group has already gone.
      }
    };
    const timer = setTimeout(() => {
      seen.timedOut = child.exitCode === null;
      endGroup();
      // A descendant that left the group would hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    }, timeoutMs);
    process.prependListener('exit', endGroup);
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (chunk: string) => {
        seen[name] = (seen[name] + chunk).slice(-KEPT_CHARACTERS);
      });
    }
    child.stdin.on('error', () => {}).write(input);
    if (onLine) createInterface(child.stdout).on('line', (line) => onLine(line, child.stdin));
    else child.stdin.end();
    child.on('error', (error) => {
      seen.stderr += error.message;
    });
    child.on('exit', endGroup).on('close', (status) => {
      clearTimeout(timer);
      process.off('exit', endGroup);
      done({ status, ...seen });
    });
  });
}

export function failureOf({ timedOut, status, stdout, stderr }: Exited): string {
  return timedOut ? 'timed out' : `exit ${status}: ${(stderr.trim() || stdout.trim()).slice(-400)}`;
}
