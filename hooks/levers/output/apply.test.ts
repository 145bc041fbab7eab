import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BURIED_ERROR, lockfileDiff, noisyLog, savedPath, sourceFile } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { readLedger } from '../../ledger/ledger.ts';
import { readErrors } from '../../platform/error-log.ts';
import { listOriginals } from '../../storage/spill.ts';
import { postToolUse } from './apply.ts';

const LOG = noisyLog(20_000);
const COLOURED = Array.from(
  { length: 30 },
  (_, at) => `\x1b[32m${'abcdefghijklmnopqrstuvwxyz+-*/'.slice(at)}\x1b[0m`,
).join('\n');

function open(env = {}) {
  const box = makeSandbox();
  Object.assign(box.env, env);
  const call = (output, more) =>
    postToolUse(
      { machine: box.machine, client: 'test', id: 's' },
      { result: { kind: 'shell', toolName: 'Bash', command: 'make', output }, ...more },
    );
  return { box, call };
}

test.each([
  [{ TERSEL_COMPRESS: '0' }, LOG],
  [{ TERSEL_COMPRESS_TOOLS: 'web, mcp__*' }, LOG],
  [{ TERSEL_COMPRESS_SCRUB: 'off' }, COLOURED],
])('%j keeps what would be replaced', async (env, output) => {
  expect((await open().call(output)).action).toBe('replace');
  expect((await open(env).call(output)).action).toBe('keep');
});

test('with TERSEL_COMPRESS_DEDUP off a repeat is no pointer', async () => {
  const { call } = open({ TERSEL_COMPRESS_DEDUP: 'false' });
  expect((await call(LOG)).text).toBe((await call(LOG)).text);
});

test("the environment beats the project's settings, which beat the user's", async () => {
  const { box, call } = open({ TERSEL_COMPRESS_DEDUP: '0' });
  const actions = [];
  box.write('.config/tersel/config.json', '{"compress": true}');
  actions.push((await call(LOG)).action);
  box.write('app/.tersel/config.json', '{"compress": {"enabled": false}}');
  actions.push((await call(LOG)).action);
  box.env.TERSEL_COMPRESS = 'yes';
  actions.push((await call(LOG)).action);
  expect(actions).toEqual(['replace', 'keep', 'replace']);
});

test('with spilling off, output is cut and none of it is written anywhere', async () => {
  const { box, call } = open({ TERSEL_COMPRESS_SPILL: '0' });
  expect((await call(LOG)).text).toMatch(/DB_FATAL_7.*original not saved\]$/s);
  expect(JSON.stringify(box.snapshot())).not.toMatch(/processed batch|DB_FATAL/);
});

test('when the save fails, only lossless steps apply and the error is kept for doctor', async () => {
  const { box, call } = open();
  const spillFolder = join(box.write('a-file', ''), 'spill');
  const { text, dropped } = await call(LOG.replaceAll('INFO', '\x1b[34mINFO\x1b[0m'), { spillFolder });
  expect([text, dropped]).toEqual([LOG, []]);
  expect(readErrors(box.machine)).toMatchObject([{ message: expect.stringContaining('a-file') }]);
});

test('an original past its age says that it has expired', async () => {
  const { box, call } = open();
  const old = savedPath((await call(LOG)).text);
  const longAgo = new Date(Date.now() - 8 * 86_400_000);
  for (const path of [old, join(box.home, '.local/state/tersel/swept')]) utimesSync(path, longAgo, longAgo);
  const fresh = savedPath((await call(noisyLog(20_000, 77))).text);
  expect(box.read(old)).toContain('has expired');
  expect(box.read(fresh)).toContain(BURIED_ERROR);
});

