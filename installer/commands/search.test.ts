import { appendFileSync, readdirSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findPast } from '../../clients/shared/transcripts/past.ts';
import { searchSources } from '../../hooks/packs/search.ts';
import { listFolder } from '../../hooks/platform/files.ts';
import { DAY_MS } from '../../hooks/platform/time.ts';
import { loadSettings } from '../../hooks/settings/load.ts';
import { sweep } from '../../hooks/storage/sweep.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { jsonl } from '../../scripts/testing/rig/usage.ts';

const INDEX = '.local/state/tersel/search';
const idOf = (number) => `${String(number).padStart(8, 'a')}-1111-4222-8333-444444444444`;

function setUp() {
  const box = makeSandbox();
  const rows = (id, cwd, texts) =>
    texts.map((text, at) => {
      const role = at % 2 ? 'assistant' : 'user';
      return { type: role, sessionId: id, cwd, message: { role, id: text, content: text } };
    });
  const claude = (number, texts, cwd = box.project) =>
    box.write(`.claude/projects/p/${idOf(number)}.jsonl`, jsonl(rows(idOf(number), cwd, texts)));
  const codex = (number, text, cwd = box.project) =>
    box.write(
      `.codex/sessions/2026/12/01/rollout-2026-12-01T10-00-00-${idOf(number)}.jsonl`,
      jsonl([
        { type: 'session_meta', payload: { id: idOf(number), cwd } },
        { type: 'response_item', payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text }] } },
      ]),
    );
  const json = (...args) => JSON.parse(box.tersel([...args, '--json']).stdout);
  const result = (query, limit = 10) => searchSources(box.machine, findPast(box.machine, true), query, limit);
  const found = (query, limit) => result(query, limit).hits.map(({ pack, index }) => `${pack} ${index}`);
  const indexed = () => listFolder(join(box.home, INDEX));
  return { ...box, rows, claude, codex, json, result, found, indexed };
}

test('a hit in any client names its conversation, which map and range take', () => {
  const { claude, codex, json, tersel, project, home } = setUp();
  const day = new Date('2026-12-01T12:00:00Z');
  utimesSync(claude(1, ['Why is checkout slow? API_KEY=sk-live-9f8e7d6c5b4a', 'The pool is exhausted.']), day, day);
  codex(2, 'Is the pool shared?');
  codex(3, 'The pool is exhausted here too', join(home, 'other'));
  const [best, second, ...rest] = json('search', 'pool is exhausted');
  expect(best).toMatchObject({ pack: 'aaaaaaa1', index: 1, client: 'claude', conversation: idOf(1), project });
  expect(second.client).toBe('codex');
  expect(rest).toEqual([]);
  expect(tersel(['search', 'exhausted']).stdout).toContain(
    '2026-12-01  claude  ~/app  "Why is checkout slow? API_KEY=***"\naaaaaaa1 #1 assistant: The pool is exhausted.\n',
  );
  expect(json('range', best.pack, '1')).toMatchObject([{ text: 'The pool is exhausted.' }]);
  expect(json('map', best.pack).map).toContain('#0 Why is checkout slow?');
  expect(
    json('search', '--all', 'exhausted')
      .map(({ pack }) => pack)
      .sort(),
  ).toEqual(['aaaaaaa1', 'aaaaaaa3']);
  expect(json('packs')).toEqual([]);
});

test('a conversation is found once, in its pack while that is up to date, and there after its transcript is gone', () => {
  const { claude, rows, json, found, project } = setUp();
  const path = claude(1, ['Name the queue', 'It is called orchid.']);
  const { id } = json('pack', path);
  expect(found('orchid')).toEqual([`${id} 1`]);
  appendFileSync(path, jsonl(rows(idOf(1), project, ['Rename it to tulip'])));
  utimesSync(path, new Date(), new Date(Date.now() + 5000));
  expect(found('orchid tulip').sort()).toEqual(['aaaaaaa1 1', 'aaaaaaa1 2']);
  rmSync(path);
  expect(found('orchid tulip')).toEqual([`${id} 1`]);
});

