import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { livePath, writeTree } from '../files.ts';
import { execute } from '../process.ts';
import type { Files, Task, Verdict } from '../types.ts';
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

/** Markdown, quotes, thousands separators and a full stop are style, and style is what the arms differ in. */
function plain(answer: string): string {
  const bare = answer.replace(/\\boxed\{(.*)\}/, '$1').replace(/^[\s*_`$"']+|[\s*_`$"'.]+$/g, '');
  return /^-?\d{1,3}(?:,\d{3})+$/.test(bare) ? bare.replaceAll(',', '') : bare;
}

/** Only the last answer line counts, so listing several candidates gains nothing. */
export function gradeAnswer(reply: string, expected: string): Verdict {
  const line = [...reply.matchAll(/\banswer[*_]*:(.*)$/gim)].at(-1)?.[1];
  if (line === undefined) return { passed: false, detail: 'no ANSWER line' };
  return { passed: plain(line) === expected, detail: `answered ${plain(line)}, expected ${expected}` };
}

/** The last fenced block that exports something: a wordy reply may add an example after it, a terse one no fence. */
export function codeIn(reply: string): string | undefined {
  const blocks = [...reply.matchAll(/^ *(`{3,})[^`\n]*\n([\s\S]*?)^ *\1/gm)].map((match) => match[2] ?? '');
  return (blocks.length > 0 ? blocks : [reply]).findLast((code) => /\bexports\b/.test(code));
}

/** `undefined` for a task that is only measured. */
export async function grade(task: Task, reply: string, workspace: Workspace): Promise<Verdict | undefined> {
  if (task.answer !== undefined) return gradeAnswer(reply, task.answer);
  if (!task.tests) return undefined;
  if (task.codeFile) {
    const code = codeIn(reply);
    if (code === undefined) return { passed: false, detail: 'no code that sets exports' };
    writeTree(workspace.cwd, { [task.codeFile]: code });
  }
  return runTests(task.tests, workspace);
}

/** A step that the conversation did not reach is graded as it stands, with no reply. */
export async function gradeSteps(tasks: Task[], replies: string[], workspace: Workspace): Promise<Verdict> {
  const steps = [];
  for (const [at, task] of tasks.entries()) {
    const cwd = join(workspace.cwd, task.folder ?? '');
    const verdict = await grade(task, replies[at] ?? '', { ...workspace, cwd });
    if (verdict) steps.push({ id: task.id, group: task.group, ...verdict });
  }
  const passes = steps.filter(({ passed }) => passed).length;
  return { passed: passes === steps.length, detail: `${passes} of ${steps.length} steps passed`, steps };
}
