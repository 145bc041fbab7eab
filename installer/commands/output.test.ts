import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BURIED_ERROR, noisyLog, savedPath, sourceFile } from '../../scripts/testing/rig/samples.ts';
import { ENTRY, makeSandbox } from '../../scripts/testing/rig/sandbox.ts';

const LOG = noisyLog(20_000);
const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('wrap', () => {
  const wrap = (box, script, flags = [], options = {}) =>
    box.tersel(['wrap', ...flags, '--', '/bin/sh', '-c', script], {
      ...options,
      env: { PATH: '/usr/bin:/bin', ...options.env },
    });

  test.each([
    ['exit 3', 3],
    ['grep x /dev/null', 1],
    ['kill -TERM $$', 143],
  ])('"%s" ends with %d', (script, status) => {
    expect(wrap(makeSandbox(), script).status).toBe(status);
  });

  test('an unknown program ends with 127', () => {
    expect(makeSandbox().tersel(['wrap', '--', 'no-such-program'])).toMatchObject({
      status: 127,
      stderr: expect.stringContaining('not found'),
    });
  });

  test('a signal reaches the command, and what it printed until then comes through', async () => {
    const box = makeSandbox();
    const script = 'console.log("so far"); process.kill(process.ppid, "SIGTERM"); setTimeout(() => {}, 50_000)';
    const child = spawn(process.execPath, [ENTRY, 'wrap', '--', process.execPath, '-e', script], { env: box.env });
    const [[text], [status]] = await Promise.all([once(child.stdout, 'data'), once(child, 'close')]);
    expect([String(text), status]).toEqual(['so far\n', 143]);
  });

  test('it shrinks both streams, passes standard input on, and leaves redirects and pipes alone', () => {
    const box = makeSandbox();
    const { stdout } = wrap(box, 'tee copy.log | grep -c INFO > count; cat copy.log >&2', [], { input: LOG });
    expect([box.read('app/copy.log'), box.read('app/count')]).toEqual([LOG, `${LOG.split('\n').length - 1}\n`]);
    expect([stdout.includes(BURIED_ERROR), stdout.length < 1000]).toEqual([true, true]);
  });

  test('when shrinking fails, the raw output and the status come through', () => {
    const run = wrap(makeSandbox(), 'grep .; exit 4', [], { input: LOG, env: { TERSEL_COMPRESS_MAX_CHARS: 'many' } });
    expect(run).toMatchObject({
      status: 4,
      stdout: `${LOG}\n`,
      stderr: expect.stringContaining('TERSEL_COMPRESS_MAX_CHARS'),
    });
  });

  test('--raw prints all of it, and --store saves it', () => {
    const box = makeSandbox();
    const { stdout, stderr } = wrap(box, 'grep .', ['--raw', '--store'], { input: LOG });
    expect([stdout, box.read(/saved as (.*)/.exec(stderr)[1])]).toEqual([`${LOG}\n`, `${LOG}\n`]);
  });
});

describe('reduce --client', () => {
  const SOURCE = sourceFile(60_000);
  const reduce = (client, input, ...flags) => makeSandbox().tersel(['reduce', '--client', client, ...flags], { input });

  test("prints the client's own cut of what tersel leaves alone", () => {
    const shown = (client, ...flags) => reduce(client, SOURCE, '--command', 'cat a.ts', ...flags).stdout;
    expect(shown('claude')).toMatch(/^<persisted-output>\nOutput too large/);
    expect(shown('claude', '--exit-code', '1').slice(-5000)).toBe(SOURCE.slice(25_000, 30_000));
    expect(shown('pi')).toBe(SOURCE.split('\n').slice(-2001).join('\n'));
    expect(shown('cline').length).toBeLessThanOrEqual(8000);
  });

  test("cuts to the client's limit, and makes no replacement that the client would decline", () => {
    const rows = Array.from({ length: 900 }, (_, at) => `row-${at}\t${at * 7}\tshipped`).join('\n');
    expect([reduce('claude', rows).stdout, reduce('cline', rows).stdout.includes('[tersel: cut')]).toEqual([
      rows,
      true,
    ]);
    const short = 'same line\n'.repeat(100);
    expect([reduce('gemini', short).stdout, reduce('pi', short).stdout.length < 300]).toEqual([short, true]);
  });

  test('names the clients whose cut it knows', () => {
    expect(reduce('cursor', LOG)).toMatchObject({ status: 1, stderr: expect.stringContaining('claude, cline') });
  });
});

