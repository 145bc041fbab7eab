import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../../package.json';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { isNewer } from './newer-version.ts';

const [major, minor] = version.split('.').map(Number);
const NEXT_MAJOR = `${major + 1}.0.0`;
const NEXT_MINOR = `${major}.${minor + 1}.0`;
const CACHE = '.local/state/tersel/update-check.json';
const ON = { env: { TERSEL_UPDATE_CHECK: '1' } };

/** A stand-in for npm that notes where and how it was called. */
function withNpm(script) {
  const box = makeSandbox();
  box.write(join(box.bin, 'npm'), `#!/bin/sh\necho "$PWD $*" >>"$HOME/asked"\n${script}\n`, 0o755);
  const calls = () => (existsSync(join(box.home, 'asked')) ? box.read('asked').trim().split('\n') : []);
  return { box, calls };
}

test.each([
  ['0.10.0', '0.9.0', true],
  ['1.0.0', '1.0.0-rc.1', true],
  ['1.0.0-rc.1', '1.0.0', false],
  ['1.9.9', '2.0.0', false],
  ['1.0.0+build', '1.0.0', false],
])('%s is newer than %s: %s', (a, b, newer) => {
  expect(isNewer(a, b)).toBe(newer);
});

test('--check asks npm outside the repository, and installs nothing', () => {
  const { box, calls } = withNpm(`echo ${NEXT_MINOR}`);
  const answer = JSON.parse(box.tersel(['update', '--check', '--json']).stdout);
  expect(answer).toEqual({ version, latest: NEXT_MINOR, newer: true });
  expect(calls()).toEqual([expect.stringContaining(`${box.home} view tersel@latest version`)]);
  expect(existsSync(join(box.home, '.local'))).toBe(false);
  expect(withNpm(`echo ${version}`).box.tersel(['--update', '--check']).stdout).toContain('is up to date');
});

test.each([
  ['echo "npm error code E404" >&2; exit 1', 'has no package named tersel'],
  ['echo "npm error code ENOTFOUND" >&2; exit 1', '(ENOTFOUND). To see why'],
  ['echo "<html>"', 'did not name a version'],
  [undefined, 'npm was not found'],
])('--check explains the failure of an npm that does: %s', (script, message) => {
  const box = script ? withNpm(script).box : makeSandbox();
  expect(box.tersel(['update', '--check'])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('the notice is opt-in, is not for scripts, and is cached for three days', () => {
  const { box, calls } = withNpm(`echo ${NEXT_MAJOR}`);
  box.write('app/.tersel/config.json', '{"updateCheck":true}');
  const silent = [box.tersel(['clients']), box.tersel(['clients', '--json'], ON), box.tersel(['ls'], ON)];
  expect([silent.map(({ stderr }) => stderr), calls()]).toEqual([['', '', ''], []]);
  const callsAfter = (days) => {
    if (days) box.write(CACHE, box.read(CACHE).replace(/\d{13}/, String(Date.now() - days * 86_400_000)));
    expect(box.tersel(['clients'], ON).stderr).toContain(`tersel ${NEXT_MAJOR} is available`);
    return calls().length;
  };
  expect([0, 2.9, 3.1].map(callsAfter)).toEqual([1, 1, 2]);
});

test.each([`echo ${NEXT_MINOR}`, 'exit 1'])('there is no notice, and no second question, after: %s', (script) => {
  const { box, calls } = withNpm(script);
  box.write(CACHE, '{"version":1,');
  for (const _ of [1, 2]) expect(box.tersel(['clients'], ON)).toMatchObject({ status: 0, stderr: '' });
  expect(calls()).toHaveLength(1);
});
