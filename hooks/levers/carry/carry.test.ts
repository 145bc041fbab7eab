import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { REMINDER, RULES } from '../../../rules/text.ts';
import { loggedRequests } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { requestOfSize } from '../../billing/request.ts';
import { USUAL_CAPABILITIES } from '../../conversation/capabilities.ts';
import { effectText } from '../../conversation/effects.ts';
import { handle } from '../../events/handle.ts';
import { CARRY_TEXT } from '../../history/model.ts';
import { readLedger } from '../../ledger/ledger.ts';
import { listPacks } from '../../packs/folder.ts';
import { loadPack } from '../../packs/load.ts';
import { DAY_MS } from '../../platform/time.ts';
import { loadSettings } from '../../settings/load.ts';
import { forgetPack } from '../../storage/forget.ts';
import { sweep } from '../../storage/sweep.ts';
import { creditsOf } from '../index.ts';
import { readRecent, remember } from '../output/recent.ts';
import { isCarryWorthSuggesting } from './apply.ts';

const many = (count, item) => Array.from({ length: count }, (_, at) => item(at));
const say = (role, text) => ({ role, text });
const output = (at) => many(200, (line) => `part ${at} has the value ${line * 7} on line ${line}`).join('\n');
const work = (turns, from = 0) =>
  many(turns, (at) => [
    say('user', `Check part ${from + at}.`),
    { role: 'tool', tool: 'Bash', kind: 'shell', command: `./check ${from + at}`, output: output(from + at) },
    say('assistant', 'It is sound.'),
  ]).flat();
const DECISION = [
  say('user', 'Speed up the cart.'),
  say('assistant', 'Option A is a cache. Option B is an index. Which?'),
  say('user', 'Go with B'),
];
const LONG = [...DECISION, ...work(40)];
const REQUEST = [{ type: 'request-carry' }];

function eventsIn(box) {
  const events = [];
  readLedger(box.machine, ({ event }) => events.push(event));
  return events;
}

/** The records of a carry, as a reader makes them. */
const carried = (text) => [
  { role: 'compact', carried: true },
  Object.defineProperty(say('user', text.split('\n')[0]), CARRY_TEXT, { value: text }),
];

async function begin({
  box = makeSandbox(),
  id = 's',
  records = LONG,
  can = { carry: 'in-place' },
  skipped = [],
  ...more
} = {}) {
  const conversation = {
    machine: box.machine,
    client: 'c',
    id,
    capabilities: { ...USUAL_CAPABILITIES, ...can },
    openTranscript: async () => ({ client: 'c', id, time: 0, ...loggedRequests([[15_000]]), skipped, records }),
    isAttended: () => true,
    ...more,
  };
  const send = (type, fields) => handle(conversation, { type, ...fields });
  const hear = async () => effectText(await send('prompt', { text: 'go' }), 'context');
  await send('start', { source: 'new' });
  return {
    box,
    conversation,
    send,
    hear,
    first: await hear(),
    type: async (text) => effectText(await send('prompt', { text }), 'reply'),
    set: (settings) => box.write('.config/tersel/config.json', JSON.stringify(settings)),
    /** Reports a turn of some requests of one size. */
    turn: (tokens, count, rest = {}, context = {}) =>
      send('idle', { context: { tokens, ...context }, requests: Array(count).fill(requestOfSize(tokens)), ...rest }),
    /** Makes a carry as a client does, which says when the text is in place. */
    carry: async (automatic = false) => {
      const text = effectText(await send('carry', { automatic }), 'replace-history');
      if (text) await send('history-replaced', { by: 'carry' });
      return text;
    },
  };
}

