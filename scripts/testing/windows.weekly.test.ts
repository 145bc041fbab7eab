import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { HOOK_CALLS, replacementIn } from './faults/hook-calls.ts';
import { TARBALL } from './rig/places.ts';
import { BURIED_ERROR, noisyLog } from './rig/samples.ts';
import { claudeReply, jsonl } from './rig/usage.ts';
import { NODE_FOLDER, openWine, type Wine } from './rig/wine.ts';

/** The packed program on Node for Windows. Wine has no working PowerShell, so command lines are run by its cmd. */

const ENTRY = 'C:\\package\\dist\\tersel.js';
const LOG = noisyLog(9000);
let wine: Wine;

const onLinux = (path) => join(wine.drive, path.slice('C:'.length).replaceAll('\\', '/'));

beforeAll(() => {
  wine = openWine();
  execFileSync('tar', ['-xf', TARBALL, '-C', wine.drive]);
  return wine.close;
});

/** Every home has a space and letters that no one code page holds. */
function makeUser(name) {
  const home = `C:\\users\\Zoë 日本 ${name}`;
  const project = `${home}\\app`;
  const env = {
    USERPROFILE: home,
    APPDATA: `${home}\\AppData\\Roaming`,
    LOCALAPPDATA: `${home}\\AppData\\Local`,
    TEMP: 'C:\\windows\\temp',
    // This is how Windows spells it.
    Path: [`${home}\\bin`, `${home}\\.local\\bin`, NODE_FOLDER, 'C:\\windows\\system32'].join(';'),
  };
  const write = (path, text) => {
    mkdirSync(dirname(join(onLinux(home), path)), { recursive: true });
    writeFileSync(join(onLinux(home), path), text);
  };
  const read = (path) => readFileSync(join(onLinux(home), path), 'utf8');
  const run = (argv, options) => wine.run(argv, { env, cwd: project, ...options });
  const tersel = (...args) => run(['node', ENTRY, ...args]);
  /** The kind of batch file that npm writes for a package's program. */
  const addProgram = (name, code) => {
    write(`bin/${name}.js`, code);
    write(`bin/${name}.cmd`, `@node "%~dp0${name}.js" %*\r\n`);
  };
  write('app/.git/HEAD', 'ref: refs/heads/main\n');
  return { home, project, write, read, run, tersel, addProgram };
}

function outputOf({ status, stdout, stderr }) {
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test('an install shortens a log, passes doctor, and is undone byte for byte', { timeout: 900_000, retry: 0 }, () => {
  const { home, project, write, read, run, tersel, addProgram } = makeUser('install');
  const own = {
    '.claude/settings.json': '\uFEFF{\r\n    "model": "mine"\r\n}',
    '.codex/config.toml': '# Zoë\r\nmodel = "mine"\r\n',
    '.codex/AGENTS.md': 'Be kind.\r\n',
  };
  for (const [path, text] of Object.entries(own)) write(path, text);
  addProgram('claude', 'console.log("99.0.0 (Claude Code)")');
  const listFiles = () =>
    execFileSync('find', [onLinux(home), '-type', 'f'], { encoding: 'utf8' })
      .split('\n')
      .sort();
  const before = listFiles();

  outputOf(tersel('--only', 'claude,codex'));
  for (const [path, text] of Object.entries(own)) expect(read(path)).not.toBe(text);

  const inputOf = (client, event) => {
    const { payload } = HOOK_CALLS[client]({ box: { home }, id: client, output: LOG })[event];
    return JSON.stringify({ cwd: project, ...payload });
  };
  const [{ command, args }] = JSON.parse(read('.claude/skills/tersel/hooks/hooks.json')).hooks.PostToolUse[0].hooks;
  const shortened = replacementIn({}, outputOf(run([command, ...args], { input: inputOf('claude', 'tool') })));
  expect(shortened).toContain(BURIED_ERROR);
  expect(shortened.length).toBeLessThan(LOG.length / 2);
  expect(readFileSync(onLinux(/original: (C:.*\.txt)\]$/m.exec(shortened)[1]), 'utf8')).toBe(LOG);

  const runLine = (line, input) => outputOf(run([line], { shell: true, input }));
  const [codexHook] = JSON.parse(read('.codex/hooks.json')).hooks.UserPromptSubmit[0].hooks;
  expect(runLine(codexHook.command, inputOf('codex', 'prompt'))).toContain('tersel');
  const { statusLine } = JSON.parse(read('.claude/settings.json').trim());
  expect(runLine(statusLine.command, '{"session_id":"claude"}')).toMatch(/tersel/i);

  // From here on the launcher on the PATH starts the installed copy.
  expect(runLine('tersel stats')).toMatch(/saved/i);
  const health = runLine('tersel doctor claude');
  expect(health).toMatch(/^ok +tersel: /m);
  expect(health).toContain('Claude Code 99.0.0 is outside the versions');
  expect(readdirSync(onLinux('C:\\windows\\temp')).join()).not.toContain('tersel-version');
  runLine('tersel uninstall --purge');
  expect(listFiles()).toEqual(before);
  for (const [path, text] of Object.entries(own)) expect(read(path)).toBe(text);
});

