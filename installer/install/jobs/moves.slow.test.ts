import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../../rules/text.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';

const RECORD = '.local/share/tersel/install.json';

const copies = (box) =>
  Object.entries(box.snapshot())
    .filter(([path, text]) => !path.startsWith('.local/') && text.includes(RULES))
    .map(([path]) => path);

/** Version 0.1 gave Continue a file in each repository, as Kiro still gets. */
function installContinueInRepository(box) {
  box.tersel(['--only', 'kiro']);
  const asContinue = (text) => text.replaceAll('kiro/steering', 'continue/rules').replaceAll('kiro', 'continue');
  box.write('app/.continue/rules/tersel.md', box.read('app/.kiro/steering/tersel.md'));
  rmSync(join(box.project, '.kiro'), { recursive: true });
  box.write(RECORD, asContinue(box.read(RECORD)));
}

describe.each([[[]], [['update']], [['--only', 'qwen,goose,continue']]])('after an upgrade, tersel %j', (args) => {
  test('moves the rules to where each client reads them, and uninstall leaves no trace', () => {
    const box = makeSandbox();
    const before = box.snapshot();
    installContinueInRepository(box);
    box.tersel(['--only', 'qwen,goose']);
    Object.assign(box.env, { QWEN_HOME: join(box.home, 'q'), GOOSE_PATH_ROOT: join(box.home, 'g') });
    expect(box.tersel(args)).toMatchObject({ status: 0, stdout: expect.stringContaining('its earlier place') });
    expect(copies(box)).toEqual(['.continue/rules/tersel.md', 'g/config/.goosehints', 'q/rules/tersel.md']);
    expect(box.tersel(['doctor']).status).toBe(0);
    box.tersel(['uninstall']);
    expect(box.snapshot()).toEqual(before);
  });
});

test('uninstall finds the former places, and a former home even without the record', () => {
  const box = makeSandbox();
  const env = { QWEN_HOME: join(box.home, 'q') };
  installContinueInRepository(box);
  box.tersel(['--only', 'qwen']);
  box.tersel(['uninstall'], { env });
  expect(copies(box)).toEqual([]);
  box.tersel(['--only', 'qwen']);
  rmSync(join(box.home, RECORD));
  box.tersel(['uninstall'], { env });
  expect(copies(box)).toEqual([]);
});

test('someone who has installed in both homes keeps both', () => {
  const box = makeSandbox();
  const env = { QWEN_HOME: join(box.home, 'q') };
  for (const options of [{ env }, {}, { env }]) box.tersel(['--only', 'qwen'], options);
  expect(copies(box)).toEqual(['.qwen/rules/tersel.md', 'q/rules/tersel.md']);
});