test('saved originals stay within their size limit, and the newest is whole', async () => {
  const { box, call } = open({ TERSEL_SPILL_MAX_MEGABYTES: '1' });
  for (let seed = 0; seed < 25; seed++) {
    const log = noisyLog(90_000, seed * 9999);
    expect(box.read(savedPath((await call(log)).text))).toBe(log);
    expect(listOriginals(box.machine).reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(2 ** 20);
  }
  expect(listOriginals(box.machine).every(({ path }) => existsSync(path))).toBe(true);
});

describe('a command that reads a saved original and runs tests', () => {
  const RUN = [...Array.from({ length: 200 }, (_, at) => `--- PASS: Test${at} (0.00s)`), 'ok  \tshop\t0.1s'];
  const HEAD = RUN.slice(0, 30).join('\n');

  test.each([
    ['first', (path) => [`head -30 ${path}; go test -v`, `${HEAD}\n${RUN.join('\n')}`]],
    ['last', (path) => [`go test -v; head -30 ${path}`, `${RUN.join('\n')}\n${HEAD}`]],
  ])('keeps and counts only what it read %s', async (_, make) => {
    const { box, call } = open();
    const shell = (command, output) => call('', { result: { kind: 'shell', toolName: 'Bash', command, output } });
    const { savedAt } = await shell('go test -v', RUN.join('\n'));
    const { text } = await shell(...make(savedAt));
    expect([text.includes(HEAD), text.includes('Test31 '), text.includes('ok  \tshop')]).toEqual([true, false, true]);
    const entries = [];
    readLedger(box.machine, (entry) => entries.push(entry));
    expect(entries.filter(({ event }) => event === 'reread')).toMatchObject([{ charsAfter: HEAD.length }]);
  });
});

test('a short run between two long ones ends the pointer to the first', async () => {
  const { call } = open();
  await call(LOG);
  await call('make: *** No rule');
  expect((await call(LOG)).steps).not.toContain('repeat');
  expect((await call(LOG)).steps).toEqual(['repeat']);
});

test('the marker of an output that the client had cut says so, and a second one is no pointer', async () => {
  const { call } = open();
  const result = { kind: 'shell', toolName: 'Bash', command: 'make', output: LOG, partial: true };
  const { text } = await call(LOG, { result });
  expect(text).toMatch(/the client had already cut the output; incomplete original: \S+\]$/);
  expect((await call(LOG, { result })).text).toBe(text);
  expect((await open().call(LOG)).text).not.toContain('incomplete');
});

describe("a shortened text that is longer than the client's preview", () => {
  const output = lockfileDiff();
  const baseline = `Output too large. Saved to: /somewhere\n${output.slice(0, 2000)}`;
  const result = { kind: 'shell', toolName: 'Bash', command: 'git diff', output, baseline, isPreviewed: true };

  test('is saved too, and named before the original', async () => {
    const { box, call } = open();
    const { text, tokensBefore, tokensAfter } = await call(output, { result });
    const [, shortened, original] = /first: (\S+) ; original: (\S+)\]$/.exec(text);
    expect(box.read(original)).toBe(output);
    expect(box.read(shortened).length).toBeLessThan(output.length / 5);
    expect(box.read(shortened)).toContain('+export const limit199 = scale(199, "unit");');
    expect(box.read(shortened).startsWith(text.slice(0, text.lastIndexOf('\n') + 1))).toBe(true);
    expect(tokensAfter + 50).toBeLessThanOrEqual(tokensBefore);
  });

  test('is charged to its command when it is read', async () => {
    const { box, call } = open();
    const [, shortened] = /first: (\S+) ;/.exec((await call(output, { result })).text);
    const read = { kind: 'read', toolName: 'Read', command: shortened, output: box.read(shortened) };
    await call(read.output, { result: read });
    const { byCommand, netTokensSaved } = JSON.parse(box.tersel(['stats', '--json']).stdout);
    expect(byCommand).toMatchObject([{ name: 'git diff', netTokensSaved }]);
    expect(netTokensSaved).toBeLessThan(-1000);
  });

  test('is left to the client where nothing may be saved, or the client sends more than a preview', async () => {
    expect((await open({ TERSEL_COMPRESS_SPILL: '0' }).call(output, { result })).action).toBe('keep');
    expect((await open().call(output, { result: { ...result, isPreviewed: false } })).action).toBe('keep');
  });
});

describe('a failure that cannot be shortened, and whose middle the client would lose', () => {
  const source = sourceFile(12_000);
  const error = 'error: cannot format tools/build.py: invalid syntax';
  const failure = (command, middle) => {
    const output = [source, middle, source].join('\n');
    const baseline = `${output.slice(0, 5000)}\n... [cut] ...\n${output.slice(-5000)}`;
    return { kind: 'shell', toolName: 'Bash', command, exitCode: 1, output, baseline, isOnlyCopy: true };
  };

  test.each(['cat a.ts && ./format', './format'])(
    'keeps the cut, and gains its errors and the whole: %s',
    async (command) => {
      const { box, call } = open();
      const result = failure(command, error);
      const { text, savedAt, tokensBefore, tokensAfter } = await call(result.output, { result });
      const marker = `[tersel: the errors below are from the part that the client cut; original: ${savedAt}]`;
      expect(text).toBe([result.baseline, marker, error].join('\n'));
      expect([box.read(savedAt), tokensAfter > tokensBefore]).toEqual([result.output, true]);
    },
  );

  test('is left alone if the cut hides no error', async () => {
    const result = failure('./format', '');
    expect((await open().call(result.output, { result })).action).toBe('keep');
  });
});
