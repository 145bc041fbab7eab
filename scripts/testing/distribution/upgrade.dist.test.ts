import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, inject, test } from 'vitest';
import { HOOK_CALLS } from '../faults/hook-calls.ts';
import { openHook } from '../faults/hook-rig.ts';
import { noisyLog } from '../rig/samples.ts';

const RELEASE_COMMIT = '752f70575797f1700cd612a07cd1c6f7721622c1';
/** The clients that have hooks in that release. */
const HOOK_CLIENTS = ['claude', 'codex', 'gemini', 'cursor', 'copilot-cli', 'pi', 'opencode', 'hermes'];
const PROGRAM = '.local/share/tersel/program';
const PACKS = '.local/share/tersel/packs';
const LEDGER = '.local/state/tersel/ledger.jsonl';

const USER_FILES = {
  '.claude/settings.json': '\uFEFF{\r\n    "statusLine": { "type": "command", "command": "mine" }\r\n}',
  '.codex/AGENTS.md': '# Mine\nNo final newline',
  '.codex/config.toml': 'model = "mine"\n',
  '.codex/hooks.json': '{ "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": "mine" }] }] } }\n',
  '.hermes/config.yaml': 'plugins:\n  enabled: [tersel]\n',
  'chat.jsonl': readFileSync('clients/claude/fixtures/transcript.jsonl', 'utf8'),
};

/** The clients make these for themselves, and hooks save originals in or below them. */
const CLIENT_FOLDERS = [
  '.claude/projects/app/s/tool-results',
  '.copilot/session-state/s/files',
  '.gemini/tmp/app',
  '.local/share/opencode/tool-output',
];

/** Builds the release from its commit with this checkout's tools, and returns its tarball. */
function packRelease(box) {
  const source = join(box.root, 'release');
  const archive = join(box.root, 'release.tar');
  if (spawnSync('git', ['archive', '--output', archive, RELEASE_COMMIT]).status !== 0)
    throw new Error(`Commit ${RELEASE_COMMIT} is not in this clone. Fetch the history: git fetch --unshallow`);
  mkdirSync(source);
  execFileSync('tar', ['-xf', archive, '-C', source]);
  symlinkSync(resolve('node_modules'), join(source, 'node_modules'));
  const printed = execFileSync('npm', ['pack', '--silent'], { cwd: source, encoding: 'utf8' });
  return join(source, printed.trim().split('\n').at(-1));
}

function succeed(box, argv, options) {
  const { status, stdout, stderr } = box.run(argv, options);
  expect(status, `${argv.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Runs a tarball's installer and then deletes it, as npx would. The installed program must be that tarball's. */
function installFrom(box, tarball, args) {
  execFileSync('tar', ['-xzf', tarball, '-C', box.root]);
  const dist = join(box.root, 'package/dist');
  succeed(box, ['node', join(dist, 'tersel.js'), ...args]);
  const names = Object.keys(box.snapshot(PROGRAM)).filter((name) => name.endsWith('.js'));
  expect(names).toContain('tersel.js');
  expect(names.filter((name) => box.read(join(PROGRAM, name)) !== box.read(join(dist, name)))).toEqual([]);
  rmSync(join(box.root, 'package'), { recursive: true });
}

/** Adds an entry for each of tersel's hooks where `doctor` looks for approvals, which is by file, event and position. */
function approveCodexHooks(box) {
  const file = join(box.home, '.codex/hooks.json');
  const tables = Object.entries(JSON.parse(box.read(file)).hooks).map(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return `\n[hooks.state."${file}:${name}:${groups.length - 1}:0"]\ntrusted_hash = "approved"\n`;
  });
  box.write('.codex/config.toml', box.read('.codex/config.toml') + tables.join(''));
  return tables.join('');
}

/** Gemini CLI gets a replacement by reading a file. The hook deletes that file when it hears of the read. */
function geminiRead({ payload }, { stdout }) {
  const { name, args } = JSON.parse(stdout).hookSpecificOutput.tailToolCallRequest;
  return { payload: { ...payload, original_request_name: payload.tool_name, tool_name: name, tool_input: args } };
}

test('an upgrade from the last release keeps hooks, approvals, packs and ledger, and uninstalls exactly', () => {
  const { box, assertSafe } = openHook('claude');
  const tersel = (...args) => succeed(box, [join(box.home, '.local/bin/tersel'), ...args]);
  const json = (...args) => JSON.parse(tersel(...args, '--json'));
  for (const [path, content] of Object.entries(USER_FILES)) box.write(path, content, 0o600);
  for (const folder of CLIENT_FOLDERS) box.write(join(folder, 'other.txt'), "the client's own");
  const beforeInstall = box.snapshot();

  installFrom(box, packRelease(box), ['--only', [...HOOK_CLIENTS, 'kiro'].join(',')]);
  const codexHooks = box.read('.codex/hooks.json');
  const approvals = approveCodexHooks(box);
  tersel('doctor');

  const hookCommand = (client) =>
    client === 'codex'
      ? ['/bin/sh', '-c', JSON.parse(codexHooks).hooks.PostToolUse[0].hooks[0].command]
      : [join(box.home, '.local/share/tersel/hook'), client];
  /** Has each client's hook shrink a log in one conversation, and returns the paths of the saved originals. */
  const converse = (events, output) =>
    HOOK_CLIENTS.map((client) => {
      const calls = HOOK_CALLS[client]({ box, id: 's', output });
      const send = ({ payload, args = [] }) =>
        box.run([...hookCommand(client), ...args], { input: JSON.stringify({ cwd: box.project, ...payload }) });
      const runs = events.map((event) => send(calls[event]));
      expect(runs, client).toMatchObject(events.map(() => ({ status: 0, stderr: '' })));
      const original = assertSafe(runs.at(-1), output);
      expect(original, client).toBeDefined();
      if (client === 'gemini') send(geminiRead(calls.tool, runs.at(-1)));
      return original;
    });
  const firstLog = noisyLog(9000);
  const originals = converse(['start', 'prompt', 'tool'], firstLog);
  const { id } = json('pack', join(box.home, 'chat.jsonl'));
  const stored = () => ({ packs: box.snapshot(PACKS), ledger: box.read(LEDGER) });
  const opened = () => ({ records: json('unpack', id), packs: json('list'), stats: json('stats') });
  const old = { stored: stored(), opened: opened() };
  expect(old.opened.stats.calls).toBe(HOOK_CLIENTS.length);
  expect(JSON.stringify(old.opened.records)).toContain('count to fifty');

  installFrom(box, inject('release').tarball, ['update']);
  expect(box.read('.codex/hooks.json')).toBe(codexHooks);
  expect(box.read('.codex/config.toml')).toContain(approvals);
  expect(stored()).toEqual(old.stored);
  // A later version may add fields to what it prints.
  expect(opened()).toMatchObject(old.opened);
  for (const path of originals) expect(box.read(path)).toBe(firstLog);

  // The conversations that the release began go on under this build.
  converse(['prompt', 'tool'], noisyLog(9000, 5000).replaceAll('processed batch', 'uploaded part'));
  expect(json('stats')).toMatchObject({ calls: 2 * HOOK_CLIENTS.length, damagedLines: 0 });
  tersel('doctor');

  tersel('uninstall', '--purge');
  expect(box.snapshot()).toEqual(beforeInstall);
});
