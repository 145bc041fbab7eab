import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { planLaunch } from './launch.ts';

/** CI also runs this file on Windows, so it does without the POSIX sandbox. */
function machineWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'tersel launch-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o755 });
  return { platform: 'win32', home: folder, cwd: tmpdir(), env: { Path: folder } };
}

test('on Windows a batch file goes through cmd, with its arguments quoted', () => {
  const machine = machineWith({ npm: '', 'npm.cmd': '' });
  const { program, args, options } = planLaunch(machine, ['npm', 'test', '', 'a&b', 'x\\"y\\', '%OS%']);
  expect(program).toBe('cmd.exe');
  expect(args.at(-1)).toBe(
    String.raw`""${join(machine.home, 'npm.cmd')}" test "" "a&b" "x\\""y\\" "%%cd:~,%OS%%cd:~,%""`,
  );
  expect(options.windowsVerbatimArguments).toBe(true);
  expect(() => planLaunch(machine, ['npm', 'a\nb'])).toThrow('line break');
});

test('on Windows an .exe, or a program that is not found, needs no cmd', () => {
  const machine = machineWith({ 'tool.exe': '', 'tool.cmd': '' });
  expect(planLaunch(machine, ['tool', 'a&b'])).toMatchObject({
    program: join(machine.home, 'tool.exe'),
    args: ['a&b'],
  });
  expect(planLaunch(machine, ['nope']).program).toBe('nope');
});

test.runIf(process.platform === 'win32')("arguments arrive unchanged through Windows' own cmd", () => {
  const { home } = machineWith({
    'show.cmd': `@"${process.execPath}" "%~dp0show.js" %*\r\n`,
    'show.js': 'console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 7',
  });
  const words = ['a b', '', 'say "hi"', '"&echo no', 'a b\\', '%OS%', '100%', '^!OS!'];
  const { program, args, options } = planLaunch({ platform: 'win32', home, cwd: home, env: process.env }, [
    'show',
    ...words,
  ]);
  const { status, stdout } = spawnSync(program, args, options);
  expect(JSON.parse(stdout)).toEqual(words);
  expect(status).toBe(7);
});
