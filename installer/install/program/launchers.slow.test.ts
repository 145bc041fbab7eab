import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../../rules/text.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { hookCommand, posixHookLauncher, windowsLauncher } from './program.ts';

const START = `\uFEFF${JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup', session_id: 's' })}`;
const LAUNCHER = '.local/share/tersel/hook';

function installed(homeName) {
  const box = makeSandbox({ homeName });
  box.tersel(['--only', 'claude']);
  const { command, args } = JSON.parse(box.read('.claude/skills/tersel/hooks/hooks.json')).hooks.SessionStart[0]
    .hooks[0];
  const start = (env) => box.run([command, ...args], { input: START, env });
  const rules = (env) => JSON.parse(start(env).stdout).hookSpecificOutput.additionalContext;
  return { box, start, rules };
}

const loseNode = (box) =>
  box.write(LAUNCHER, posixHookLauncher('/gone/node', join(box.home, '.local/share/tersel/program')));

test.each(["Ann O'Neil", 'a "b" $HOME `c` \\ 東京'])(
  'the hook runs in the home %s, with no Node on the PATH',
  (homeName) => {
    const { box, rules } = installed(homeName);
    box.write('package.json', '{"type":"module"}');
    expect(rules({ PATH: '', NODE_OPTIONS: '--require=/gone.js' })).toBe(RULES);
    expect(box.run([join(box.home, '.local/bin/tersel'), 'doctor']).status).toBe(0);
  },
);

test.each([
  [[], null, true],
  [['mcp'], '/ca.pem', false],
  [['tool'], '/ca.pem', false],
])('with the arguments %j, the certificates are %s', (args, certificates, skipsTlsSettings) => {
  const box = makeSandbox();
  box.write(
    'program/hook-x.js',
    'console.log(JSON.stringify([process.env.NODE_EXTRA_CA_CERTS, /openssl/.test(process.execArgv)]))',
  );
  const launcher = box.write('hook', posixHookLauncher(process.execPath, join(box.home, 'program')));
  const { stdout } = box.run(['/bin/sh', launcher, 'x', ...args], { env: { NODE_EXTRA_CA_CERTS: '/ca.pem' } });
  expect(JSON.parse(stdout)).toEqual([certificates, skipsTlsSettings]);
});

test('after the recorded Node is upgraded away, the hook finds the next one', () => {
  const { box, rules } = installed();
  loseNode(box);
  expect(rules()).toBe(RULES);
  const managed = join(box.home, '.nvm/versions/node/v99.0.0/bin/node');
  mkdirSync(dirname(managed), { recursive: true });
  symlinkSync(process.execPath, managed);
  expect(rules({ PATH: '' })).toBe(RULES);
});

test('with no Node at all the client is not blocked, and doctor says why', () => {
  const { box, start } = installed();
  loseNode(box);
  box.write(LAUNCHER, box.read(LAUNCHER).replace(/\/(?:usr|opt)\/\S*node/g, '/gone'));
  expect(start({ PATH: '' })).toMatchObject({ status: 1, stdout: '' });
  const doctor = box.tersel(['doctor'], { env: { PATH: '' } });
  expect(doctor).toMatchObject({ status: 1, stdout: expect.stringMatching(/^fail.*Node\.js was not found/) });
});

test('with the program deleted the client is not blocked, and the fix that doctor names works', () => {
  const { box, start, rules } = installed();
  rmSync(join(box.home, '.local/share/tersel/program'), { recursive: true });
  expect(start()).toMatchObject({ status: 1, stdout: '' });
  expect(box.tersel(['check']).stdout).toMatch(/is missing\n\s+fix: node \S+tersel\.js update/);
  box.tersel(['update']);
  expect(rules()).toBe(RULES);
});

test('on Windows the command is a bare word and a path with forward slashes', () => {
  const home = "C:\\Users\\Ann O'Neil";
  const machine = { platform: 'win32', home, cwd: home, env: { LOCALAPPDATA: `${home}\\AppData\\Local` } };
  expect(hookCommand(machine, 'claude')).toEqual([
    'node',
    "C:/Users/Ann O'Neil/AppData/Local/tersel/data/program/hook-claude.js",
  ]);
  const launcher = (entry) => windowsLauncher(`${home}\\bin`, entry);
  expect(launcher(`${home}\\100%\\tersel.js`)).toBe('@node "%~dp0..\\100%%\\tersel.js" %*\r\n');
  expect(launcher('D:\\data\\tersel.js')).toBe('@node "D:\\data\\tersel.js" %*\r\n');
});
