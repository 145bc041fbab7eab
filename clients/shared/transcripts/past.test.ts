import { utimesSync } from 'node:fs';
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
