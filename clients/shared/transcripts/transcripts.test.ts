import { spawnSync } from 'node:child_process';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOf } from '../../../hooks/history/digest/digest.ts';
import { numbered } from '../../../hooks/history/model.ts';
import { usageOf } from '../../../hooks/history/pack/write-pack.ts';
import { parseQuery } from '../../../hooks/history/search/match.ts';
import { searchEntries } from '../../../hooks/history/search/search.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { findTranscripts, lastTranscript, resolveTranscript } from './find.ts';
import { openTranscript } from './open.ts';

const fixture = (id) =>
  readFileSync(`clients/${id}/fixtures/transcript${id === 'opencode' ? '.export.json' : '.jsonl'}`, 'utf8');
const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const drain = (transcript) => Object.assign(transcript, { records: [...transcript.records] });
const open = (content, box = makeSandbox()) => drain(openTranscript(box.machine, box.write('t.jsonl', content)));
const shape = ({ records }) => records.map(({ role, isError }) => (isError ? 'F' : role[0])).join('');

const SAMPLES = [
  ['claude', 'uatFacuu', 'count to fifty', 'echo broken; exit 3', 3, [3300, 20, 3000]],
  ['codex', 'uFa', 'List the numbers', 'seq 1 3; exit 2', 2, [1000, 50, 400]],
  ['gemini', 'uFta', 'List the numbers', 'seq 1 3; exit 2', 3, [1000, 50, 400]],
  ['copilot-cli', 'uFtaua', 'go', 'echo SWAP; exit 3', 4, [1000, 20, 600]],
  ['pi', 'uFautacuaua', 'one', 'echo SWAP; exit 3', 6, [1000, 20, 600]],
  ['opencode', 'uFtaua', 'go', 'echo SWAP; exit 3', 4, [1000, 20, 600]],
];

test.each(SAMPLES)(
  '%s: messages, the failed command, and usage once a request',
  (client, roles, prompt, command, requests, usage) => {
    const transcript = open(fixture(client));
    expect(transcript.client).toBe(client);
    expect(shape(transcript)).toBe(roles);
    expect(transcript.records[0].text).toBe(prompt);
    expect(transcript.records.find(({ isError }) => isError)).toMatchObject({ kind: 'shell', command });
    expect(transcript.requests.map(usageOf)).toEqual(Array(requests).fill(usage));
  },
);

test.each([
  ['claude', { ids: expect.arrayContaining(['msg_0001']), model: 'claude-opus-5-6' }],
  ['codex', { ids: expect.arrayContaining(['resp_my2joac1_1']), model: 'gpt-6.3-astra' }],
  ['gemini', { model: 'gemini-3.8-flash' }],
  ['copilot-cli', { ids: expect.arrayContaining(['chatcmpl-1']), model: 'mock' }],
  ['pi', { ids: expect.arrayContaining(['chatcmpl-1']), model: 'mock' }],
  ['opencode', { model: 'mock' }],
])('%s: each request has its id, model and time', (client, first) => {
  const { requests } = open(fixture(client));
  expect(requests[0]).toMatchObject(first);
  expect(new Date(requests[0].time).getUTCFullYear()).toBe(2026);
  expect(requests.filter(({ ids }) => ids.length === 0)).toEqual([]);
});

test.each(SAMPLES)("%s: of a carry in a hook's context, only the first line is kept", (client) => {
  const line = '[tersel: map of pack abc123, 9 records.]';
  const text = fixture(client).replace(/MARK_REMINDER|Stay terse\./g, `Rules.\\n\\n${line}\\nOld words.`);
  const texts = open(text).records.map(({ text }) => text);
  expect(texts).toContain(line);
  expect(texts.join()).not.toMatch(/Rules|Old words/);
});

test.each(SAMPLES)('%s: each call keeps the id that the client gave it', (client) => {
  const calls = open(fixture(client)).records.filter(({ role }) => role === 'tool');
  expect(new Set(calls.map(({ callId }) => callId)).size).toBe(calls.length);
  for (const { callId } of calls) expect(fixture(client)).toContain(`"${callId}"`);
});