describe('by default a carry', () => {
  test('is asked for once it would remove 120,000 tokens, however many requests came before', async () => {
    const { turn } = await begin();
    await turn(15_000, 1);
    expect(await turn(161_000, 500)).toEqual([]);
    expect(await turn(162_000, 1)).toEqual(REQUEST);
  });

  test('keeps the distance from the last one that the client needs within a turn', async () => {
    const { turn, set, carry } = await begin({ can: { carry: 'in-place', requestsBetweenCarries: 5 } });
    set({ carry: 'always', carryTokens: 50_000 });
    await turn(175_000, 1);
    await carry(true);
    await turn(40_000, 1, { midTurn: true });
    expect(await turn(175_000, 3, { midTurn: true })).not.toContainEqual(REQUEST[0]);
    expect(await turn(175_000, 1, { midTurn: true })).toContainEqual(REQUEST[0]);
  });

  test('is asked for once it would remove 40,000 tokens from a cold cache', async () => {
    const { turn } = await begin();
    await turn(15_000, 1);
    expect(await turn(70_000, 1, {}, { isCold: true })).toEqual([]);
    expect(await turn(71_000, 1, {}, { isCold: true })).toEqual(REQUEST);
  });

  test.each([[{ midTurn: true }], [{ headless: true }]])(
    'waits at %j, unless it is set to "always"',
    async (moment) => {
      const { turn, set } = await begin();
      expect(await turn(175_000, 40, moment)).toEqual([]);
      set({ carry: 'always' });
      expect(await turn(175_000, 1, moment)).toEqual([...REQUEST, { type: 'watch-requests', wanted: true }]);
    },
  );

  test.each([[{ carry: 'off' }], [{ defaultMode: 'off' }], [{ carryTokens: 200_000 }]])(
    'is not made with %j',
    async (settings) => {
      const { turn, set } = await begin();
      set(settings);
      expect(await turn(175_000, 40)).toEqual([]);
    },
  );

  test.each([
    [{ carry: 'suggest' }, { carry: 'in-place' }],
    [{ compress: { spill: false } }, { carry: 'in-place' }],
    [{}, { carry: 'next-conversation' }],
  ])('is only suggested, once, with %j where the client has %j', async (settings, can) => {
    const { turn, set } = await begin({ can });
    set(settings);
    expect([await turn(175_000, 40), await turn(185_000, 40)]).toEqual([
      [{ type: 'notice', text: expect.stringContaining('175k') }],
      [],
    ]);
  });

  test('is not suggested once a plugin has spoken, even of no request', async () => {
    const context = { tokens: 200_000, isCold: true };
    const { box, conversation, send, turn } = await begin();
    const isSuggested = () => isCarryWorthSuggesting(conversation, loadSettings(box.machine), context);
    expect(isSuggested()).toBe(true);
    await turn(0, 0);
    expect([isSuggested(), await send('start', { source: 'resumed', context })]).toEqual([false, []]);
  });

  test('is given up in silence, and not tried again at once, where the client keeps no transcript', async () => {
    const { send, turn } = await begin({ openTranscript: async () => undefined });
    expect(await turn(175_000, 40)).toEqual(REQUEST);
    expect([await send('carry', { automatic: true }), await turn(180_000, 40)]).toEqual([[], []]);
  });

  test('says in one line what it did, and is credited for the requests after it', async () => {
    const { box, send, turn } = await begin();
    await turn(15_000, 1);
    await turn(175_000, 40);
    const effects = await send('carry', { automatic: true });
    expect(effectText(effects, 'reply')).toMatch(
      /^tersel carried the history: about 175k tokens are now \d\dk\. \/carry undo .* set carry off$/,
    );
    await send('history-replaced', { by: 'carry' });
    expect([await turn(175_000, 0, {}, { isCold: true }), await turn(40_000, 5)]).toEqual([[], []]);
    const entries = [];
    readLedger(box.machine, (entry) => entries.push(entry));
    expect(entries.filter(({ event }) => event.startsWith('carr'))).toMatchObject([
      { event: 'carry', tokensBefore: 175_000, tokensAfter: 40_000 },
      { event: 'carried', requests: 5, tokensBefore: 850_000, tokensAfter: 200_000 },
    ]);
  });

  test('is charged the request that a look-up takes', async () => {
    const { box, send, turn, carry } = await begin();
    await turn(175_000, 40);
    const path = /read and grep: (.*)/.exec(await carry(true))[1];
    await turn(40_000, 5);
    const netTokensSaved = () => JSON.parse(box.tersel(['stats', '--json']).stdout).netTokensSaved;
    const before = netTokensSaved();
    const result = { kind: 'shell', toolName: 'Bash', command: `grep part ${path}`, output: 'part' };
    await send('tool-result', { envelope: { result } });
    expect(before - netTokensSaved()).toBe(175_000 + 1);
  });

  test('is no longer credited once the user has gone back in the history, and can be made again', async () => {
    const { box, send, turn, carry } = await begin();
    await turn(175_000, 40);
    await carry(true);
    await turn(40_000, 1);
    await send('history-replaced', { by: 'branch' });
    expect(await turn(175_000, 40)).toEqual(REQUEST);
    const entries = [];
    readLedger(box.machine, (entry) => entries.push(entry));
    expect(entries.filter(({ event }) => event === 'carried')).toMatchObject([{ requests: 1 }]);
  });

  test('is declined in one line if it would keep nearly everything, and is not tried again at once', async () => {
    const { send, turn } = await begin({ records: many(45, (at) => say('user', output(at))) });
    expect(await turn(175_000, 40)).toEqual(REQUEST);
    expect(await send('carry', { automatic: true })).toEqual([
      { type: 'reply', text: expect.stringContaining('would not be clearly smaller') },
    ]);
    expect(await turn(180_000, 40)).toEqual([]);
  });

  test('that was interrupted is not credited, and is asked for again', async () => {
    const { box, send, turn } = await begin();
    await turn(175_000, 40);
    await send('carry', { automatic: true });
    expect(await turn(176_000, 1)).toEqual(REQUEST);
    expect(eventsIn(box)).not.toContain('carry');
  });

  test('that the user has undone is not credited, and is not made again at once', async () => {
    const { box, send, turn, carry } = await begin();
    await turn(175_000, 40);
    await carry(true);
    expect(await send('command', { text: '/carry undo' })).toContainEqual({ type: 'request-undo' });
    await send('history-replaced', { by: 'undo' });
    expect(await turn(180_000, 40)).toEqual([]);
    expect(eventsIn(box)).not.toContain('carry');
  });

  test('is still credited after a rewind that leaves it standing', async () => {
    const { box, send, turn, carry } = await begin();
    await turn(175_000, 40);
    await carry(true);
    await send('history-replaced', { by: 'rewind' });
    await turn(40_000, 1);
    expect(eventsIn(box)).toContain('carried');
  });
});

