import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { USUAL_CAPABILITIES } from '../../../hooks/conversation/capabilities.ts';
import { effectText } from '../../../hooks/conversation/effects.ts';
import { handle } from '../../../hooks/events/handle.ts';
import { forgetConversation } from '../../../hooks/storage/forget.ts';
import { historyFileIn } from '../../../scripts/testing/rig/long-conversation.ts';
import { noisyLog } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { jsonl } from '../../../scripts/testing/rig/usage.ts';
import { readAddedContext } from './messages.ts';
import { findOther } from './past.ts';

const SECRET = 'hunter2-Zq81-xk';
const MANY = Array.from({ length: 40 }, (_, at) => `Step ${at}: ${`keep rule ${at} in mind. `.repeat(20)}Go on.`);

async function begin(can = {}) {
  const box = makeSandbox();
  const records = [];
  const conversation = {
    machine: box.machine,
    client: 'claude',
    id: 'this-one',
    capabilities: { ...USUAL_CAPABILITIES, carry: 'in-place', ...can },
    openTranscript: async () => ({ client: 'claude', id: 'this-one', time: 0, requests: [], skipped: [], records }),
    findOther: async (name) => findOther(conversation, name),
  };
  const send = async (effect, type, fields) => effectText(await handle(conversation, { type, ...fields }), effect);
  const leave = (sessionId, texts, seconds = 100) => {
    const rows = texts.map((content) => ({ type: 'user', sessionId, cwd: box.project, message: { content } }));
    utimesSync(box.write(`.claude/projects/p/${sessionId}.jsonl`, jsonl(rows)), seconds, seconds);
  };
  await send('context', 'start', { source: 'new' });
  const type = (text) => send('reply', 'command', { text });
  return { box, records, send, leave, type, hear: () => send('context', 'prompt', { text: 'go' }) };
}

test('"last" is the newest conversation in which something was said, other than the one that asks', async () => {
  const { leave, type, hear } = await begin();
  leave('older-one', ['Fix the shop'], 100);
  leave('newer-one', ['Fix the cart'], 200);
  leave('cleared', ['<command-name>/clear</command-name>'], 300);
  leave('this-one', ['Hello'], 400);
  expect(await type('/carry last')).toMatch(/the claude conversation of 1970-01-01, "Fix the cart"/);
  expect(await hear()).toContain('§0 user\nFix the cart\n');
  expect(await hear()).not.toContain('Fix the cart');
});

test('what was brought in survives a later carry, still masked', async () => {
  const { leave, type, hear, records, send } = await begin({ maxContextChars: Number.POSITIVE_INFINITY });
  leave('other-one', [`Use DB_PASSWORD=${SECRET}`, ...MANY]);
  await type('/carry other-one');
  const work = Array.from({ length: 30 }, (_, at) => ({ role: 'tool', tool: 'sh', output: at + noisyLog(20_000) }));
  records.push({ role: 'user', text: 'Go on' }, ...readAddedContext(await hear()), ...work);
  const carry = await send('replace-history', 'carry', { automatic: false });
  expect(MANY.filter((request) => !carry.includes(request))).toEqual([]);
  expect(carry).toContain('DB_PASSWORD=***');
  expect(carry).not.toContain(SECRET);
});

test('"last" goes by the last request, since clearing a conversation writes to its file too', async () => {
  const { box, type } = await begin();
  const work = (sessionId, content, asked, written) => {
    const common = { sessionId, cwd: box.project, timestamp: new Date(asked * 1000) };
    const message = {
      id: sessionId,
      role: 'assistant',
      content: 'Done.',
      usage: { input_tokens: 9, output_tokens: 2 },
    };
    const rows = [
      { type: 'user', ...common, message: { content } },
      { type: 'assistant', ...common, message },
    ];
    utimesSync(box.write(`.claude/projects/p/${sessionId}.jsonl`, jsonl(rows)), written, written);
  };
  work('cleared-later', 'Fix the shop', 100, 300);
  work('worked-last', 'Fix the cart', 200, 201);
  expect(await type('/carry last')).toContain('"Fix the cart"');
});

test('the file for the rest is masked too, and keeps the lines that the carry points to', async () => {
  const { box, leave, type, hear } = await begin();
  const key = `-----BEGIN PRIVATE KEY-----\n${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n'.repeat(3)}-----END PRIVATE KEY-----`;
  leave('other-one', [`Use DB_PASSWORD=${SECRET}`, key, `Log in with ${SECRET}`]);
  await type('/carry other-one');
  const file = box.read(historyFileIn(await hear()));
  expect(file).not.toMatch(new RegExp(`${SECRET}|MIIEvQ`));
  expect(file.split('\n').slice(8, 10)).toEqual(['§2 user', 'Log in with ***']);
});

test('a conversation that its client has deleted answers to its id', async () => {
  const { box, leave, type, hear } = await begin();
  leave('other-one-1234', ['Fix the cart']);
  box.tersel(['pack', 'other-one']);
  rmSync(join(box.home, '.claude/projects'), { recursive: true });
  await type('/carry other-one');
  expect(await hear()).toContain('Fix the cart');
  expect(box.tersel(['range', 'other-one-1234', '0']).stdout).toContain('Fix the cart');
  expect(box.tersel(['forget', 'other-one']).stdout).toContain('Forgot conversation');
  expect(box.tersel(['search', '--all', 'cart']).stdout).toContain('No record matches');
});

test('what was forgotten is found neither by its id nor in the conversation that it was brought into', async () => {
  const { box, leave, type, hear } = await begin();
  leave('other-one', ['Add the platypus coupon']);
  await type('/carry other-one');
  const rows = [{ role: 'user', text: 'Go on' }, ...readAddedContext(await hear())];
  box.tersel(['pack', box.write('app/receiver.jsonl', jsonl(rows))]);
  const search = (...args) => box.tersel(['search', ...args, 'platypus']);
  expect(search().stdout).toContain('platypus coupon');
  box.tersel(['forget', 'other-one']);
  expect(search().stdout).toBe('No record matches. To search every project, add --all.\n');
  expect(search('other-one').stderr).toContain('you had that conversation forgotten');
  expect(search('coupon').stderr).toContain('search "coupon platypus"');
});

test('a text whose end the client cut off is not taken for a carry of this conversation', async () => {
  const { leave, type, hear } = await begin();
  leave('other-one', ['Fix the cart']);
  await type('/carry other-one');
  expect(readAddedContext((await hear()).slice(0, 400))).toMatchObject([{ role: 'note' }]);
});

test('a client that accepts too little gets the map and a file with the rest, and the user is told', async () => {
  const { box, leave, type, hear } = await begin();
  leave('other-one', MANY);
  leave('second-one', MANY.slice(1));
  expect(await type('/carry other-one')).toContain('more than this client accepts');
  expect(await type('/carry second-one')).toContain('no room');
  const context = await hear();
  expect(context).toContain('[tersel: map of pack');
  expect(context.length).toBeLessThan(USUAL_CAPABILITIES.maxContextChars);
  expect(box.read(historyFileIn(context))).toContain(MANY[17]);
});

test('"/carry undo" withdraws it, and a forgotten conversation is refused', async () => {
  const { box, leave, type, hear } = await begin();
  leave('other-one', ['Fix the cart']);
  await type('/carry other-one');
  expect(await type('/carry undo')).toContain('withdrew');
  forgetConversation(box.machine, 'claude', 'other-one');
  expect(await type('/carry other-one')).toContain('forgotten');
  expect(await type('/carry last')).toContain('no other conversation');
  expect(await hear()).not.toContain('Fix the cart');
});
