import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { errorText } from '../../hooks/platform/files.ts';

export const TERSEL = resolve('dist/tersel.js');

export const CCUSAGE = { version: '20.0.24', folder: resolve('.cache/ccusage') };

export function ccusageEntry(): string {
  const { version, folder } = CCUSAGE;
  const entry = join(folder, 'node_modules/.bin/ccusage');
  const install = ['install', '--prefix', folder, '--ignore-scripts', '--silent', `ccusage@${version}`];
  if (!existsSync(entry)) execFileSync('npm', install, { stdio: 'inherit' });
  return entry;
}

export function foldersIn(transcripts: string): Record<string, string> {
  return { CLAUDE_CONFIG_DIR: resolve(transcripts, '.claude'), CODEX_HOME: resolve(transcripts, '.codex') };
}

export function inTemporaryFolder<T>(work: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), 'tersel-bench-'));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs a script in a home of its own, which sees no more of `transcripts` than the two clients' folders. */
export function runNode(args: readonly string[], transcripts?: string, more: Record<string, string> = {}): string {
  const folders = transcripts && foldersIn(transcripts);
  return inTemporaryFolder((home) => {
    const env = { HOME: home, TZ: 'UTC', ...folders, ...more };
    return execFileSync(process.execPath, args, { cwd: home, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  });
}

export function runMain(main: (args: string[]) => void): void {
  try {
    main(process.argv.slice(2));
  } catch (error) {
    console.error(errorText(error));
    process.exitCode = 1;
  }
}
