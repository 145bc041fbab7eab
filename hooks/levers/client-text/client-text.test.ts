import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { hashText } from '../../compress/hash.ts';
import { USUAL_CAPABILITIES } from '../../conversation/capabilities.ts';
import { effectText } from '../../conversation/effects.ts';
import { updateState } from '../../conversation/state.ts';
import { handle } from '../../events/handle.ts';

const ENTRY = '\n- draw: Draws a chart. It has many more things to say.';
const NOTICE = 'A long reminder of the tasks.';

function known(kind, whole, short, use) {
  return { kind, use, opening: whole.slice(0, 9), length: whole.length, hash: hashText(whole), short };
}

function start() {
  const shortTexts = [known('listing', ENTRY, '\n- draw: Charts.', 'skill:draw'), known('notice', NOTICE, 'Tasks.')];
  const capabilities = { ...USUAL_CAPABILITIES, shortTexts };
  return { machine: makeSandbox().machine, client: 'any', id: 'one', capabilities };
}

async function offer(conversation, kind, text, findRecentlyUsed = async () => []) {
  return effectText(await handle(conversation, { type: 'client-text', kind, text, findRecentlyUsed }), 'replace-text');
}

test('only an entry that is known from its start to its end is shortened', async () => {
  const conversation = start();
  const list = (text) => offer(conversation, 'listing', `Skills:${text}`);
  expect(await list(`${ENTRY}\n- mine: Stays.`)).toBe('Skills:\n- draw: Charts.\n- mine: Stays.');
  for (const text of [ENTRY.replace('many', 'some'), `${ENTRY} Ask first.`, `${ENTRY}\nAsk first.`])
    expect(await list(text), text).toBeUndefined();
});

test('a notice keeps what it quotes, also where that is its own wording', async () => {
  const conversation = start();
  expect(await offer(conversation, 'notice', `${NOTICE}\n${NOTICE}`)).toBe(`Tasks.\n${NOTICE}`);
  expect(await offer(conversation, 'notice', `Another notice:\n${NOTICE}`)).toBeUndefined();
});

test('what was used lately stays whole for the whole conversation, and all does if that is unknown', async () => {
  for (const used of [['skill:draw'], undefined]) {
    const conversation = start();
    expect(await offer(conversation, 'listing', ENTRY, async () => used)).toBeUndefined();
    expect(await offer(conversation, 'listing', ENTRY)).toBeUndefined();
  }
});

test('once a text has stayed whole, only a subagent gets short ones until a compaction', async () => {
  const conversation = start();
  updateState(conversation, { mode: 'off' });
  expect(await offer(conversation, 'notice', NOTICE)).toBeUndefined();
  updateState(conversation, { mode: 'on' });
  expect(await offer(conversation, 'notice', NOTICE)).toBeUndefined();
  expect(await offer({ ...conversation, agent: 'a' }, 'notice', NOTICE)).toBe('Tasks.');
  await handle(conversation, { type: 'start', source: 'compacted' });
  expect(await offer(conversation, 'notice', NOTICE)).toBe('Tasks.');
});