test('a later search reads only the conversations that can hold the query', () => {
  const { claude, machine, found } = setUp();
  for (let at = 0; at < 60; at++) claude(at, [`Task ${at}`, `The connection is fine. Nothing was refused in ${at}.`]);
  claude(60, ['Deploy', 'It says connection refused.']);
  expect(found('connection refused')[0]).toBe('aaaaaa60 1');
  const opened = [];
  const watched = findPast(machine, true).map((one) => ({ ...one, open: () => opened.push(one.id) && one.open() }));
  expect(searchSources(machine, watched, '"connection refused"', 10).hits).toHaveLength(1);
  expect(opened).toEqual([idOf(60)]);
});

test('one conversation does not crowd out the others, and a copied record is given once', () => {
  const { claude, found } = setUp();
  claude(1, ['Start', 'An older note on the orchid queue, which is a good deal longer than the others.']);
  const many = Array.from({ length: 20 }, (_, at) => `orchid ${at}`);
  claude(2, many);
  claude(3, many);
  const hits = found('orchid', 5);
  expect(hits).toContain('aaaaaaa1 1');
  expect(new Set(hits.map((hit) => hit.slice(0, 8))).size).toBe(2);
});

test.each(['by its id', 'by its pack'])('what was forgotten %s is not found, and its words leave the disk', (how) => {
  const { claude, json, found, snapshot } = setUp();
  const path = claude(1, ['The passphrase is orchid']);
  expect(found('orchid')).toHaveLength(1);
  json('forget', how === 'by its id' ? 'aaaaaaa1' : json('pack', path).id);
  expect(JSON.stringify(snapshot('.local'))).not.toContain('orchid');
  expect(found('orchid')).toEqual([]);
  json('pack', path);
  expect(found('orchid')).toHaveLength(1);
});

test.each([
  ["the user's settings", '.config/tersel/config.json'],
  ["its project's settings", 'app/.tersel/config.json'],
])('nothing of a conversation is indexed when %s keep it off the disk', (_, file) => {
  const { claude, write, found, indexed, machine, home } = setUp();
  claude(1, ['orchid']);
  found('orchid');
  expect(indexed()).toHaveLength(1);
  write(file, JSON.stringify({ compress: { spill: false } }));
  const elsewhere = { ...machine, cwd: home };
  expect(searchSources(elsewhere, findPast(elsewhere, true), 'orchid', 1).hits).toHaveLength(1);
  expect(indexed()).toEqual([]);
});

test('the index is private, and the sweep and a purge remove it', () => {
  const { claude, found, indexed, machine, home, tersel } = setUp();
  const [deleted] = [1, 2, 3].map((number) => claude(number, [`orchid ${number}`]));
  found('orchid');
  const paths = () => indexed().map((name) => join(home, INDEX, name));
  expect(paths().map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  const sweepNow = () => sweep({ machine, client: 'claude', id: 's' }, loadSettings(machine));
  rmSync(deleted);
  sweepNow();
  expect(indexed()).toHaveLength(2);
  const old = new Date(Date.now() - 31 * DAY_MS);
  utimesSync(paths()[0], old, old);
  sweepNow();
  expect(indexed()).toHaveLength(1);
  tersel(['uninstall', '--purge']);
  expect(indexed()).toEqual([]);
});

test('a damaged index is made again, and an empty transcript is no error', () => {
  const { claude, write, result, found, home } = setUp();
  claude(1, ['orchid']);
  write(`.claude/projects/p/${idOf(2)}.jsonl`, '{"type":"summary"}\n');
  found('orchid');
  for (const name of readdirSync(join(home, INDEX))) {
    const path = join(home, INDEX, name);
    truncateSync(path, statSync(path).size - 9);
  }
  expect(result('orchid')).toMatchObject({ hits: [{ index: 0 }], problems: [] });
});

test('where no index can be written, the search still answers and says why', () => {
  const { claude, write, result } = setUp();
  claude(1, ['orchid one']);
  claude(2, ['orchid two']);
  write(INDEX, 'in the way');
  const { hits, problems } = result('orchid');
  expect(hits).toHaveLength(2);
  expect(problems).toEqual([expect.stringContaining(INDEX)]);
});
