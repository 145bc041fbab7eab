import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { noteFolder } from '../../hooks/storage/folders.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';

const OUTPUT = '.claude/tersel/123456789.txt';
const PACK = '.local/share/tersel/packs/a.pack';

test.each([
  [[], undefined],
  [[OUTPUT], 'saved outputs'],
  [[PACK], 'packs'],
  [['.local/share/tersel/packs/archive/a.pack'], 'packs'],
  [[OUTPUT, PACK], 'saved outputs and packs'],
])('with %j on disk, uninstall says that this stays: %s', (files, named) => {
  const box = makeSandbox();
  box.write('.config/tersel/config.json', '{}');
  noteFolder(box.machine, dirname(`${box.home}/${OUTPUT}`));
  for (const file of files) box.write(file, 'text');
  const { stdout } = box.tersel(['uninstall']);
  expect(stdout).toContain('Your settings and figures stay');
  expect(/So do (.*?),/.exec(stdout)?.[1]).toBe(named);
  expect(box.tersel(['uninstall', '--purge']).stdout.includes('saved originals')).toBe(files.includes(OUTPUT));
});

test('once the program has removed itself, the command that it printed deletes all that tersel left', () => {
  const box = makeSandbox({ homeName: "Ann O'Neil" });
  box.write('.claude/mine.txt', 'mine');
  const before = box.snapshot();
  const installed = (...args) => box.run([join(box.home, '.local/bin/tersel'), ...args]);
  const use = () => {
    box.tersel(['install', 'claude']);
    installed('config', 'set', 'persona', 'lite');
    noteFolder(box.machine, dirname(box.write(OUTPUT, 'text')));
    box.write(PACK, 'text');
  };
  use();
  const command = /To delete all of that, run: (.*)/.exec(installed('uninstall').stdout)[1];
  const runCommand = () => box.run(['/bin/sh', '-c', command]);

  use();
  expect(runCommand()).toMatchObject({ status: 1, stderr: expect.stringContaining('installed again') });
  expect(box.read(PACK)).toBe('text');
  installed('uninstall');
  expect(runCommand().status).toBe(0);
  expect(Object.keys(box.snapshot()).filter((path) => path.includes('tersel'))).toEqual([]);
  expect(box.snapshot()).toMatchObject(before);
});
