import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { savePack } from '../../hooks/packs/save.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';

const LOG = `${'compiling module\n'.repeat(900)}listening on port 4471\n${'linking module\n'.repeat(900)}`;
const talk = (request) => [
  { role: 'user', text: request },
  { role: 'tool', tool: 'Bash', kind: 'shell', command: 'make', exitCode: 0, output: LOG, req: 0, own: [1] },
  { role: 'assistant', text: 'Built.', req: 1 },
];
const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

function setUp() {
  const box = makeSandbox();
  const json = (...args) => JSON.parse(box.tersel([...args, '--json']).stdout);
  const pack = (name, request, ...flags) => json('pack', box.write(name, jsonl(talk(request))), ...flags);
  const ids = () =>
    json('list')
      .map(({ id }) => id)
      .sort();
  return { ...box, json, pack, ids };
}

test('pack, then find a fact and read it', () => {
  const { json, pack, tersel, ids } = setUp();
  const { id, file } = pack('a.jsonl', 'Build the shop');
  expect(tersel(['unpack', id]).stdout).toBe(jsonl(talk('Build the shop')));
  expect(json('unpack', file)).toEqual(talk('Build the shop'));
  expect(json('search', 'port 4471')).toMatchObject([{ pack: id, index: 1, snippet: expect.stringContaining('4471') }]);
  expect(json('range', id, '1-2')).toMatchObject([{ index: 1, output: LOG }, { index: 2 }]);
  expect(json('read', 'last')).toMatchObject({ records: 3, awaitingReply: false, index: [{ index: 0 }] });
  expect(json('map', id).map).toContain('#0 Build the shop');
  expect(json('forget', id)).toEqual({ removed: file, neededBy: [] });
  expect(ids()).toEqual([]);
});

test('numbers that JavaScript would round come back as written', () => {
  const { json, tersel, write } = setUp();
  const line = '{"role":"tool","tool":"x","input":{"id":1234567890123456789,"v":1.10},"output":""}\n';
  expect(tersel(['unpack', json('pack', write('a.jsonl', line)).id]).stdout).toBe(line);
});

test('a pack of format 1 stays readable', () => {
  const { json } = setUp();
  expect(json('unpack', resolve('hooks/history/fixtures/version-1.pack'))).toEqual([{ role: 'user', text: 'hello' }]);
});

test('a trim says so, and does not replace the whole pack', () => {
  const { json, pack } = setUp();
  const whole = pack('a.jsonl', 'Build');
  const trimmed = pack('a.jsonl', 'Build', '--trim');
  expect(trimmed.trimmed).toBe(1);
  expect(json('map', trimmed.id).map).toContain('trimmed');
  expect([whole, trimmed].map(({ id }) => json('search', id, '4471').length)).toEqual([1, 0]);
});

