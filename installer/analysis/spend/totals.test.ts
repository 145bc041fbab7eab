import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { contextKey, ledgerPath } from '../../../hooks/ledger/ledger.ts';
import { forgottenMark } from '../../../hooks/packs/folder.ts';
import { readErrors } from '../../../hooks/platform/error-log.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { claudeReply, claudeTalk, jsonl } from '../../../scripts/testing/rig/usage.ts';
import { replay } from '../../commands/replay.ts';
import { stats } from '../../commands/stats.ts';
import { emptyRecord, writeRecord } from '../../install/record/record.ts';
import { GROUPINGS } from './groups.ts';
import { readTotals, writeTotals } from './totals-file.ts';

const START = Date.UTC(2026, 1, 25);
const HOUR_MS = 3_600_000;
const FOLDER = '.local/state/tersel/spend';
const TALK = '.claude/projects/shop/a.jsonl';

function installed() {
  const box = makeSandbox();
  writeRecord(box.machine, emptyRecord());
  return box;
}

/** Runs a command in this process, which a property test needs for its many runs. */
function jsonOf(command, { machine }, flags = {}) {
  const values = (flag) => [{ json: '', ...flags }[flag] ?? []].flat();
  let printed: string;
  const report = (data) => {
    printed = JSON.stringify(data);
  };
  const asked = { values, has: (flag) => values(flag).length > 0, value: (flag) => values(flag).at(-1) };
  command.run({ machine, terminal: { report }, operands: [], program: 'tersel', ...asked });
  return JSON.parse(printed);
}

const keep = (box) => jsonOf(stats, box, { keep: '' });
const spendIn = (box, flags) => jsonOf(replay, box, flags).spend;
const totalsIn = (box) => readdirSync(join(box.home, FOLDER)).map((name) => join(box.home, FOLDER, name));
const deleteTranscripts = (box) => {
  for (const folder of ['.claude', '.codex']) rmSync(join(box.home, folder), { recursive: true, force: true });
};

function ruledEntry(client, id, project, time) {
  const sizes = { charsBefore: 4000, charsAfter: 400, tokensBefore: 1000, tokensAfter: 100 };
  return { version: 1, time, client, project, context: contextKey(client, id), event: 'replace', ...sizes };
}

const CLIENTS = {
  claude: {
    path: ({ id, parent, moves }) =>
      `.claude/projects/p${moves}/${parent ? `${parent}/subagents/agent-${id}` : id}.jsonl`,
    rows: ({ project, requests }) => [
      { type: 'user', cwd: `/home/dev/${project}`, message: { content: 'go' } },
      ...requests.map(({ id, time, input, output }) =>
        claudeReply(id, { write1h: input, read: 500, output }, { time, model: input % 2 ? 'new' : 'claude-haiku-5-5' }),
      ),
    ],
  },
  codex: {
    path: ({ id, moves }) =>
      `.codex/${moves % 2 ? 'archived_sessions' : 'sessions/2026/02/25'}/rollout-2026-02-25T10-00-00-${id}.jsonl`,
    rows: ({ id, project, parent, forkedFrom, requests }) => {
      const source = parent && { subagent: { thread_spawn: { parent_thread_id: parent } } };
      return [
        { type: 'session_meta', payload: { id, cwd: `/home/dev/${project}`, source, forked_from_id: forkedFrom } },
        ...requests.map(({ id, time, input, output }) => ({
          type: 'token_usage_record',
          timestamp: new Date(time),
          payload: { response_id: id, model: 'gpt-5.5', usage: { input_tokens: input, output_tokens: output } },
        })),
      ];
    },
  },
};

