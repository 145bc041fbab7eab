import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { repositoryRoot } from './machine.ts';

test('an empty .git folder is no repository, and hides none above it', () => {
  const box = makeSandbox();
  for (const folder of ['loose/.git', 'app/inner/.git']) mkdirSync(join(box.home, folder), { recursive: true });
  box.write('worktree/.git', 'gitdir: ../app/.git/worktrees/one\n');
  expect(repositoryRoot(join(box.home, 'loose'))).toBeUndefined();
  expect(repositoryRoot(join(box.project, 'inner'))).toBe(box.project);
  expect(repositoryRoot(join(box.home, 'worktree'))).toBe(join(box.home, 'worktree'));
  expect(box.tersel(['--project'], { cwd: join(box.home, 'loose') }).stderr).toContain('repository');
});
