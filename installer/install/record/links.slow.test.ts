import { existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';

/** Moves a file or folder of the repository to `~/out/`, and leaves a link in its place. */
function moveOut(box, name) {
  box.write('out/other', '');
  renameSync(join(box.project, name), join(box.home, 'out', name));
  symlinkSync(`../out/${name}`, join(box.project, name));
}

test.each([
  ['agents-md', 'AGENTS.md', 'AGENTS.md', 'app'],
  ['agents-md', 'AGENTS.md', 'AGENTS.md', ''],
  ['cursor', '.cursor', '.cursor/rules/tersel.mdc', ''],
])('%s with %s linked outside: uninstall leaves and names %s, from ~/%s', (client, name, file, folder) => {
  const box = makeSandbox();
  box.tersel(['--only', client]);
  moveOut(box, name);
  box.write('out/AGENTS.md.99999999.tersel-tmp', 'a draft');
  const before = [box.snapshot('out'), box.snapshot('app')];
  const cwd = join(box.home, folder);
  box.write('.config/tersel/config.json', '{"persona":"ultra"}');
  expect(box.tersel(['update'], { cwd })).toMatchObject({ status: 1, stdout: expect.stringContaining('outside') });
  const { status, stdout } = box.tersel(['uninstall'], { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatch(/: skipped: .*rules stay in that file/);
  expect(stdout).toContain(`${join(box.home, 'out', file)}, outside the repository`);
  expect([box.snapshot('out'), box.snapshot('app')]).toEqual(before);
  box.run([process.execPath, join(box.home, '.local/share/tersel/purge.cjs')]);
  expect(['.local', '.cursor'].filter((path) => existsSync(join(box.home, path)))).toEqual([]);
});

test.each([false, true])('an empty folder behind a link stays (its client is already gone: %s)', (gone) => {
  const box = makeSandbox();
  box.tersel(['--only', 'kiro,claude']);
  const mine = box.write('app/.kiro/steering/mine.md', '');
  if (gone) box.tersel(['uninstall', '--only', 'kiro']);
  for (const path of [mine, join(box.project, '.kiro/steering/tersel.md')]) rmSync(path, { force: true });
  moveOut(box, '.kiro');
  box.write('.config/tersel/config.json', '{}');
  expect(box.tersel(['uninstall', '--purge']).stdout).not.toContain('rules stay');
  expect(existsSync(join(box.home, 'out/.kiro/steering'))).toBe(true);
});

test('the backup of a replaced file that cannot be restored outlasts a purge, until the link is gone', () => {
  const box = makeSandbox();
  box.write('app/.kiro/steering/tersel.md', 'mine');
  box.tersel(['--only', 'kiro', '--force']);
  moveOut(box, '.kiro');
  const { stdout } = box.tersel(['uninstall', '--purge']);
  expect(box.read(/is kept in (\S+\.bak)/.exec(stdout)[1])).toBe('mine');
  rmSync(join(box.project, '.kiro'));
  renameSync(join(box.home, 'out/.kiro'), join(box.project, '.kiro'));
  box.tersel(['uninstall']);
  expect(box.read('app/.kiro/steering/tersel.md')).toBe('mine');
});

test("a repository's link to the user's own rule file does not keep the rules there", () => {
  const box = makeSandbox();
  box.write('.codex/AGENTS.md', 'mine\n');
  symlinkSync('../.codex/AGENTS.md', join(box.project, 'AGENTS.md'));
  const before = box.snapshot();
  expect(box.tersel(['--only', 'codex,agents-md']).status).toBe(0);
  expect(box.tersel(['uninstall']).stdout).not.toContain('rules stay');
  expect(box.snapshot()).toEqual(before);
});