describe('wrap', () => {
  const SHOW = 'console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 7';
  const WORDS = ['a b', '', 'say "hi"', 'a&b', '"&echo no', 'end\\', 'a b\\', 'x\\"y', '^|<>()!OS!,;=*', 'Zoë 日本'];

  test('passes arguments unchanged through a batch file, and keeps the exit status', () => {
    const { tersel, addProgram } = makeUser('batch');
    addProgram('show', SHOW);
    for (const name of ['show', 'show.cmd', '..\\bin\\show'])
      expect(tersel('wrap', '--', name, ...WORDS)).toEqual({
        status: 7,
        stdout: `${JSON.stringify(WORDS)}\n`,
        stderr: '',
      });
  });

  test('keeps cmd from expanding a variable on the way to a batch file', () => {
    const { tersel, addProgram } = makeUser('percent');
    addProgram('show', SHOW);
    // Wine's cmd expands what `%*` stands for once more, and so halves the signs that reached the batch file.
    expect(JSON.parse(tersel('wrap', '--', 'show', '%%OS%%', '100%%').stdout)).toEqual(['%OS%', '100%']);
  });

  test('passes any argument to an .exe', () => {
    const words = [...WORDS, '%OS%', '100%', 'two\nlines'];
    const { status, stdout } = makeUser('exe').tersel('wrap', '--', 'node', '-e', SHOW, ...words);
    expect(JSON.parse(stdout)).toEqual(words.slice(1));
    expect(status).toBe(7);
  });

  test('runs npm test', () => {
    const { run } = makeUser('npm');
    // Wine echoes a comment of npm.cmd after a prompt that is not UTF-8 unless the folder's name is plain.
    const cwd = 'C:\\shop';
    mkdirSync(onLinux(cwd));
    const write = (name, text) => writeFileSync(join(onLinux(cwd), name), text);
    write('package.json', JSON.stringify({ scripts: { test: 'node fail.js' } }));
    write('fail.js', `console.log(${JSON.stringify(LOG)}); process.exitCode = 3`);
    write('npm.cmd', '@echo not the real one\r\n');
    const { status, stdout } = run(['node', ENTRY, 'wrap', '--', 'npm', 'test', '--no-update-notifier'], { cwd });
    expect(stdout).toContain(BURIED_ERROR);
    expect(stdout).toContain('[tersel: cut');
    expect(status).toBe(3);
  });

  test('says what it cannot start', () => {
    const { tersel, addProgram } = makeUser('missing');
    addProgram('show', SHOW);
    expect(tersel('wrap', '--', 'nope')).toMatchObject({
      status: 127,
      stderr: 'tersel: nope: command not found\n',
    });
    expect(tersel('wrap', '--', 'show', 'a\nb')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('line break'),
    });
  });
});

test('an MCP server and npm are started from their batch files', () => {
  const { write, run, tersel, addProgram } = makeUser('servers');
  addProgram(
    'server',
    `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const result = { tools: [{ description: 'word '.repeat(200), name: process.argv[2] }] };
      console.log(JSON.stringify({ id: JSON.parse(line).id, result }));
    });`,
  );
  const proxied = run(['node', ENTRY, 'mcp', 'wrap', '--', 'server', 'a & b'], { input: '{"id":1}\n' });
  expect(JSON.parse(outputOf(proxied)).result.tools[0].name).toBe('a & b');

  write('.gemini/settings.json', JSON.stringify({ mcpServers: { mine: { command: 'server', env: { KEY: '1' } } } }));
  const { clients } = JSON.parse(outputOf(tersel('context', '--json', '--start-servers')));
  expect(clients[0].parts.find(({ name }) => name === 'mine').tokens).toBeGreaterThan(150);

  addProgram('npm', 'console.log("99.0.0")');
  expect(outputOf(tersel('update', '--check'))).toContain('tersel 99.0.0 is available');
});

test("replay, pack, search and map read this project's conversation", () => {
  const { project, write, tersel } = makeUser('history');
  const rows = [
    { type: 'user', cwd: project, message: { content: 'Why does the zebra test fail in Zürich?' } },
    claudeReply('m', { input: 200_000 }, { time: Date.now(), text: 'The clock is wrong.' }),
  ];
  write(`.claude/projects/${project.replace(/[^a-z0-9]/gi, '-')}/one.jsonl`, jsonl(rows));
  expect(outputOf(tersel('replay'))).toContain('you spent $1.00');
  expect(existsSync(onLinux(/^C:.*\.pack$/m.exec(outputOf(tersel('pack', 'last')))[0]))).toBe(true);
  expect(tersel('search', 'zebra')).toEqual({ status: 0, stdout: expect.stringContaining('in Zürich?'), stderr: '' });
  expect(outputOf(tersel('map', 'last'))).toContain('The clock is wrong.');
});
