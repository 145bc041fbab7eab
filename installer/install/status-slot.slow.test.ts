import { describe, expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';

// The escapes would not survive being parsed and written again.
const THEIRS = String.raw`"read -r line; echo \"it's \u00e9 $MINE ${'$'}{#line}\" # a\/b"`;
const SETTINGS = `{\r\n    "statusLine": { "type": "command", "command": ${THEIRS}, "padding": 1 }\r\n}`;

describe.skipIf(process.platform === 'win32').each([
  ['claude', '.claude/settings.json'],
  ['copilot-cli', '.copilot/settings.json'],
])('%s', (id, path) => {
  function open(settings) {
    const box = makeSandbox({ homeName: "Ann O'Neil" });
    if (settings) box.write(path, settings);
    const run = (...args) => expect(box.tersel([...args, '--only', id])).toMatchObject({ status: 0 });
    const slot = () => JSON.parse(box.read(path)).statusLine;
    const env = { PATH: `${box.bin}:/usr/bin:/bin`, NO_COLOR: '1', MINE: 'mine' };
    const drawn = () => box.run(['/bin/sh', '-c', slot().command], { env, input: '{"model":{"id":"m1"}}' }).stdout;
    return { box, run, slot, drawn };
  }
  const OURS = '[tersel]  m1  main\n';

  test('a free slot gets the status line, once, and loses it again with what the user added to it', () => {
    const { box, run, drawn } = open('{"theme":"dark"}');
    run('--statusline');
    expect(drawn()).toBe(OURS);
    box.write(path, box.read(path).replace('"type"', '"padding":0,"type"'));
    run('update');
    expect(drawn()).toBe(OURS);
    run('uninstall');
    expect(box.read(path)).toBe('{"theme":"dark"}');
  });

  test("the user's own is left alone until asked, then chained across updates, and restored", () => {
    const { box, run, slot, drawn } = open(SETTINGS);
    run();
    expect(slot()).toEqual(JSON.parse(SETTINGS).statusLine);
    run('--statusline');
    const chained = box.read(path);
    run('update');
    run();
    expect([box.read(path), drawn()]).toEqual([chained, `it's é mine 21\n${OURS}`]);
    run('--no-statusline');
    expect(box.read(path)).toContain(THEIRS);
    run('--statusline');
    run('uninstall');
    expect(box.read(path)).toBe(SETTINGS);
  });

  test('a command that the user puts in its place stays theirs', () => {
    const { box, run, slot } = open();
    run();
    box.write(path, JSON.stringify({ statusLine: { ...slot(), command: 'echo new' } }));
    run('uninstall');
    expect(slot()).toMatchObject({ type: 'command', command: 'echo new' });
  });
});
