import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from '../../../clients/claude/client.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { compareVersion, findVersion } from './client-version.ts';

const RANGES = [
  { package: 'one', from: '1.17.0', to: '1.19.5' },
  { package: 'two', from: '2.2.5', to: '2.2.5' },
];

test.each([
  ['1.16.9', 'untested'],
  ['1.18.0', 'tested'],
  ['1.19.12', 'patched'],
  ['1.20.0', 'untested'],
  ['2.2.4', 'untested'],
  ['2.2.5', 'tested'],
  ['3.0.0-beta.1', 'untested'],
])('%s is %s', (version, standing) => {
  expect(compareVersion(version, RANGES)).toEqual({ version, standing, tested: '1.17.0 to 1.19.5 and 2.2.5' });
});

function withClient(script) {
  const box = makeSandbox();
  box.write(join(box.bin, 'claude'), `#!/bin/sh\n${script}`, 0o755);
  return box;
}

test('a client that npm installed is not started', async () => {
  const box = makeSandbox();
  box.write('lib/package.json', JSON.stringify({ name: claude.versions[0].package, version: '9.0.1' }));
  symlinkSync(box.write('lib/bin/cli', `#!/bin/sh\n: >'${box.root}/ran'`, 0o755), join(box.bin, 'claude'));
  expect(await findVersion(claude, box.machine, 20_000)).toMatchObject({ version: '9.0.1' });
  expect(existsSync(join(box.root, 'ran'))).toBe(false);
});

test('the install and doctor say that a version is untested, and asking for it leaves no file', () => {
  const box = withClient(': >"${CLAUDE_CONFIG_DIR:-$HOME}/litter"; : >litter; echo "99.0.0 (Claude Code)"');
  const env = { CLAUDE_CONFIG_DIR: join(box.home, '.claude') };
  const untested = { status: 0, stdout: expect.stringContaining('Claude Code 99.0.0 is outside the versions') };
  expect(box.tersel([], { env })).toMatchObject(untested);
  expect(box.tersel(['doctor'], { env })).toMatchObject(untested);
  expect(Object.keys(box.snapshot()).filter((path) => path.endsWith('litter'))).toEqual([]);
  expect(readdirSync(box.env.TMPDIR)).toEqual([]);
});

test('a client that never answers is given up, and what it started is ended', async () => {
  const box = withClient('/bin/sleep 300 &\necho $! >"${0%/*}/pid"\nwait');
  expect(await findVersion(claude, box.machine, 1500)).toBeUndefined();
  const pid = readFileSync(join(box.bin, 'pid'), 'utf8').trim();
  // An orphan stays a zombie where the first process of a container does not reap it.
  const isRunning = () => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  await expect.poll(isRunning, { timeout: 20_000 }).toBe(false);
});

test.each([
  ['0.46.1', true],
  ['0.77.0', false],
])('whether the install and doctor say that Crush %s reads no rules from the home: %s', (version, isTooOld) => {
  const box = makeSandbox();
  box.write(`${box.bin}/crush`, `#!/bin/sh\necho crush version v${version}\n`, 0o755);
  const runs = [box.tersel(['--only', 'crush']), box.tersel(['doctor'])];
  expect(runs.map(({ stdout }) => stdout.includes('does not read the rules'))).toEqual([isTooOld, isTooOld]);
  expect(runs[1].status).toBe(isTooOld ? 1 : 0);
});

test("doctor's fix for an old Crush leaves the rules in the repository", () => {
  const box = makeSandbox();
  box.write(`${box.bin}/crush`, '#!/bin/sh\necho crush version v0.70.1\n', 0o755);
  box.tersel(['--only', 'crush']);
  const [{ fix }] = JSON.parse(box.run([`${box.home}/.local/bin/tersel`, 'doctor', '--json']).stdout).findings;
  expect(box.run(['/bin/sh', '-c', fix]).status).toBe(0);
  expect(box.read('app/CRUSH.md')).toContain('tersel:start');
});
