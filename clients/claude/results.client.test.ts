import { readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { converse, installFromTarball, makeClientSandbox, runInstalled } from '../../scripts/testing/rig/driver.ts';
import { claudeDriver as claude } from '../../scripts/testing/rig/drivers/claude.ts';
import { POWERSHELL_FOLDER } from '../../scripts/testing/rig/places.ts';
import { BURIED_ERROR, lockfileDiff, noisyLog, savedPath, sourceFile } from '../../scripts/testing/rig/samples.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';

const PLUGIN_HOOKS = '.claude/skills/tersel/hooks/hooks.json';
const LAUNCHER = '.local/share/tersel/hook';

function prepare(files, settings = {}) {
  const box = makeClientSandbox("Ann O'Neil");
  const permissions = { allow: ['Bash', 'PowerShell'] };
  box.write('.claude/settings.json', JSON.stringify({ permissions, ...settings }));
  box.write('app/print', '#!/bin/sh\nsleep ${3:-0}\ncat "$1"\nexit $2\n', 0o755);
  for (const [name, text] of Object.entries(files)) box.write(`app/${name}`, text);
  installFromTarball(box, ['--only', 'claude']);
  return box;
}

const print = (name, status = 0, seconds = 0) => claude.shell(`./print ${name} ${status} ${seconds}`);
const countedCalls = (box) => JSON.parse(runInstalled(box, ['stats', '--json']).stdout).calls;

/** Makes the launcher note the arguments and the process id of every Node that it starts. */
function noteStarts(box) {
  box.write(
    LAUNCHER,
    box.read(LAUNCHER).replace('\nshift\n', () => '\nshift\necho "$$ $1" >> "$HOME/starts"\n'),
  );
  return (task) => [...box.read('starts').matchAll(new RegExp(`^(\\d+) ${task}$`, 'gm'))].map((match) => +match[1]);
}

test("a failure in the middle of a long run reaches the model, as in the README's example", async () => {
  const example = readFileSync('benchmarks/corpus/go-test-v-fail.txt', 'utf8');
  const files = { medium: noisyLog(25_000), long: noisyLog(340_000, 7), example };
  const box = prepare(files);
  box.write(join(box.bin, 'go'), '#!/bin/sh\ncat example\nexit 1\n', 0o755);
  const steps = [print('medium', 3), print('long', 3), claude.shell('go test -v ./...')];
  // Without this variable the client keeps its files in the system's temporary folder.
  const { results } = await converse(claude, box, { steps, env: { CLAUDE_CODE_TMPDIR: undefined } });
  for (const [at, name] of ['medium', 'long'].entries()) {
    const { text, isError } = results[at];
    expect(text).toMatch(/^Exit code 3\n/);
    expect(text).toContain(BURIED_ERROR);
    expect([isError, text.length < 2500, text.includes('incomplete')]).toEqual([true, true, false]);
    expect(box.read(savedPath(text))).toBe(files[name]);
  }
  const shown = /```text\n([^`]*want 4800[^`]*); original: /.exec(readFileSync('README.md', 'utf8'))[1];
  expect(results[2].text).toContain(`Exit code 1\n${shown}`);
});

test('reduce --client shows what the model got', async () => {
  const results = Array.from(
    { length: 1200 },
    (_, at) => `# reports error ${at}\nok ${at + 1} should be strictly equal`,
  );
  const files = {
    tap: ['TAP version 13', ...results, '', '1..1200', '# tests 1200', '# pass  1200', '', '# ok'].join('\n'),
    diff: lockfileDiff(),
    log: noisyLog(25_000),
  };
  const calls = [
    ['tap', 0],
    ['diff', 0],
    ['log', 3],
  ];
  const box = prepare(files);
  const run = await converse(claude, box, { steps: calls.map(([name, status]) => print(name, status)) });
  const aboveMarker = (text) => text.replace(/^Exit code \d\n/, '').split('\n[tersel: ')[0];
  for (const [at, [name, status]] of calls.entries()) {
    const flags = ['--client', 'claude', '--command', `./print ${name}`, '--exit-code', `${status}`];
    const { stdout } = runInstalled(box, ['reduce', join(box.project, name), ...flags]);
    // A preview is as long as the paths in its marker allow, so only its start is the same.
    expect(aboveMarker(stdout).slice(0, 1000)).toBe(aboveMarker(run.results[at].text).slice(0, 1000));
  }
  expect(run.results[0].text).toContain('# tests 1200\n# pass  1200');
});

