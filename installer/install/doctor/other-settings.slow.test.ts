import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';

const SET = ['config', 'set', 'compress.spill', 'false'];

/** Asks the installed hook, started with no XDG variable. */
function spillInHook(box) {
  const prompt = '/tersel config get compress.spill';
  const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 's', cwd: box.project, prompt });
  return JSON.parse(box.run([join(box.home, '.local/share/tersel/hook'), 'claude'], { input }).stdout).reason;
}

test.each([
  ['.config', 'xc'],
  ['xc', 'other'],
  ['xc', '.config'],
])('installed with settings in %s, a shell that names %s is warned until an update', (first, second) => {
  const box = makeSandbox();
  const inShell = (folder, args) => box.tersel(args, { env: { XDG_CONFIG_HOME: join(box.home, folder) } }).stdout;
  const file = (folder) => join(box.home, folder, 'tersel/config.json');
  expect(inShell(second, ['config', 'reset'])).not.toContain('may read');
  inShell(first, ['--only', 'claude']);
  for (const args of [['config', 'reset'], SET, [...SET, '--json'], ['doctor']]) {
    const said = inShell(second, args);
    expect(said).toContain(`hooks may read ${file(first)} instead of ${file(second)}`);
    expect(said).toMatch(/tersel update\\?" in this shell to/);
  }
  expect(spillInHook(box)).toBe('true');
  inShell(second, ['update']);
  expect(spillInHook(box)).toBe('false');
  expect(inShell(second, SET) + inShell(second, ['doctor'])).not.toContain('may read');
});

test('a shell whose XDG_DATA_HOME hides the installation is told to update without it', () => {
  const box = makeSandbox();
  box.tersel(['--only', 'claude']);
  const env = { XDG_CONFIG_HOME: join(box.home, 'xc'), XDG_DATA_HOME: join(box.home, 'xd') };
  expect(box.tersel(SET, { env }).stdout).toContain('with XDG_DATA_HOME unset');
  box.tersel(['update'], { env: { ...env, XDG_DATA_HOME: undefined } });
  expect(spillInHook(box)).toBe('false');
  expect(box.tersel(SET, { env }).stdout).not.toContain('may read');
});