/** Plays what can happen to transcripts, and returns every request that was on the disk when the totals were kept. */
function play(box, steps) {
  const talks = [];
  const paid = new Map();
  const ledger = [];
  let time = START;
  const pathOf = (talk) => join(box.home, CLIENTS[talk.client].path(talk));
  const save = (talk) => {
    box.write(pathOf(talk), jsonl(CLIENTS[talk.client].rows(talk)));
    utimesSync(pathOf(talk), new Date(time), new Date(time));
  };
  const grow = (talk, size) => {
    talk.requests = [...talk.requests, { id: `m${time}`, time, input: size, output: 1 + (size % 97) }];
    if (!talk.parent) ledger.push(ruledEntry(talk.client, talk.id, talk.project, time));
    save(talk);
  };
  const begin = (fields, size) => {
    talks.push({ project: size % 3 ? 'shop' : 'web', requests: [], ...fields, id: `t${talks.length}x`, moves: 0 });
    grow(talks.at(-1), size);
  };
  const remove = (talk) => rmSync(pathOf(talk), { force: true });
  const actions = {
    claude: (_, size) => begin({ client: 'claude' }, size),
    codex: (_, size) => begin({ client: 'codex' }, size),
    grow,
    fork: (talk, size) => begin({ ...talk, forkedFrom: talk.id }, size),
    subagent: ({ client, id, parent }, size) => begin({ client, parent: parent ?? id }, size),
    move: (talk) => {
      remove(talk);
      talk.moves++;
      save(talk);
    },
    copy: (talk) => save({ ...talk, moves: talk.moves + 1 }),
    remove,
    restore: save,
    restoreOlder: (talk) => {
      talk.requests = talk.requests.slice(0, Math.ceil(talk.requests.length / 2));
      save(talk);
    },
  };
  for (const { action, which, size, hours } of [{ action: 'claude', which: 0, size: 999, hours: 0 }, ...steps]) {
    time += 1000 + hours * HOUR_MS;
    actions[action](talks[which % talks.length], size);
    keep(box);
    for (const request of talks.flatMap(({ requests }) => requests)) paid.set(request.id, request);
  }
  box.write(ledgerPath(box.machine), jsonl(ledger));
  return [...paid.values()];
}

const stepsOf = (...actions) =>
  fc.array(
    fc.record({
      action: fc.constantFrom('claude', 'codex', 'grow', 'grow', 'fork', 'subagent', 'move', 'restore', ...actions),
      which: fc.nat(9),
      size: fc.integer({ min: 1, max: 300_000 }),
      hours: fc.constantFrom(0, 1, 4, 30, 200),
    }),
    { minLength: 6, maxLength: 14 },
  );

const FILTERS = fc.record(
  {
    since: fc.constantFrom('2026-02-25', '2026-02-26', '2026-03-02'),
    client: fc.constantFrom('claude', 'codex'),
    project: fc.constantFrom('shop', 'web'),
    session: fc.constantFrom('t0', 't1', 't'),
    timezone: fc.constantFrom('UTC', 'Asia/Kathmandu'),
    limit: fc.constantFrom('1', '3'),
  },
  { requiredKeys: [] },
);

/** Titles are left out, since they are text and go with the transcript. */
function answersOf(box, filters) {
  const flags = { ...filters, by: GROUPINGS.filter((grouping) => grouping !== 'conversation') };
  let spend: unknown;
  try {
    spend = spendIn(box, flags);
  } catch (error) {
    expect(error.message).toContain('no conversation matches');
  }
  return { stats: jsonOf(stats, box, flags), spend };
}

test('each request counts once, and every filter and group gives the same answer once the transcripts are gone', () => {
  const steps = stepsOf('copy', 'remove', 'restoreOlder');
  const property = fc.property(steps, fc.array(FILTERS, { minLength: 2, maxLength: 2 }), (steps, some) => {
    const box = installed();
    const paid = play(box, steps);
    const filters = [{}, ...some];
    const before = filters.map((one) => answersOf(box, one));
    expect(before[0].spend.requests).toBe(paid.length);
    expect(before[0].spend.tokens.output).toBe(paid.reduce((sum, { output }) => sum + output, 0));
    deleteTranscripts(box);
    expect(filters.map((one) => answersOf(box, one))).toEqual(before);
  });
  fc.assert(property, { seed: 26, numRuns: 25 });
}, 120_000);

