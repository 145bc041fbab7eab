import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { livePath, writeTree } from '../files.ts';
import { execute } from '../process.ts';
import type { Files, Verdict } from '../types.ts';
import type { Workspace } from '../workspace.ts';

/**
 * Replaces the project's `test` folder with `tests` and runs them. An exit status of 0 proves nothing, since a
 * solution can exit by itself: passing takes a secret that the harness prints only after the last test.
 */
export async function runTests(tests: Files, { cwd, env }: Workspace, timeoutMs = 20_000): Promise<Verdict> {
  rmSync(join(cwd, 'test'), { recursive: true, force: true });
  writeTree(cwd, tests);
  const secret = randomUUID();
  const argv = [process.execPath, livePath('grade/harness.cjs'), ...Object.keys(tests)];
  const { stdout, stderr, timedOut } = await execute(argv, { cwd, env, input: secret, timeoutMs });
  if (timedOut) return { passed: false, detail: 'timed out' };
  if (stdout.includes(secret)) return { passed: true, detail: 'all tests passed' };
  return { passed: false, detail: stderr.trim().slice(0, 600) || 'exited before the tests ended' };
}