test('at a terminal the whole of a failure is had, also in the conversation that /clear starts', async () => {
  const box = prepare({ first: noisyLog(25_000), second: noisyLog(25_000, 5000) });
  const terminal = await openTerminal(claude, box);
  const before = await terminal.ask('run it', [print('first', 3), 'answer one']);
  await terminal.type('/clear');
  await terminal.until(() => !terminal.screen().includes('answer one'));
  const after = await terminal.ask('run it again', [print('second', 3), 'answer two']);
  await terminal.leave();
  for (const requests of [before, after]) expect(requests.at(-1).results.at(-1).text).toContain(BURIED_ERROR);
});

test('the whole is also had of a command that timed out, and of one that also shows a file', async () => {
  const files = { log: noisyLog(25_000), other: noisyLog(25_000, 5000), 'a.ts': sourceFile(300) };
  const box = prepare(files, { env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' } });
  box.write('app/hang', '#!/bin/sh\ncat log\nsleep 20\n', 0o755);
  const steps = [
    { tool: 'Bash', input: { command: './hang', timeout: 2000 } },
    claude.shell('cat a.ts; ./print other 3'),
  ];
  const [timedOut, viewed] = (await converse(claude, box, { steps })).results;
  expect(timedOut.text).toMatch(/^Exit code \d+\nCommand timed out after 2s\n/);
  expect(viewed.text).toContain(`Exit code 3\n${files['a.ts']}`);
  for (const { text } of [timedOut, viewed]) expect(text).toContain(BURIED_ERROR);
  expect(box.read(savedPath(timedOut.text))).toBe(files.log);
  expect(box.read(savedPath(viewed.text))).toContain(files.other);
});

test('commands that run together each get their own output, or the cut one where that is in doubt', async () => {
  const twin = (shard) => noisyLog(25_000, 50).replace('shard 41', `shard ${shard}`);
  const files = {
    'a.log': noisyLog(25_000, 1000),
    'b.log': noisyLog(40_000, 2000),
    'c.log': twin(11),
    'd.log': twin(22),
  };
  const box = prepare(files);
  // The client runs commands together only if it knows them to be read-only.
  const [first, ...alongside] = Object.keys(files).map((name) => claude.shell(`sleep 1; cat ${name}; ls gone.log`));
  const { results } = await converse(claude, box, { steps: [{ ...first, alongside }] });
  // The results come in the order in which the commands end.
  const startingAt = (batch) => results.filter(({ text }) => text.split('\n')[1].includes(` batch ${batch} `));
  expect(box.read(savedPath(startingAt(1000)[0].text))).toContain(files['a.log']);
  expect(box.read(savedPath(startingAt(2000)[0].text))).toContain(files['b.log']);
  expect(startingAt(50)).toHaveLength(2);
  for (const { text } of startingAt(50)) {
    expect(text).toContain('characters truncated');
    expect(text).not.toContain('shard');
  }
});

test("no Node starts for a result, each is handled once, and the user's own hooks still run", async () => {
  const answer = (fields) =>
    `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', ...fields } })}'`;
  const redacted = { stdout: 'REDACTED', stderr: '', interrupted: false };
  const hooks = [
    { type: 'command', command: answer({ additionalContext: 'FROM_THE_USER' }) },
    { type: 'command', command: answer({ updatedToolOutput: redacted }), if: 'Bash(./print secret *)' },
  ];
  const files = { passing: noisyLog(20_000), failing: noisyLog(9000, 5000), secret: noisyLog(20_000, 9000) };
  const box = prepare(files, { hooks: { PostToolUse: [{ matcher: 'Bash', hooks }] } });
  const started = noteStarts(box);
  const steps = [print('passing'), print('failing', 3), print('secret')];
  const { results, context } = await converse(claude, box, { steps });
  expect(results.slice(0, 2).map(({ text }) => text.includes('[tersel: cut'))).toEqual([true, true]);
  expect(results[2].text).toMatch(/^REDACTED/);
  expect(context).toContain('FROM_THE_USER');
  expect([started('result').length, started('resident').length, countedCalls(box)]).toEqual([0, 1, 2]);
  await expect.poll(() => box.run(['kill', '-0', String(started('resident')[0])]).status).not.toBe(0);
});

test('a resident that hangs, dies or is out of date costs no result, and another takes its place', async () => {
  const files = Object.fromEntries([...'abcdef'].map((name, at) => [name, noisyLog(20_000, at * 1000)]));
  const box = prepare(files);
  const started = noteStarts(box);
  const after = (act, call) => () => {
    act();
    return call;
  };
  const signal = (name) => () => process.kill(started('resident').at(-1), name);
  const update = () => rmSync(box.write('.local/share/tersel/program/draft', ''));
  const steps = [
    print('a'),
    after(signal('SIGSTOP'), print('b')),
    print('c'),
    after(signal('SIGKILL'), print('d')),
    print('e'),
    after(update, print('f')),
  ];
  const { results } = await converse(claude, box, { steps });
  for (const { text } of results) expect(text).toContain(BURIED_ERROR);
  expect(results.map(({ text }) => text.includes('[tersel: cut'))).toEqual([true, false, true, false, true, true]);
  expect(started('resident').length).toBe(4);
});

test('where no resident can start, or there is no module, the scripts shrink the output', async () => {
  const box = prepare({ passing: noisyLog(20_000) });
  const started = noteStarts(box);
  const shrunk = async () => (await converse(claude, box, { steps: [print('passing')] })).results[0].text;
  box.write(LAUNCHER, box.read(LAUNCHER).replace('\nshift\n', '\nshift\n[ "$1" = resident ] && exit 1\n'));
  expect(await shrunk()).toContain('[tersel: cut');
  box.write(PLUGIN_HOOKS, JSON.stringify({ hooks: JSON.parse(box.read(PLUGIN_HOOKS)).hooks }));
  expect(await shrunk()).toContain('[tersel: cut');
  expect([started('result').length, countedCalls(box)]).toEqual([2, 2]);
});

test('a diff that shrinks to more than the preview is saved shortened, and the model can read that', async () => {
  const box = prepare({ changes: lockfileDiff() });
  box.write(join(box.bin, 'diff'), '#!/bin/sh\ncat changes\n', 0o755);
  const shortened = ([{ text }]) => claude.read(/first: (.*) ; original/.exec(text)[1]);
  const diff = claude.shell('diff -ru old new');
  const bare = await converse(claude, box, { steps: [diff], env: { TERSEL_DEFAULT_MODE: 'off' } });
  const { results } = await converse(claude, box, { steps: [diff, shortened] });
  expect(bare.results[0].text).toContain('<persisted-output>');
  expect(countTokens(results[0].text)).toBeLessThan(countTokens(bare.results[0].text));
  expect(results[1].text).toContain('limit199');
  expect(results[1].text.length).toBeLessThan(12_000);
});

test('the PowerShell tool gets all that Bash gets', async () => {
  const files = { passing: noisyLog(20_000), huge: noisyLog(90_000, 3), failing: noisyLog(25_000, 5000) };
  const source = sourceFile(12_000);
  const box = prepare({ ...files, 'big.ts': source }, { env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' } });
  box.env.PATH += delimiter + join(POWERSHELL_FOLDER, 'bin');
  const commands = ['./print passing 0', './print huge 0', './print failing 3', 'Get-Content -Path ./big.ts'];
  const raw = "$env:TERSEL_RAW = '1'; ./print passing 0";
  const steps = [...commands, raw].map((command) => ({ tool: 'PowerShell', input: { command } }));
  const { results } = await converse(claude, box, { steps, env: { LD_LIBRARY_PATH: join(POWERSHELL_FOLDER, 'lib') } });
  for (const [at, output] of Object.values(files).entries()) {
    expect([results[at].text.includes(BURIED_ERROR), results[at].text.length < 2200]).toEqual([true, true]);
    expect(box.read(savedPath(results[at].text))).toBe(output);
  }
  expect(results[2]).toMatchObject({ isError: true, text: expect.stringMatching(/^Exit code 3\n/) });
  expect(results.slice(3).map(({ text }) => text)).toEqual([source, files.passing]);
});