test('reduce saves an original that ls lists and cat searches', () => {
  const box = makeSandbox();
  const id = basename(savedPath(box.tersel(['filter', box.write('out.txt', LOG), '--command', 'make']).stdout), '.txt');
  expect(JSON.parse(box.tersel(['ls', '--json']).stdout)).toMatchObject([{ id, bytes: LOG.length }]);
  const lines = LOG.split('\n');
  expect(box.tersel(['cat', id]).stdout).toBe(LOG);
  expect(box.tersel(['cat', id, '--lines', '2-3']).stdout).toBe(`${lines[1]}\n${lines[2]}\n`);
  expect(box.tersel(['cat', id, '--grep', 'disk FULL']).stdout).toBe(
    `${lines.indexOf(BURIED_ERROR) + 1}:${BURIED_ERROR}\n`,
  );
  expect(box.tersel(['cat', '../../x'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('tersel originals'),
  });
  expect(JSON.parse(box.tersel(['stats', '--json']).stdout).calls).toBe(0);
});

test('decode undoes reduce', () => {
  const box = makeSandbox();
  const json = `[${Array.from({ length: 30 }, (_, at) => `{"id":9007199254740993${at},"price":1.10,"kind":"lamp"}`)}]`;
  const { stdout } = box.tersel(['reduce'], { input: json });
  expect([stdout.length < json.length, box.tersel(['decode'], { input: stdout }).stdout]).toEqual([true, `${json}\n`]);
});

test('reduce-json answers a line each, and shares repeats only within a session', () => {
  const call = { toolName: 'Bash', command: 'make', exitCode: 0, output: LOG };
  const calls = [
    call,
    call,
    { ...call, session: 'a' },
    { ...call, session: 'b' },
    { input: { argv: ['make'], combinedText: LOG, session: 'a' } },
    { input: call, options: { lossless: true } },
    { ...call, toolName: 'Read' },
  ];
  const run = makeSandbox().tersel(['reduce-json'], {
    input: `${calls.map((one) => JSON.stringify(one)).join('\r\n')}\n{broken`,
  });
  expect(jsonLines(run.stdout).map(({ steps, error }) => steps?.join() ?? error)).toEqual([
    'log',
    'log',
    'log',
    'log',
    'repeat',
    '',
    '',
    expect.stringContaining('line 8'),
  ]);
  expect(run.status).toBe(1);
  expect(
    jsonLines(makeSandbox().tersel(['reduce-json'], { input: JSON.stringify(call, null, 2) }).stdout),
  ).toMatchObject([{ changed: true }]);
});

describe('filters', () => {
  const NOISE = Array.from(
    { length: 60 },
    (_, at) => `warming ${'abcdefghij'.slice(at % 9)} ${'klmnopq'.slice(at % 7)} up`,
  ).join('\n');
  const filter = (drop, id = 'deploy') =>
    JSON.stringify({
      version: 1,
      id,
      description: 'd',
      commands: ['deploy'],
      rules: [{ drop }],
      examples: [
        {
          name: 'e',
          source: 'documentation',
          command: 'deploy',
          exitCode: 0,
          input: ['warming x', 'done'],
          output: ['done'],
        },
      ],
    });
  const steps = (box, input = NOISE) =>
    JSON.parse(box.tersel(['reduce', '--command', 'deploy', '--json'], { input }).stdout).steps;

  test("a project's filter applies only while it is as it was trusted, and then hides the user's", () => {
    const box = makeSandbox();
    box.write('app/.tersel/filters/deploy.json', filter('^warming'));
    expect(steps(box)).toEqual([]);
    box.tersel(['trust']);
    expect(steps(box)).toEqual(['filter:deploy']);
    box.write('app/.tersel/filters/deploy.json', filter('^nothing'));
    box.write('.config/tersel/filters/deploy.json', filter('^warm'));
    expect(steps(box)).toEqual(['filter:deploy']);
    box.tersel(['trust']);
    expect(steps(box)).toEqual([]);
  });

  test('verify runs the built-in examples, and names a filter that is wrong', () => {
    const box = makeSandbox();
    expect(JSON.parse(box.tersel(['verify', '--json']).stdout).filters).toBeGreaterThanOrEqual(40);
    const path = box.write('.config/tersel/filters/deploy.json', filter('^nothing'));
    expect(box.tersel(['verify'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`${path}: example "e"`),
    });
  });

  test('doctor names a filter that cannot be used, before any hook has met it', () => {
    const box = makeSandbox();
    const path = box.write('.config/tersel/filters/deploy.json', filter('^(warming'));
    expect(box.tersel(['doctor'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`a filter is not in use: ${path}`),
    });
  });

  test('a pattern that never ends is given up, and doctor says so', () => {
    const box = makeSandbox();
    box.write('.config/tersel/filters/deploy.json', filter('^(a+)+$'));
    expect(steps(box, `${'a'.repeat(60)}!\n${LOG}`)).toEqual(['log']);
    expect(box.tersel(['doctor']).stdout).toContain('too slow');
  });
});

test.each([
  ['commonjs', 'const { compress } = require("tersel");'],
  ['module', 'import { compress } from "tersel";'],
])('the package exports the compressor to %s', (type, load) => {
  const script = `${load} console.log(compress({ kind: "shell", toolName: "Bash", command: "x", output: "same line\\n".repeat(50) }).text)`;
  expect(
    makeSandbox().run([process.execPath, `--input-type=${type}`, '-e', script], { cwd: resolve('.') }).stdout,
  ).toBe('same line [×50]\n[tersel: cut repeated lines; original not saved]\n');
});
