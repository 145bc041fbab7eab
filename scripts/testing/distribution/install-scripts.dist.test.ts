import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { makeNewUser } from './new-user.ts';
import { shellTool } from './places.ts';

const { repository, tarball } = inject('release');
const PWSH = [shellTool('pwsh'), '-NoProfile', '-NonInteractive'];
const PIPE = `Get-Content -Raw '${join(repository, 'install.ps1')}' | Invoke-Expression`;

test('the shell scripts, and the launchers that an install writes, pass shellcheck', async () => {
  const { box, succeed } = makeNewUser('20');
  box.tersel(['--only', 'claude']);
  const launchers = ['.local/bin/tersel', '.local/share/tersel/hook'].map((path) => join(box.home, path));
  await succeed([shellTool('shellcheck'), 'install.sh', '.ci/run', ...launchers], { cwd: repository });
});

test('install.sh, piped into dash, installs from a tarball', async () => {
  const { succeed, doMainJob } = makeNewUser('24');
  const options = { input: readFileSync('install.sh'), env: { TERSEL_SOURCE: tarball } };
  await doMainJob(() => succeed(['dash', '-s', '--', '--only', 'claude'], options));
});

test('install.ps1, piped, finds the client and installs from a tarball', async () => {
  const { succeed, doMainJob } = makeNewUser('18');
  await doMainJob(() => succeed([...PWSH, '-Command', PIPE], { env: { TERSEL_SOURCE: tarball } }));
});

test("install.ps1 passes a failure on, and when piped leaves the user's shell open", async () => {
  const { box, succeed } = makeNewUser('20');
  const after = async (command, TERSEL_SOURCE) =>
    succeed([...PWSH, '-Command', `${command}; "open, $LASTEXITCODE"`], { env: { TERSEL_SOURCE } });
  expect(await after(PIPE, './missing.tgz')).toMatchObject({
    stdout: 'open, 1\n',
    stderr: expect.stringContaining('could not fetch "./missing.tgz"'),
  });
  expect((await after(`& '${join(repository, 'install.ps1')}' --nonsense`, tarball)).stdout).toBe('open, 2\n');
  // Piped from within a script of the user's, $PSCommandPath could be taken for its own.
  const script = box.write('setup.ps1', `${PIPE}\n"went on"`);
  const { stdout } = await succeed([...PWSH, '-File', script], { env: { TERSEL_SOURCE: tarball } });
  expect(stdout).toContain('went on');
});

test('install.ps1 keeps a list of clients as one argument', async () => {
  const { succeed } = makeNewUser('20');
  const command = `& '${join(repository, 'install.ps1')}' --only claude,codex --dry-run`;
  const { stdout } = await succeed([...PWSH, '-Command', command], { env: { TERSEL_SOURCE: tarball } });
  expect(stdout).toContain('Codex');
});
