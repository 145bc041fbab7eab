import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { parseArgs } from '../cli/args.ts';
import { SUBCOMMANDS } from './index.ts';

test('--help fits in 35 lines, and "help all" has every name once', () => {
  const { tersel } = makeSandbox();
  const { stdout } = tersel(['--help']);
  expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(35);
  expect(stdout).toContain('tersel help all');
  expect(tersel(['help']).stdout).toBe(stdout);
  const all = tersel(['help', 'all']).stdout;
  const listed = all.match(/(?<=^ {2})[a-z].*?(?= {2})/gm);
  expect(listed.sort()).toEqual(SUBCOMMANDS.map(({ name }) => name).sort());
  expect(all).not.toMatch(/\bls\b|--list/);
});

test('"help <command>" is its --help, and an alias does the same as the one name that it gives', () => {
  const { tersel } = makeSandbox();
  for (const [name, alias] of [
    ['originals', 'ls'],
    ['packs', 'list'],
    ['clients', '--list'],
  ]) {
    const { stdout } = tersel(['help', name]);
    expect(stdout).toContain(`Usage: tersel ${name} `);
    expect(stdout).toBe(tersel([alias, '--help']).stdout);
    expect(tersel([alias])).toMatchObject({ status: 0, stdout: tersel([name]).stdout });
  }
  expect(tersel(['help', 'docter'])).toMatchObject({ status: 2, stderr: expect.stringContaining('"doctor"?') });
});

test.each([
  ['instal', 'Did you mean "install"?'],
  ['dcotor', 'Did you mean "doctor"?'],
  ['uninstal', 'Did you mean "uninstall"?'],
  ['bench', 'Did you mean "benchmark"?'],
  ['version', 'Did you mean "--version"?'],
  ['uninstall --prge', 'Did you mean "--purge"?'],
  ['banana', 'See: tersel help all'],
  ['deploy', 'See: tersel help all'],
  ['login', 'See: tersel help all'],
  ['--frobnicate', 'See: tersel help all'],
  ['-x', 'See: tersel help all'],
  ['doctor --prge', 'See: tersel help doctor'],
])('tersel %s ends with: %s', (line, advice) => {
  expect(() => parseArgs(line.split(' '), SUBCOMMANDS)).toThrow(`". ${advice}`);
});
