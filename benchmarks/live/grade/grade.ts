import { writeTree } from '../files.ts';
import type { Task, Verdict } from '../types.ts';
import type { Workspace } from '../workspace.ts';
import { codeIn, gradeAnswer } from './reply.ts';
import { runTests } from './tests.ts';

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
