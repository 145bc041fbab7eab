import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forTeam, RULES } from '../../../rules/text.ts';
import { ENTRY, makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';

const only = (...ids) => ids.flatMap((id) => ['--only', id]);
const copies = (box) =>
  Object.entries(box.snapshot())
    .filter(([path, text]) => !path.startsWith('.local/') && forTeam(text).includes(forTeam(RULES)))
    .map(([path]) => path);

test('--project writes only in the repository, --check finds what is stale, and uninstall leaves no trace', () => {
  const box = makeSandbox();
  const before = box.snapshot();
  expect(box.tersel(['--project', '--check'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no tersel rule'),
  });
  expect(box.tersel(['--project', ...only('claude', 'cursor', 'gemini')]).status).toBe(0);
  expect(copies(box)).toEqual(['app/.claude/rules/tersel.md', 'app/.cursor/rules/tersel.mdc', 'app/GEMINI.md']);
  const written = box.snapshot();
  expect(Object.keys(written).filter((path) => !path.startsWith('app/'))).toEqual([]);
  expect(box.tersel(['--project', '--check']).status).toBe(0);
  expect(box.tersel(['--project', '--check', ...only('kiro')]).stdout).toContain('is missing');

  box.write('app/GEMINI.md', box.read('app/GEMINI.md').replace('Lead with', 'Old'));
  expect(box.tersel(['--project', '--check'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('GEMINI.md is stale'),
  });
  box.tersel(['--project']);
  expect(Object.values(box.snapshot('.local/share/tersel/kept'))).toEqual([expect.stringContaining('- Old')]);
  rmSync(join(box.home, '.local'), { recursive: true });
  expect(box.snapshot()).toEqual(written);
  box.tersel(['--project', '--uninstall']);
  expect(box.snapshot()).toEqual(before);
});

test.each([[['--project']], [[]]])('readers of AGENTS.md share one copy, in whatever order they come (%j)', (flags) => {
  const box = makeSandbox();
  box.tersel([...flags, ...only('kiro')]);
  box.tersel([...flags, ...only('roo', 'agents-md', 'antigravity')]);
  expect(copies(box)).toEqual(['app/AGENTS.md']);
});

test('Copilot in the editor and in the terminal share one file, which stays while either is installed', () => {
  const box = makeSandbox();
  box.tersel(only('copilot'));
  box.tersel(only('copilot-cli'));
  box.tersel(['-u', ...only('copilot-cli')]);
  expect(copies(box)).toEqual(['.copilot/instructions/tersel.instructions.md']);
});

test("no file is made that hides one of the user's", () => {
  const box = makeSandbox();
  for (const name of ['CLAUDE.md', '.roorules']) box.write(`app/${name}`, 'mine\n');
  const run = box.tersel(['--project', ...only('opencode', 'roo', 'agents-md')]);
  expect(run).toMatchObject({ status: 1, stdout: expect.stringContaining('would hide your CLAUDE.md') });
  expect(copies(box)).toEqual(['app/.roorules', 'app/CLAUDE.md']);
});

test("a personal install and uninstall leave the team's files as they were", () => {
  const box = makeSandbox();
  box.tersel(['--project', ...only('agents-md', 'continue')]);
  const before = box.snapshot();
  expect(box.tersel(only('kiro', 'continue', 'codex')).status).toBe(0);
  expect(box.tersel(['doctor']).stdout).toContain('reads the rules twice');
  box.tersel(['-u']);
  expect(box.snapshot()).toEqual(before);
});

test("a personal install and its updates put no command into the team's file", () => {
  const box = makeSandbox();
  box.tersel(['--project', ...only('agents-md')]);
  const committed = box.read('app/AGENTS.md');
  expect(committed).not.toMatch(/tersel outline|\[tersel/);
  box.tersel(only('kiro'));
  box.tersel(['update']);
  expect(box.read('app/AGENTS.md')).toBe(committed);
});

test.each([[['--project']], [['--project', '--uninstall']]])(
  'the files of the last release take %j exactly',
  (args) => {
    const released = (name) => readFileSync(join(import.meta.dirname, 'fixtures', name), 'utf8');
    const old = makeSandbox();
    const fresh = makeSandbox();
    old.write('app/GEMINI.md', `mine\n\n${released('released-block.md')}`);
    old.write('app/.cursor/rules/tersel.mdc', released('released.mdc'));
    expect(old.tersel(['--project', '--check']).stdout.match(/is stale/g)).toHaveLength(2);
    fresh.write('app/GEMINI.md', 'mine\n');
    fresh.tersel([...args, ...only('gemini', 'cursor')]);
    expect(old.tersel(args).status).toBe(0);
    expect(old.snapshot()).toEqual(fresh.snapshot());
  },
);

test('beside a CLAUDE.md, the install and --check give the same account by file', () => {
  const box = makeSandbox();
  box.write('app/CLAUDE.md', 'mine\n');
  for (const name of ['claude', 'codex', 'pi']) box.write(join(box.bin, name), '', 0o755);
  const account = (...flags) => {
    const { status, stdout } = box.tersel(['--project', '--json', ...flags]);
    const { files, results } = JSON.parse(stdout);
    const skipped = results.filter((one) => one.status === 'skipped').map(({ client }) => client);
    return { status, skipped, files: files.map(({ path, clients }) => ({ path, clients })) };
  };
  const installed = account();
  expect(installed).toMatchObject({
    status: 0,
    skipped: expect.arrayContaining(['codex']),
    files: [{ path: join(box.project, 'CLAUDE.md'), clients: expect.arrayContaining(['claude', 'pi']) }],
  });
  expect(account('--check')).toEqual(installed);
  expect(box.tersel(['--project', '--check']).stdout).toMatch(/^CLAUDE.md: unchanged\n {2}read by .*Claude Code/);
  expect([account(...only('codex')).status, account('--check', ...only('codex')).status]).toEqual([1, 1]);
});

test.each([
  ['AGENTS.md', '../.bashrc', ['--project', ...only('agents-md')]],
  ['AGENTS.md', '../.bashrc', ['--project']],
  ['AGENTS.md', '../new.md', ['--project', ...only('agents-md')]],
  ['AGENTS.md', '.git/config', only('agents-md')],
  ['.roorules', '../.bashrc', only('roo')],
  ['.kiro', '../outside', only('kiro')],
  ['.kiro', '../outside', ['--project', '--force', ...only('kiro')]],
  ['.tersel', '../outside', ['config', 'set', '--project', 'persona', 'lite']],
  ['.tersel/config.json', '../../outside/config.json', ['config', 'set', '--project', 'persona', 'lite']],
  ['CLAUDE.md', '../outside/notes.md', ['compress-md', 'CLAUDE.md']],
  ['tersel-stats.html', '../new.html', ['stats', '--html']],
])('with %s linked to %s, %j writes nothing outside the repository', (name, target, args) => {
  const box = makeSandbox();
  for (const path of ['.bashrc', 'app/.git/config']) box.write(path, '# mine\n');
  box.write('outside/config.json', '{}');
  box.write('outside/notes.md', 'Please make sure that you always run the tests.\n');
  if (name.includes('/')) box.write('app/.tersel/other', '');
  symlinkSync(target, join(box.project, name));
  const files = () => Object.entries(box.snapshot()).filter(([path]) => !/^\.local\//.test(path));
  const before = files();
  const { status, stdout, stderr } = box.tersel(args);
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('outside the repository')]);
  expect(files()).toEqual(before);
});

test('/tersel config in a hook writes nothing outside the repository', () => {
  const box = makeSandbox();
  box.write('outside/config.json', '{}');
  symlinkSync('../outside', join(box.project, '.tersel'));
  const prompt = '/tersel config set --project persona lite';
  const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 's', cwd: box.project, prompt });
  const { stdout } = box.run(['node', join(ENTRY, '../hook-claude.js')], { input });
  expect([stdout, box.read('outside/config.json')]).toEqual([expect.stringContaining('outside the repository'), '{}']);
});

test('links inside a repository work, also when the repository is reached through one', () => {
  const box = makeSandbox();
  box.write('app/docs/rules.md', 'mine\n');
  symlinkSync('docs/rules.md', join(box.project, 'AGENTS.md'));
  symlinkSync('docs', join(box.project, '.tersel'));
  symlinkSync('app', join(box.home, 'link'));
  const cwd = join(box.home, 'link');
  expect(box.tersel(['--project', ...only('agents-md')], { cwd }).status).toBe(0);
  expect(copies(box)).toEqual(['app/docs/rules.md']);
  expect(box.tersel(['config', 'set', '--project', 'persona', 'lite'], { cwd }).status).toBe(0);
  expect(box.read('app/docs/config.json')).toContain('lite');
});
