import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from './rig/sandbox.ts';

const SCRIPT = readFileSync('install.sh', 'utf8');
const piped = (box, args, env) => box.run(['/bin/sh', '-s', '--', ...args], { input: SCRIPT, env });

test('piped, it installs from TERSEL_SOURCE and passes arguments and the exit status on', () => {
  const box = makeSandbox({ homeName: "Ann O'Neil" });
  cpSync('dist', join(box.home, 'source/dist'), { recursive: true });
  box.write('source/package.json', '{"name":"tersel","version":"1.0.0"}');
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    TERSEL_SOURCE: join(box.home, 'source'),
    npm_config_update_notifier: 'false',
  };
  expect(piped(box, ['--only', 'codex', '--config-dir', join(box.home, 'my codex')], env)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^tersel: about to fetch/),
  });
  expect(box.read('my codex/AGENTS.md')).toContain('# tersel rules');
  expect(piped(box, ['--nonsense'], env).status).toBe(2);
  expect(piped(box, [], { ...env, TERSEL_SOURCE: './missing.tgz' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('could not fetch "./missing.tgz"'),
  });
});

test('in a clone it says what it will fetch and build, and messages then name the script', () => {
  const box = makeSandbox({ homeName: "Ann O'Neil" });
  const clone = dirname(box.write('clone/install.sh', SCRIPT, 0o755));
  box.write('clone/installer/main.ts', '');
  cpSync('dist', join(clone, 'dist'), { recursive: true });
  box.write(join(box.bin, 'npm'), '#!/bin/sh\necho "npm $1"', 0o755);
  const env = { PATH: `${box.bin}:/usr/bin:/bin` };
  const inClone = (...args) => box.run(['./install.sh', ...args], { cwd: clone, env });
  expect(inClone('status')).toMatchObject({
    stderr: expect.stringMatching(/^tersel: about to fetch .* and to build there\.\nnpm ci\n/),
    stdout: expect.stringContaining('run: ./install.sh install'),
  });
  expect(inClone('pack', 'last').stderr).toContain('See: ./install.sh packs');

  inClone('install', 'pi');
  rmSync(join(box.home, '.local/share/tersel/hook'));
  const doctor = () => box.run([join(clone, 'install.sh'), 'doctor'], { env });
  const fix = /fix: (.*)/.exec(doctor().stdout)[1];
  expect(box.run(['/bin/sh', '-c', fix], { env }).status).toBe(0);
  expect(doctor().status).toBe(0);
});

test('without a recent Node it says what to install', () => {
  const box = makeSandbox();
  rmSync(join(box.bin, 'node'));
  expect(piped(box, [])).toMatchObject({ status: 1, stderr: expect.stringContaining('Node.js was not found') });
  box.write(join(box.bin, 'node'), '#!/bin/sh\n[ "$1" = --version ] && echo v16.0.0', 0o755);
  expect(piped(box, [])).toMatchObject({ status: 1, stderr: expect.stringContaining('Node v16.0.0 is too old') });
});