test('the totals give the answer that the transcripts give by themselves', () => {
  const property = fc.property(stepsOf(), FILTERS, (steps, filters) => {
    const box = installed();
    play(box, steps);
    const kept = answersOf(box, filters);
    for (const folder of [FOLDER, '.local/share']) rmSync(join(box.home, folder), { recursive: true });
    expect(answersOf(box, filters)).toEqual(kept);
    expect(existsSync(join(box.home, FOLDER))).toBe(false);
  });
  fc.assert(property, { seed: 26, numRuns: 15 });
}, 120_000);

test('the hooks keep the spend, privately and with no text, until a purge', async () => {
  const box = makeSandbox();
  box.tersel(['--only', 'claude']);
  const talk = (...ids) => claudeTalk(...ids.map((id) => claudeReply(id, { input: 1e6 }, { text: 'swordfish' })));
  const transcript_path = box.write(TALK, talk('m1'));
  const send = (hook_event_name) =>
    box.run([process.execPath, resolve('dist/hook-claude.js')], {
      input: JSON.stringify({ hook_event_name, session_id: 'a', source: 'startup', cwd: box.project, transcript_path }),
    });
  const untilKept = (count) =>
    vi.waitFor(() => expect(readTotals(totalsIn(box)[0]).requests()).toHaveLength(count), { timeout: 60_000 });
  send('SessionStart');
  await untilKept(1);
  box.write(TALK, talk('m1', 'm2'));
  send('SessionEnd');
  await untilKept(2);
  rmSync(transcript_path);
  expect(spendIn(box).dollars).toBe(10);
  expect(Object.values(box.snapshot(FOLDER))).toEqual([expect.stringMatching(/^600 \{"version":1,/)]);
  expect(readFileSync(totalsIn(box)[0], 'utf8')).not.toMatch(/swordfish|\/home|"m1/);
  box.tersel(['uninstall', '--purge']);
  expect(existsSync(join(box.home, FOLDER))).toBe(false);
}, 120_000);

function withKeptTalk() {
  const box = installed();
  box.write(TALK, claudeTalk(claudeReply('m1', { input: 1e6 })));
  keep(box);
  return { box, file: totalsIn(box)[0] };
}

test('prices that are set later apply to what is kept, also where the writes to the cache are not logged', () => {
  const { box } = withKeptTalk();
  const reply = { id: 'r', role: 'assistant', content: 'ok', metrics: { inputTokens: 1e6 } };
  box.write(
    '.cline/data/sessions/c/c.messages.json',
    JSON.stringify({ sessionId: 'c', agent: 'lead', messages: [reply] }),
  );
  keep(box);
  deleteTranscripts(box);
  rmSync(join(box.home, '.cline'), { recursive: true });
  expect(spendIn(box)).toMatchObject({ dollars: 5 + 3.75, tokens: { cacheWrite5m: 1e6 } });
  box.write('.config/tersel/config.json', '{"prices":{"input":10,"cacheWrite":1}}');
  expect(spendIn(box)).toMatchObject({ dollars: 20, tokens: { cacheWrite5m: 0 } });
});

test('a reply that was kept while it was being written counts once', () => {
  const { box } = withKeptTalk();
  box.write(TALK, claudeTalk(claudeReply('m1', { input: 1e6 }), claudeReply('m1', { input: 2e6, output: 9 })));
  expect(spendIn(box)).toMatchObject({ requests: 1, tokens: { input: 2e6, output: 9 } });
});

test('damaged totals are named, and made again while the transcript exists', () => {
  const { box, file } = withKeptTalk();
  const damage = () => box.write(file, box.read(file).replace('1000000,', '1000001,'));
  damage();
  expect(box.tersel(['stats']).stderr).toBe(`tersel: ${file} was damaged, so its transcript is read again.\n`);
  deleteTranscripts(box);
  expect(spendIn(box).tokens.input).toBe(1e6);
  damage();
  expect(box.tersel(['stats']).stderr).toContain(`${file} is damaged, and its transcript was not found`);
});

test("a transcript that another version read is read again, and a newer version's file is left alone", () => {
  const { box, file } = withKeptTalk();
  const { requests, ...summary } = readTotals(file);
  const misread = [...requests(), { ...requests()[0], ids: ['phantom 1000000'] }];
  writeTotals(file, summary, misread);
  expect(spendIn(box).requests).toBe(2);
  writeTotals(file, { ...summary, readBy: '0.0.1' }, misread);
  expect(spendIn(box).requests).toBe(1);

  box.write(file, '{"version":2}\n');
  expect(box.tersel(['stats']).stderr).toContain('was written by a newer tersel');
  expect(box.read(file)).toBe('{"version":2}\n');
  expect(spendIn(box).requests).toBe(1);
});

test('a rollout that Codex has compressed is counted from its totals, with no warning', () => {
  const box = installed();
  const talk = { id: 'c', moves: 0, project: 'web', requests: [{ id: 'r', time: START, input: 1000, output: 1 }] };
  const path = box.write(CLIENTS.codex.path(talk), jsonl(CLIENTS.codex.rows(talk)));
  keep(box);
  rmSync(path);
  box.write(`${path}.zst`, 'packed');
  expect(box.tersel(['replay'])).toMatchObject({ stderr: '', stdout: expect.stringContaining('you spent $0.0050') });
});

test('runs at the same time leave one whole file for each transcript', async () => {
  const box = installed();
  for (let at = 0; at < 40; at++)
    box.write(`.claude/projects/shop/${at}.jsonl`, claudeTalk(claudeReply(`m${at}`, { input: 1 })));
  const argv = [process.execPath, resolve('dist/tersel.js'), 'stats', '--keep'];
  for (const run of await Promise.all([1, 2, 3, 4].map(() => box.start(argv))))
    expect(run).toMatchObject({ status: 0, stderr: '' });
  deleteTranscripts(box);
  expect(totalsIn(box)).toHaveLength(40);
  expect(spendIn(box).requests).toBe(40);
});

test('where totals cannot be saved, stats still answers, and doctor hears of it', () => {
  const box = installed();
  box.write(TALK, claudeTalk(claudeReply('m1', { input: 1e6 })));
  box.write(FOLDER, 'in the way');
  expect(box.tersel(['stats'])).toMatchObject({ status: 0, stderr: expect.stringContaining('cannot be kept in') });
  expect(box.tersel(['stats', '--keep']).status).toBe(1);
  expect(readErrors(box.machine)).toMatchObject([{ message: expect.stringContaining('cannot be kept in') }]);
});

test('replay writes nothing, and neither does stats without an install', () => {
  for (const [box, command] of [
    [installed(), 'replay'],
    [makeSandbox(), 'stats'],
  ]) {
    box.write(TALK, claudeTalk(claudeReply('m1', { input: 1e6 })));
    const before = box.snapshot();
    expect(box.tersel([command]).status).toBe(0);
    expect(box.snapshot()).toEqual(before);
  }
});

test('weeks start on Monday, and a window opens with a request of its client, whatever the filter', () => {
  const box = makeSandbox();
  const at = (text) => Date.parse(`2026-${text}Z`);
  const reply = (text) => claudeReply(text, { input: 1e6 }, { time: at(text) });
  box.write(TALK, claudeTalk(reply('02-28T22:40')));
  box.write('.claude/projects/shop/b.jsonl', claudeTalk(...['03-01T02:59', '03-01T03:00', '03-02T09:10'].map(reply)));
  const talk = { id: 'c', moves: 0, requests: [{ id: 'r', time: at('03-01T00:17:30'), input: 200_000 }] };
  box.write(CLIENTS.codex.path(talk), jsonl(CLIENTS.codex.rows(talk)));
  const by = (grouping, more) =>
    spendIn(box, { by: grouping, timezone: 'UTC', ...more }).by[grouping].map(
      ({ name, dollars }) => `${name} $${dollars}`,
    );
  expect(by('week')).toEqual(['2026-02-23 $16', '2026-03-02 $5']);
  expect(by('month')).toEqual(['2026-02 $5', '2026-03 $16']);
  expect(by('month', { timezone: 'Europe/Athens' })).toEqual(['2026-03 $21']);
  expect(by('window')).toEqual([
    '2026-02-28 22:00-03:00 claude $10',
    '2026-03-01 00:17-05:17 codex $1',
    '2026-03-01 03:00-08:00 claude $5',
    '2026-03-02 09:00-14:00 claude $5',
  ]);
  expect(by('window', { session: 'b' })[0]).toBe('2026-02-28 22:00-03:00 claude $5');

  box.write(ledgerPath(box.machine), jsonl([ruledEntry('claude', 'b', 'shop', at('03-02T08:59'))]));
  const { stdout } = box.tersel(['stats', '--csv', '--by', 'window'], { env: { TZ: 'Asia/Kathmandu' } });
  expect(stdout).toContain('window,2026-03-02 14:45-19:45 claude,1,900,');
});

test("a conversation has its client's title or its first request, masked, and then its pack's or its date", () => {
  const box = installed();
  const write = (id, content, ...rows) => {
    const prompt = { type: 'user', sessionId: id, cwd: '/home/dev/shop', message: { content } };
    const path = box.write(
      `.claude/projects/shop/${id}.jsonl`,
      jsonl([prompt, claudeReply(id, { input: 9 }), ...rows]),
    );
    utimesSync(path, new Date(START), new Date(START));
    return path;
  };
  const titles = () => {
    const rows = spendIn(box, { by: 'conversation', timezone: 'UTC' }).by.conversation;
    return Object.fromEntries(rows.map(({ name, title }) => [name, title]));
  };
  const asked = 'Deploy with\n\x1b[31mDB_PASSWORD=fake123xyz\u202e';
  const generated = { type: 'ai-title', aiTitle: 'Try fake123xyz' };
  const packed = write('0123456789-a', asked.replace('\u202e', ' \u202e'));
  write('0123456789-b', 'Deploy with DB_PASSWORD=fake123xyz', generated);
  write('named', 'go', { type: 'custom-title', customTitle: 'Tax' }, generated);
  write('forgotten', 'my secret plan', generated);
  box.write(forgottenMark({ machine: box.machine, client: 'claude', id: 'forgotten' }), '');
  const talk = { id: 'c', moves: 0, requests: [{ id: 'r', time: START, input: 1 }] };
  box.write(CLIENTS.codex.path(talk), jsonl(CLIENTS.codex.rows(talk)));
  box.write('.codex/session_index.jsonl', jsonl(['Old', 'Renamed'].map((thread_name) => ({ id: 'c', thread_name }))));
  expect(titles()).toEqual({
    '0123456789-a': 'Deploy with DB_PASSWORD=*** ?',
    '0123456789-b': 'Try ***',
    named: 'Tax',
    forgotten: '(2026-02-25, shop)',
    c: 'Renamed',
  });
  expect(box.tersel(['replay', '--by', 'conversation']).stdout).toMatch(/\n {2}0123456789-b {2}Try \*\*\* /);
  box.tersel(['pack', packed]);
  keep(box);
  deleteTranscripts(box);
  expect(titles()).toMatchObject({ '0123456789-a': 'Deploy with DB_PASSWORD=*** ?', named: '(2026-02-25, shop)' });
});

test.each([
  ['pi', 't.jsonl', '{"type":"session_info","name":"Fix tax"}\n'],
  ['gemini', 't.jsonl', '{"$set":{"summary":"Fix tax"}}\n'],
  ['copilot-cli', 'workspace.yaml', "client_name: github/cli\nname: 'Fix tax'\n"],
])("%s's own title is read", (client, file, text) => {
  const box = makeSandbox();
  box.write('app/t.jsonl', readFileSync(`clients/${client}/fixtures/transcript.jsonl`));
  appendFileSync(join(box.project, file), text);
  expect(box.tersel(['replay', 't.jsonl', '--by', 'conversation']).stdout).toContain('  Fix tax  ');
});