test('bad input is named, with what to do', () => {
  const { pack, tersel, write } = setUp();
  const { id, file } = pack('a.jsonl', 'Build');
  writeFileSync(file, readFileSync(file).subarray(0, -3));
  for (const [args, status, message] of [
    [['pack'], 2, 'give a conversation'],
    [['pack', 'last'], 1, 'tersel packs --conversations'],
    [['pack', write('notes.txt', 'hello')], 1, 'notes.txt has no line that is a message (what starts on line 1'],
    [['pack', write('torn.jsonl', '{"role":"user","text":"a"}\n{"ro')], 0, 'torn.jsonl: left out line 2'],
    [['map', 'nothing'], 1, 'no conversation or file matches "nothing"'],
    [['range', id, '9'], 1, 'Choose from 0-2'],
    [['unpack', id], 1, `${file} is damaged in records 0-2`],
  ])
    expect(tersel(args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test('merge finds the same job, archives the sources, and undo restores their bytes', () => {
  const { json, pack, ids, snapshot } = setUp();
  const requests = ['Fix the rounding of cart totals', 'Fix cart totals rounding again', 'Translate the home page'];
  const [a, b, other] = requests.map((request, at) => pack(`${at}.jsonl`, request).id);
  const before = snapshot();
  expect(json('merge').map((pair) => [pair.a, pair.b].sort())).toEqual([[a, b].sort()]);
  const [{ id }] = json('merge', 'auto');
  expect(ids()).toEqual([id, other].sort());
  expect(json('unpack', id)).toEqual(requests.slice(0, 2).flatMap(talk));
  expect(json('unpack', a)).toEqual(talk(requests[0]));
  expect(json('undo')).toEqual({ removed: id, restored: [a, b] });
  expect(snapshot()).toMatchObject(before);
  expect(ids()).toEqual([a, b, other].sort());
});

test('merge lists groups, shortens a large one, and keeps every pair under --json', () => {
  const { json, tersel, machine } = setUp();
  const save = (id, request) =>
    savePack(machine, { client: 'neutral', id, time: 0, requests: [], skipped: [], records: talk(request) }).header.id;
  for (let run = 0; run < 12; run++) save(`nightly-${run}`, `Find out why the nightly release build ${run} failed`);
  const two = ['Fix the rounding of cart totals', 'Fix cart totals rounding again'].map((text) => save(text, text));
  const lines = tersel(['merge']).stdout.split('\n');
  expect(lines.slice(0, 4)).toEqual([
    expect.stringMatching(/^2 packs, at least 89% alike: Fix /),
    expect.toBeOneOf([two, two.toReversed()].map((ids) => `  tersel merge ${ids.join(' ')}`)),
    expect.stringMatching(/^12 packs, at least 86% alike: Find out why/),
    expect.stringMatching(/^ {2}\w+, \w+, \w+ and 9 more$/),
  ]);
  expect(json('merge')).toHaveLength(1 + (12 * 11) / 2);
  expect(json('merge', 'auto').map(({ sources }) => sources.length)).toEqual([2, 12]);
});

test("the user's judge can veto, a broken one cannot, and a project cannot name one", () => {
  const { json, pack, write } = setUp();
  const judge = (command, path = '.config/tersel/config.json') =>
    write(path, JSON.stringify({ history: { judge: command } }));
  const a = pack('a', 'a').id;
  const b = pack('b', 'b').id;
  judge('echo no', 'app/.tersel/config.json');
  expect(pack('c', 'c', '--trim').trimmed).toBe(1);
  judge('echo no');
  expect(pack('d', 'd', '--trim').trimmed).toBe(0);
  expect(json('merge', a, b)).toEqual({ sources: [a, b], vetoed: true });
  judge('echo no; exit 3');
  expect(json('merge', a, b)).toMatchObject({ sources: [a, b], vetoed: false });
});

test('carry previews what the model would hold, and changes nothing', () => {
  const { json, write, snapshot } = setUp();
  const turns = Array.from({ length: 20 }, (_, at) => talk(`Build part ${at}`));
  const file = write('long.jsonl', jsonl(turns.flat()));
  const before = snapshot();
  const { text, tokensBefore, tokensAfter } = json('carry', file);
  expect(text).toMatch(/user\nBuild part 0\n.*folded @\d+\+\d+.*user\nBuild part 19\n/s);
  expect(tokensAfter).toBeLessThan(tokensBefore * 0.45);
  expect(snapshot()).toEqual(before);
});

test('in a folder with no conversation, the pack that "pack last" made is the last one to read, but not to forget', () => {
  const box = makeSandbox();
  const row = { type: 'user', cwd: box.project, message: { content: 'Fix the cart' } };
  box.write('.claude/projects/app/one.jsonl', `${JSON.stringify(row)}\n`);
  const cwd = dirname(box.write('other/.git', ''));
  const tersel = (...args) => box.tersel(args, { cwd });
  expect(tersel('pack', 'last').status).toBe(0);
  for (const args of [
    ['map', 'last'],
    ['range', 'last', '0'],
    ['unpack', 'last'],
    ['search', 'last', 'cart'],
    ['search', 'cart'],
  ]) {
    expect(tersel(...args)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Fix the cart'),
      stderr: expect.stringMatching(/has no packs, so this is pack \w+ of ~\/app/),
    });
  }
  expect(tersel('forget', 'last').status).toBe(1);
});