test('a threshold that the user has set decides, but does not carry after every turn', async () => {
  const { turn, set, carry } = await begin();
  set({ carryTokens: 20_000 });
  expect([await turn(19_000, 1), await turn(21_000, 1)]).toEqual([[], REQUEST]);
  await carry(true);
  expect([await turn(30_000, 1), await turn(41_000, 1)]).toEqual([[], REQUEST]);
});

describe('a carry in place', () => {
  test('gives paths from the folder that the conversation works in, and not from its repository', async () => {
    const box = makeSandbox();
    const cwd = join(box.project, 'packages/cart');
    const view = { role: 'tool', tool: 'Read', kind: 'read', input: { file_path: join(cwd, 'a.ts') }, output: 'a' };
    const transcript = { client: 'c', id: 's', cwd, time: 0, requests: [], skipped: [], records: [...LONG, view] };
    const text = await (await begin({ box, openTranscript: async () => transcript })).carry();
    expect(text).toContain(`Paths are relative to ${cwd}.`);
    expect(text).toContain('file_path: a.ts');
  });

  test("puts the model's thinking in the history file alone, and says so", async () => {
    const records = [...LONG, { ...say('assistant', 'Done.'), req: 0 }];
    const transcript = {
      client: 'c',
      id: 's',
      time: 0,
      requests: [],
      skipped: [],
      records,
      thinking: ['Perhaps the tax'],
    };
    const text = await (await begin({ openTranscript: async () => transcript })).carry();
    expect(text).toContain('Your earlier thinking was left out');
    expect(text).not.toContain('Perhaps the tax');
    const file = readFileSync(/read and grep: (.*)/.exec(text)[1], 'utf8');
    expect(file).toContain(`§ thinking before record ${LONG.length}\nPerhaps the tax\n`);
  });

  test('forgets repeats, and has the rules given again', async () => {
    const { conversation, send, hear, carry } = await begin();
    remember(conversation, { hash: 'h', source: 's', label: 'make' });
    expect(await send('command', { text: '/carry' })).toContainEqual({ type: 'request-carry' });
    expect(readRecent(conversation)).toHaveLength(1);
    expect(await carry()).toContain('Option B is an index');
    expect(readRecent(conversation)).toEqual([]);
    expect(effectText(await send('start', { source: 'compacted' }), 'context')).toBe(RULES);
    expect(await hear()).toBe(REMINDER);
  });

  test('is declined just after another', async () => {
    const records = [...LONG];
    const { send, carry } = await begin({ records });
    records.push(...carried(await carry()));
    expect(effectText(await send('carry', { automatic: false }), 'reply')).toContain('would not be clearly smaller');
  });

  test('saves a picture as a file, and names it', async () => {
    const picture = { role: 'note', source: 'picture', text: '', media: { type: 'image/png', data: btoa('PNG') } };
    const { carry } = await begin({ records: [picture, ...LONG] });
    expect(readFileSync(/^\/.*\.png$/m.exec(await carry())[0], 'utf8')).toBe('PNG');
  });

  test('leaves one pack after a rewind, and a fork of the abandoned branch still has its own records', async () => {
    const { box, carry } = await begin({ records: [...LONG, say('user', 'Drop the table.')] });
    const first = await carry();
    await (await begin({ box, records: [...LONG, say('user', 'Keep the table.')] })).carry();
    expect(listPacks(box.machine)).toHaveLength(1);
    const fork = await (await begin({ box, id: 'fork', records: [...carried(first), ...work(40, 40)] })).carry();
    expect(fork).toContain('Drop the table.');
    expect(fork).not.toContain('Keep the table.');
  });

  test('of a fork whose pack was forgotten holds the earlier carry whole, and does not store it', async () => {
    const { box, carry } = await begin();
    const first = await carry();
    forgetPack(box.machine, listPacks(box.machine)[0].file);
    const text = await (await begin({ box, id: 'fork', records: [...carried(first), ...work(60, 40)] })).carry();
    expect(text).toContain(first);
    const stored = [...loadPack(listPacks(box.machine)[0].file).records()];
    expect(JSON.stringify(stored) + readFileSync(/read and grep: (.*)/.exec(text)[1])).not.toContain(
      'Speed up the cart',
    );
  });

  test('has its history file for as long as the conversation is used, and gets it back after a long pause', async () => {
    const records = [...LONG];
    const { box, conversation, send, hear, carry } = await begin({ records });
    const text = await carry();
    records.push(...carried(text));
    const path = /read and grep: (.*)/.exec(text)[1];
    const whole = readFileSync(path, 'utf8');
    const passDays = (days) => {
      for (const name of readdirSync(box.home, { recursive: true })) {
        const time = new Date(statSync(join(box.home, name)).mtimeMs - days * DAY_MS);
        utimesSync(join(box.home, name), time, time);
      }
      sweep(conversation, loadSettings(box.machine));
    };
    for (const days of [10, 10, 9, 2]) {
      passDays(days);
      expect(existsSync(path)).toBe(true);
      await send('start', { source: 'resumed' });
    }
    passDays(40);
    expect(existsSync(path)).toBe(false);
    await send('start', { source: 'resumed' });
    await hear();
    expect(readFileSync(path, 'utf8')).toBe(whole);
  });

  test("names a file in the client's folder that has what was folded, and a look into it is no tool output to shrink", async () => {
    const box = makeSandbox();
    const { send, carry } = await begin({ box, readableFolder: () => join(box.home, 'client/tersel') });
    const text = await carry();
    const path = /read and grep: (.*)/.exec(text)[1];
    expect([
      path.startsWith(join(box.home, 'client/tersel')),
      text.includes(output(3)),
      readFileSync(path, 'utf8').includes(output(3)),
    ]).toEqual([true, false, true]);
    const result = { kind: 'shell', toolName: 'Bash', command: `grep part ${path}`, output: output(3).repeat(9) };
    expect(await send('tool-result', { envelope: { result } })).toEqual([]);
  });

  test('keeps only the map after "/carry deep", for that one carry', async () => {
    const { send, carry } = await begin();
    await send('command', { text: '/carry deep' });
    expect(await carry()).toMatch(/^\[tersel: map of pack .*\n.*history-\w+\.txt\n/);
    await send('command', { text: '/carry' });
    expect(await carry()).toContain(output(39));
  });

  test('of a fork holds the first task, although the parent has gone on', async () => {
    const parent = await begin();
    const opening = (await parent.carry()).split('\n')[0];
    await (await begin({ box: parent.box, records: [...LONG, say('user', 'Only in the parent.')] })).carry();
    const fork = await begin({ box: parent.box, id: 'fork', records: [say('user', opening), ...work(9, 40)] });
    const text = await fork.carry();
    expect([
      text.includes('Option B is an index'),
      text.includes('Check part 48.'),
      text.includes('Only in the parent'),
    ]).toEqual([true, true, false]);
  });

  test('leaves the history alone if the pack that it goes on from is gone, or the file cannot be written', async () => {
    const { box, carry } = await begin();
    const opening = (await carry()).split('\n')[0];
    rmSync(listPacks(box.machine)[0].file);
    const fork = await begin({ box, id: 'fork', records: [say('user', opening), ...work(2)] });
    box.write('not-a-folder', '');
    const stuck = await begin({ box, id: 'stuck', readableFolder: () => join(box.home, 'not-a-folder') });
    for (const { send } of [fork, stuck]) {
      expect(await send('carry', { automatic: true })).toEqual([
        { type: 'reply', text: expect.stringContaining('kept the history') },
      ]);
    }
  });

  test('warns of a damaged line', async () => {
    const { send } = await begin({ skipped: [7], transcript: '/logs/s.jsonl' });
    expect(effectText(await send('carry', { automatic: false }), 'reply')).toContain(
      'Line 7 of /logs/s.jsonl is damaged',
    );
  });
});

describe('in another client, /carry', () => {
  const can = { carry: 'next-conversation' };

  test('starts one new conversation of that client with what fits, and a second carry still has the decision', async () => {
    const { box, type } = await begin({ can });
    expect(await type('/carry')).toContain('Clear it or start a new one');
    expect(listPacks(box.machine)[0].header.automatic).toBe(false);
    expect((await begin({ box, can, id: 'x', client: 'other' })).first).not.toContain('carried history');
    const next = await begin({ box, can, id: 't', records: work(3, 40) });
    expect(next.first).toMatch(/^\[tersel: carried history.*Option B is an index.*Check part 39\./s);
    expect(next.first.length).toBeLessThan(10_000);
    expect((await begin({ box, can, id: 'u' })).first).not.toContain('carried history');
    await next.type('/carry');
    expect((await begin({ box, can, id: 'v' })).first).toMatch(/Option B is an index.*Check part 42\./s);
  });

  test('counts its text once, although that is both memory and part of the first request', async () => {
    const { box, type } = await begin({ can });
    await type('/carry');
    const next = await begin({ box, can, id: 't', records: [] });
    await next.send('prompt', { text: 'go', context: { tokens: 9000 } });
    const entries = [];
    readLedger(box.machine, (entry) => entries.push(entry));
    const balance = (event) => creditsOf(entries.find((one) => one.event === event))[0][1];
    expect(balance('memory').spent).toBeGreaterThan(1000);
    expect(balance('memory').spent - balance('carry').saved).toBe(9000);
  });

  test('fits a limit in bytes, whatever the language', async () => {
    const records = many(80, (at) => say(at % 8 ? 'assistant' : 'user', `${at} ${'проверь корзину '.repeat(12)}`));
    const { box, type } = await begin({ can, records });
    await type('/carry');
    const { first } = await begin({ box, can, id: 't' });
    expect(first).toContain('79 проверь');
    expect(Buffer.byteLength(first)).toBeLessThan(10_000);
  });

  test('waits for a conversation that a person starts, which says that it took it', async () => {
    const { box, type } = await begin({ can });
    await type('/carry');
    expect((await begin({ box, can, id: 'script', isAttended: () => false })).first).not.toContain('carried history');
    const { conversation, send } = await begin({ box, can, id: 'later', isAttended: undefined });
    conversation.isAttended = () => true;
    await send('start', { source: 'new' });
    expect(await send('prompt', { text: 'go' })).toEqual([
      { type: 'context', text: expect.stringContaining('carried history') },
      { type: 'notice', text: expect.stringContaining('starts from the carry') },
    ]);
  });

  test('goes to an unattended run that asks for it, unless it was withdrawn', async () => {
    const { box, type } = await begin({ can });
    box.env.TERSEL_TAKE_HANDOVER = '1';
    const run = async (id) => (await begin({ box, can, id, isAttended: () => false })).first;
    await type('/carry');
    expect(await type('/carry undo')).toContain('withdrew');
    expect(await run('t')).not.toContain('carried history');
    await type('/carry');
    expect(await run('u')).toContain('carried history');
  });

  test("is declined where the user's own messages do not fit, and then only /carry deep hands over", async () => {
    const { box, type } = await begin({ can, records: many(5, (at) => say('user', output(at))) });
    expect(await type('/carry')).toMatch(/^tersel made no carry, because what you gave takes \d+ bytes/);
    expect((await begin({ box, can, id: 't' })).first).not.toContain(' of pack ');
    await type('/carry deep');
    expect((await begin({ box, can, id: 'u' })).first).toContain('[tersel: map of pack');
  });

  test('copies the history file to where the new conversation can read it', async () => {
    const box = makeSandbox();
    const within = (id) => ({ box, can, id, readableFolder: () => join(box.home, id, 'tersel') });
    await (await begin(within('old'))).type('/carry');
    const path = /read and grep: (.*)/.exec((await begin(within('new'))).first)[1];
    expect(path).toContain(join(box.home, 'new/tersel'));
    expect(readFileSync(path, 'utf8')).toContain(output(3));
  });

  test('says what it cannot find', async () => {
    const { type } = await begin({ can, openTranscript: async () => undefined });
    expect(await type('/carry')).toContain('nothing to carry');
    expect(await type('/carry zzzzzz')).toContain('there is no pack "zzzzzz"');
  });
});
