import { lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { projectMemoryFiles } from '../../clients/shared/context/files.ts';
import { USUAL_CAPABILITIES } from '../../hooks/conversation/capabilities.ts';
import { effectText } from '../../hooks/conversation/effects.ts';
import { handle } from '../../hooks/events/handle.ts';
import { compressFile, restoreFile } from '../../hooks/memory-files/compress-md.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';

const WORDY = 'Please make sure to run the tests. Option A is the default in your café.\n';
const SHORT = 'Run tests. Option A is default in your café.\n';

function start({ machine }, id = 'one') {
  const memoryFiles = async () => projectMemoryFiles(machine);
  const conversation = { machine, client: 'test', id, capabilities: USUAL_CAPABILITIES, memoryFiles };
  return handle(conversation, { type: 'start', source: 'new' });
}

const atStart = async (box) => effectText(await start(box), 'notice');

test('it shows the counts, keeps the backup out of the project, settles, and restores', () => {
  const box = makeSandbox();
  box.write('app/CLAUDE.md', WORDY);
  const before = box.snapshot();
  expect(box.tersel(['compress-md', '--dry-run', '--all']).stdout).toContain(`+1: ${SHORT}`);
  expect(box.snapshot()).toEqual(before);
  const { stdout } = box.tersel(['compress-md', 'CLAUDE.md']);
  expect(stdout).toMatch(
    /^CLAUDE.md: shrunk, about \d+ -> \d+ tokens \(-\d+%\)\n {2}backup: ~\/.local\/share\/tersel\/\S+\.bak\n$/,
  );
  expect(Object.keys(box.snapshot('app')).sort()).toEqual(['.git/', '.git/HEAD', 'CLAUDE.md']);
  expect(box.read('app/CLAUDE.md')).toBe(SHORT);
  expect(JSON.parse(box.tersel(['compress-md', '--json', 'CLAUDE.md']).stdout).files[0].status).toBe('unchanged');
  expect(box.tersel(['compress-md', '--ultra', 'CLAUDE.md']).stdout).toContain('shrunk');
  expect(box.tersel(['compress-md', '--restore', 'CLAUDE.md']).status).toBe(0);
  expect(box.read('app/CLAUDE.md')).toBe(WORDY);
});

test.each([
  ['utf8', '\uFEFF'],
  ['utf16le', '\uFEFF'],
  ['latin1', ''],
])('%s, CRLF, the mode and a symlink survive', (encoding, bom) => {
  const box = makeSandbox();
  const bytes = (text) => Buffer.from(bom + text.replace('\n', '\r\n'), encoding);
  const real = box.write('app/AGENTS.md', bytes(WORDY), 0o640);
  const link = `${box.project}/CLAUDE.md`;
  symlinkSync('AGENTS.md', link);
  const { backup } = compressFile(box.machine, link);
  expect([readFileSync(real), readFileSync(backup)]).toEqual([bytes(SHORT), bytes(WORDY)]);
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777, statSync(backup).mode & 0o777]).toEqual([
    true,
    0o640,
    0o600,
  ]);
});

test('a restore does not overwrite later edits unless forced, and then keeps them', () => {
  const box = makeSandbox();
  const path = box.write('app/CLAUDE.md', WORDY);
  compressFile(box.machine, path);
  box.write(path, `${SHORT}New.\n`);
  expect(restoreFile(box.machine, path)).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('--force'),
  });
  const { backup } = restoreFile(box.machine, path, { force: true });
  expect([box.read(path), box.read(backup)]).toEqual([WORDY, `${SHORT}New.\n`]);
  expect(restoreFile(box.machine, path).reason).toBe('it is the original');
});

test('each bad file is refused by name and left alone, and the others are done', () => {
  const box = makeSandbox();
  const bad = {
    'open.md': `${WORDY}\n<!-- tersel:start -->\n`,
    'a.ts': WORDY,
    'nul.md': `${WORDY}\0`,
    'locked.md': WORDY,
  };
  for (const [name, text] of Object.entries(bad)) box.write(`app/${name}`, text, name === 'locked.md' ? 0o444 : 0o644);
  box.write('app/good.md', WORDY);
  const { status, stdout } = box.tersel(['compress-md', ...Object.keys(bad), 'gone.md', '.git', 'good.md']);
  expect([status, stdout.match(/: refused: /g).length]).toEqual([1, 6]);
  expect(stdout).toContain('open.md: refused: line 3: <!-- tersel:start --> has no end marker');
  for (const [name, text] of Object.entries({ ...bad, 'good.md': SHORT })) expect(box.read(`app/${name}`)).toBe(text);
  expect([box.tersel(['compress-md']).status, box.tersel(['compress-md', '--lang', 'fr', 'a.md']).status]).toEqual([
    2, 2,
  ]);
});

test('install and three starts change no byte outside the block, even if the project asks for it', async () => {
  const box = makeSandbox();
  for (const path of ['app/CLAUDE.md', 'app/AGENTS.md', '.codex/AGENTS.md']) box.write(path, WORDY);
  box.write('app/.tersel/config.json', '{"compressMd": {"atStart": true}}');
  const before = box.snapshot('app');
  expect(box.tersel(['--only', 'claude,codex']).status).toBe(0);
  const installed = box.read('.codex/AGENTS.md');
  for (const id of ['a', 'b', 'c']) {
    expect(await start(box, id)).toEqual([{ type: 'context', text: expect.stringContaining('# tersel rules') }]);
  }
  expect([box.snapshot('app'), box.read('.codex/AGENTS.md')]).toEqual([before, installed]);
  compressFile(box.machine, `${box.home}/.codex/AGENTS.md`);
  expect(box.read('.codex/AGENTS.md')).toBe(installed.replace(WORDY, SHORT));
});

test("the user's opt-in shrinks the project's own files once, and respects a restore", async () => {
  const box = makeSandbox();
  box.write('.config/tersel/config.json', '{"compressMd": {"atStart": true}}');
  const path = box.write('app/CLAUDE.md', `${WORDY}\n@README.md\n`);
  const others = ['notes.md', 'CLAUDE.md', 'app/README.md'].map((name) => box.write(name, WORDY));
  symlinkSync(others[0], `${box.project}/AGENTS.md`);
  expect(await atStart(box)).toMatch(/^tersel shrank CLAUDE.md \(about \d+ -> \d+ tokens\)\. To undo/);
  expect(others.map(box.read)).toEqual([WORDY, WORDY, WORDY]);
  restoreFile(box.machine, path);
  expect([await atStart(box), box.read(path)]).toEqual([undefined, `${WORDY}\n@README.md\n`]);
});
