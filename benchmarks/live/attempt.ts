import type { Arm } from './arms.ts';
import { ask } from './client.ts';
import { writeTree } from './files.ts';
import { grade, gradeSteps } from './grade/grade.ts';
import type { Options } from './options.ts';
import { execute, failureOf } from './process.ts';
import type { Job } from './schedule.ts';
import type { Files, Lost, Run } from './types.ts';
import { inWorkspace, type Workspace } from './workspace.ts';

export const CAPPED = 'cut short by the spending cap';

/** The repository gets one commit, so that its history does not point at the planted bug. */
async function createRepository({ cwd, env }: Workspace, files: Files): Promise<void> {
  writeTree(cwd, files);
  const git = ['git', '-c', 'user.name=dev', '-c', 'user.email=dev@example.com'];
  for (const args of [['init'], ['add', '.'], ['commit', '--message', 'Import']]) {
    const exited = await execute([...git, ...args], { cwd, env, timeoutMs: 60_000 });
    if (exited.status !== 0) throw new Error(`git ${args[0]} failed (${failureOf(exited)}). Install git in /usr/bin.`);
  }
}

/** One task on one arm, in a home of its own. `onSpend` is called just before the client starts. */
export function attempt(job: Job<Arm>, allowance: number, options: Options, onSpend: () => void): Promise<Run | Lost> {
  const { task, arm, slot } = job;
  return inWorkspace(async (workspace) => {
    await arm.install?.(workspace);
    if (task.files) await createRepository(workspace, task.files);
    onSpend();
    const outcome = await ask(task, workspace, allowance, options);
    const lose = (cause: string): Lost => ({
      ...slot,
      cause,
      costUsd: outcome.usage?.costUsd ?? allowance,
      assumed: !outcome.usage,
    });
    if ('error' in outcome) return lose(outcome.error);
    // Reaching the usual cost limit counts as a result. A run that the cap gave a lower limit cannot be compared.
    if (outcome.ending === 'cost-limit' && allowance < options.runCap) return lose(CAPPED);
    const fault = arm.fault?.(workspace);
    if (fault) return lose(fault);
    const { usage, ...rest } = outcome;
    const verdict = task.steps
      ? await gradeSteps(task.steps, outcome.replies ?? [], workspace)
      : await grade(task, outcome.reply, workspace);
    return { ...slot, group: task.group, ...usage, ...rest, verdict };
  });
}
