import { expect, test } from 'vitest';
import { posixQuote } from '../../../clients/shared/install/quote.ts';
import { ENTRY, makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';

const QUESTION = 'Have Codex call its tools directly? [y/N]';

/** `script` gives the installer a terminal, and types the input into it. */
function onTerminal(box, input, ...args) {
  const command = ['node', ENTRY, 'install', 'codex', ...args].map(posixQuote).join(' ');
  const { status, stdout } = box.run(['/usr/bin/script', '-qec', command, '/dev/null'], { input });
  expect(status).toBe(0);
  return stdout;
}

const isDirect = (box) => box.read('.codex/config.toml').includes('direct_only_tool_namespaces');

test('a yes turns direct tool calls on, and is not asked for again', () => {
  const box = makeSandbox();
  expect(onTerminal(box, 'perhaps\ny\n')).toContain(QUESTION);
  expect(isDirect(box)).toBe(true);
  expect(onTerminal(box, '')).not.toContain(QUESTION);
  box.tersel(['update', '--no-codex-direct-tools']);
  expect(onTerminal(box, '')).not.toContain(QUESTION);
});

test('a no is remembered until the uninstall, and the flag still works', () => {
  const box = makeSandbox();
  const before = box.snapshot();
  expect(onTerminal(box, '\n')).toContain(QUESTION);
  expect(onTerminal(box, 'y\n')).not.toContain(QUESTION);
  expect(isDirect(box)).toBe(false);
  onTerminal(box, '', '--codex-direct-tools');
  expect(isDirect(box)).toBe(true);
  box.tersel(['uninstall']);
  expect(box.snapshot()).toEqual(before);
});

test('a dry run and a run without a terminal ask nothing, and no answer is no refusal', () => {
  const box = makeSandbox();
  expect(onTerminal(box, 'y\n', '--dry-run')).not.toContain(QUESTION);
  expect(box.tersel(['install', 'codex'], { input: 'y\n' }).stdout).not.toContain(QUESTION);
  expect(onTerminal(box, '\x04')).toContain(QUESTION);
  expect(onTerminal(box, 'n\n')).toContain(QUESTION);
  expect(isDirect(box)).toBe(false);
});