test.each(SAMPLES)('%s: a byte order mark, CRLF and UTF-16 change nothing', (client) => {
  const windows = `\uFEFF${fixture(client).replaceAll('\n', '\r\n')}`;
  for (const content of [windows, Buffer.from(windows, 'utf16le')])
    expect(open(content).records).toEqual(open(fixture(client)).records);
});

test.each(SAMPLES)('%s: values of the wrong type never crash the reader, the digest or a search', (client) => {
  const box = makeSandbox();
  const rows = client === 'opencode' ? [fixture(client)] : fixture(client).trim().split('\n');
  const odd = fc.constantFrom(null, 1, '', [], [null], {}, { toString: 1 });
  fc.assert(
    fc.property(fc.integer({ min: 3, max: 40 }), odd, (every, value) => {
      let seen = 0;
      const broken = rows.map((row) => JSON.parse(row, (key, old) => (key && ++seen % every === 0 ? value : old)));
      const { records } = open(jsonl(...rows.map((row) => JSON.parse(row)), ...broken), box);
      expect(digestOf(numbered(records)).count).toBe(records.length);
      expect(searchEntries(records, parseQuery('no-such-word-zq'), 1).length).toBeLessThan(2);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('unknown records and a torn last line are passed over, and a character survives a chunk boundary', () => {
  const text = '界'.repeat(200_000);
  const transcript = open(`${jsonl({ type: 'novel' }, { type: 'user', message: { content: text } })}{"type":"us`);
  expect(transcript).toMatchObject({ records: [{ role: 'user', text }], skipped: [3] });
});

test('a JSON array of records, and lines that end in CR, are read too', () => {
  const records = [{ role: 'user', text: 'a\nb' }, { role: 'compact' }];
  for (const content of [
    JSON.stringify(records),
    JSON.stringify(records, null, 2),
    jsonl(...records).replaceAll('\n', '\r'),
  ])
    expect(open(content).records).toEqual(records);
});

test('a branch that the user left is not part of the conversation', () => {
  const message = (id, parentId) => ({ type: 'message', id, parentId, message: { role: 'user', content: id } });
  const tree = open(jsonl(message('a', null), message('b', 'a'), message('c', 'a')));
  const turn = (id) => ({ id, type: 'user', content: id });
  const rewound = open(
    jsonl({ sessionId: 's', projectHash: 'p' }, turn('a'), turn('b'), { $rewindTo: 'b' }, turn('c')),
  );
  for (const { records } of [tree, rewound]) expect(records.map(({ text }) => text)).toEqual(['a', 'c']);
});

test("Codex's direct calls have their exit code, and an unanswered call is kept", () => {
  const item = (payload) => ({ type: 'response_item', payload });
  const call = (call_id) => item({ type: 'function_call', name: 'exec_command', call_id, arguments: '{"cmd":"make"}' });
  const result = item({
    type: 'function_call_output',
    call_id: '1',
    output: 'Process exited with code 2\nOutput:\nno',
  });
  expect(open(jsonl(call('1'), result, call('2'))).records).toMatchObject([
    { command: 'make', exitCode: 2, req: 0 },
    { command: 'make', output: '', req: 1 },
  ]);
});

test("a Claude Code subagent's usage is read from its own file", () => {
  const box = makeSandbox();
  const reply = { type: 'assistant', message: { id: 'm', content: [], usage: { input_tokens: 9, output_tokens: 2 } } };
  box.write('t/subagents/agent-a1.jsonl', jsonl(reply, reply));
  const result = { type: 'user', message: { content: [{ type: 'tool_result' }] }, toolUseResult: { agentId: 'a1' } };
  expect(open(jsonl(result), box).records[0].subagent).toEqual({ requests: 1, context: 9, output: 2 });
});

test("discovery honours each client's variable, and prefers this project", () => {
  const box = makeSandbox();
  const places = [
    ['claude', 'CLAUDE_CONFIG_DIR', 'projects/-app/id1.jsonl'],
    ['codex', 'CODEX_HOME', 'sessions/2030/01/02/rollout-2030-01-02T03-04-05-id2.jsonl'],
    ['gemini', 'GEMINI_CLI_HOME', '.gemini/tmp/app/chats/session-2030-01-02T03-04-id3.jsonl'],
    ['copilot-cli', 'COPILOT_HOME', 'session-state/id4/events.jsonl'],
    ['pi', 'PI_CODING_AGENT_DIR', 'sessions/--app--/2030_id5.jsonl'],
  ];
  for (const [at, [client, variable, path]] of places.entries()) {
    box.env[variable] = join(box.home, client);
    utimesSync(box.write(join(client, path), fixture(client)), 100 - at, 100 - at);
  }
  expect(findTranscripts(box.machine).map(({ id }) => id)).toEqual([
    'id1',
    'id2',
    '7a8526ce-33ff-4682-a3f1-c952066cd9ef',
    'id4',
    'id5',
  ]);
  expect(lastTranscript(box.machine)).toBeUndefined();
  expect(['last', 'longest', 'id2'].map((name) => resolveTranscript(box.machine, name).client)).toEqual([
    'claude',
    'claude',
    'codex',
  ]);
  expect(() => resolveTranscript(box.machine, 'id')).toThrow('4 conversations');
  box.write('gemini/.gemini/projects.json', JSON.stringify({ projects: { [box.project]: 'app' } }));
  expect(resolveTranscript(box.machine, 'last').client).toBe('gemini');
});

const python = spawnSync('python3', ['-c', 'import sqlite3, sys; print(sys.executable)'], {
  encoding: 'utf8',
}).stdout?.trim();

function withDatabase(path, sql) {
  const box = makeSandbox();
  box.env.PATH = join(python, '..');
  const script = 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])';
  expect(box.run([python, '-c', script, box.write(path, ''), `PRAGMA journal_mode=WAL; ${sql}`]).stderr).toBe('');
  return box;
}

test.skipIf(!python)("OpenCode's database gives what its export does, and is not changed", () => {
  const { messages } = JSON.parse(fixture('opencode'));
  const quote = (value) => `'${JSON.stringify(value).replaceAll("'", "''")}'`;
  const rows = messages.flatMap(({ info, parts }, at) => [
    `INSERT INTO message VALUES ('${info.id}', 'ses_1', ${at}, ${quote(info)});`,
    ...parts.map((part) => `INSERT INTO part VALUES ('${part.id}', '${info.id}', 'ses_1', ${quote(part)});`),
  ]);
  const path = '.local/share/opencode/opencode.db';
  const box = withDatabase(
    path,
    `CREATE TABLE session (id, parent_id, directory, time_updated); INSERT INTO session VALUES ('ses_1', NULL, '/app', 5);
    CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, session_id, data);
    ${rows.join('')}`,
  );
  const before = box.read(path);
  const { records, requests } = open(fixture('opencode'));
  expect(drain(resolveTranscript(box.machine, 'ses_1'))).toMatchObject({ records, requests, cwd: '/app', time: 5 });
  expect(box.read(path)).toBe(before);
});

test.skipIf(!python)("OpenCode 2's tables give what its export does, and the later copy of a session counts", () => {
  const tool = (state) => ({ type: 'tool', id: 'c', name: 'shell', state: { input: { command: 'make' }, ...state } });
  const failed = tool({ status: 'completed', content: [{ type: 'text', text: 'no' }], metadata: { exit: 2 } });
  const refused = tool({ status: 'error', error: { type: 'permission.rejected', message: 'Delete it all' } });
  const tokens = { input: 400, output: 20, cache: { read: 600, write: 0 } };
  const messages = [
    { type: 'user', text: 'go', files: [{ mime: 'text/plain', name: 'a.txt', data: btoa('attached') }] },
    { type: 'synthetic', text: 'Continue the task' },
    { type: 'assistant', model: { id: 'mock' }, tokens, content: [failed, refused, { type: 'text', text: 'done' }] },
    { type: 'compaction', status: 'failed' },
    { type: 'compaction', status: 'completed', summary: 'All about make' },
    { type: 'user', text: 'undone' },
  ].map((message, at) => ({ id: `m${at}`, ...message }));
  const revert = { messageID: 'm5' };
  const rows = messages.map(
    ({ id, type, ...data }, at) => `('${id}', 'new', '${type}', ${at}, '${JSON.stringify(data)}')`,
  );
  const box = withDatabase(
    '.local/share/opencode/opencode.db',
    `CREATE TABLE session (id, parent_id, directory, time_updated); CREATE TABLE part (id, message_id, session_id, data);
    CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE session_message (id, session_id, type, seq, data);
    CREATE TABLE session_v2 (id, parent_id, directory, time_updated, revert);
    INSERT INTO session VALUES ('new', NULL, '/app', 5), ('old', NULL, '/app', 4);
    INSERT INTO session_v2 VALUES ('new', NULL, '/app', 5, '${JSON.stringify(revert)}'), ('old', NULL, '/app', 3, NULL);
    INSERT INTO message VALUES ('m', 'old', 1, '{"role":"user"}');
    INSERT INTO part VALUES ('p', 'm', 'old', '{"type":"text","text":"still in version 1"}');
    INSERT INTO session_message VALUES ${rows.reverse().join()};`,
  );
  const exported = open(JSON.stringify({ info: { id: 'new', revert, location: { directory: '/app' } }, messages }));
  expect([shape(exported), exported.requests.map(usageOf), exported.cwd]).toEqual([
    'unFFac',
    [[1000, 20, 600]],
    '/app',
  ]);
  expect(exported.records[2]).toMatchObject({ command: 'make', exitCode: 2, output: 'no' });
  expect(findTranscripts(box.machine).map(({ id }) => id)).toEqual(['new', 'old']);
  expect(drain(resolveTranscript(box.machine, 'new')).records).toEqual(exported.records);
  expect(drain(resolveTranscript(box.machine, 'old')).records).toEqual([
    { role: 'user', text: 'still in version 1', typed: true },
  ]);
});

test.skipIf(!python)("Hermes's database: rows that a compaction wrote again count once", () => {
  const box = withDatabase(
    '.hermes/state.db',
    `CREATE TABLE sessions (id); INSERT INTO sessions VALUES ('h1');
    CREATE TABLE messages (id, session_id, role, content, tool_call_id, tool_calls, timestamp, active);
    INSERT INTO messages VALUES (1, 'h1', 'user', 'go', NULL, NULL, 1, 0),
    (2, 'h1', 'assistant', '', NULL, '[{"id":"c","function":{"name":"terminal","arguments":"{\\"command\\":\\"make\\"}"}}]', 2, 0),
    (3, 'h1', 'tool', '{"output":"no","exit_code":2}', 'c', NULL, 3, 0), (4, 'h1', 'user', 'go', NULL, NULL, 4, 1),
    (5, 'h1', 'assistant', 'done', NULL, NULL, 5, 1), (6, 'h1', 'user', 'go', NULL, NULL, 6, 1);`,
  );
  const transcript = drain(resolveTranscript(box.machine, 'last'));
  expect(shape(transcript)).toBe('uFcau');
  expect(transcript.records[1]).toMatchObject({ command: 'make', exitCode: 2 });
});

test.skipIf(!python)(
  "Hermes's database: a message with a picture keeps its words, and the picture in a record of its own",
  () => {
    const parts = [
      { type: 'text', text: 'Why is é red?' },
      { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
    ];
    const box = withDatabase(
      '.hermes/state.db',
      `CREATE TABLE sessions (id); INSERT INTO sessions VALUES ('h1');
    CREATE TABLE messages (id, session_id, role, content TEXT, timestamp);
    INSERT INTO messages VALUES (1, 'h1', 'user', char(0) || 'json:${JSON.stringify(parts)}', 1);`,
    );
    expect(drain(resolveTranscript(box.machine, 'last')).records).toEqual([
      { role: 'user', text: 'Why is é red?\n[image]' },
      { role: 'note', source: 'picture', text: '', media: { type: 'image/png', data: 'AAAA' } },
    ]);
  },
);
