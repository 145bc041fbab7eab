import { expect, test } from 'vitest';
import { applyCarry, findCarry, markPart } from './view.ts';

const message = (role, created, info = {}) => ({
  info: { id: `m${created}`, role, time: { created }, ...info },
  parts: [{ id: `p${created}`, messageID: `m${created}`, type: 'text', text: `${role} ${created}` }],
});
const turn = (created) => [message('user', created), message('assistant', created + 1)];
const summary = (created, info) => [
  message('user', created),
  message('assistant', created + 1, { summary: true, finish: 'stop', ...info }),
];

function carried(messages, text) {
  const part = markPart(messages, text);
  messages.find(({ info }) => info.id === part.messageID).parts.push(part);
  return messages;
}

function sent(messages) {
  const copy = [...messages];
  applyCarry(copy, findCarry(copy));
  return copy.flatMap(({ parts }) => parts.filter(({ ignored }) => !ignored).map(({ text }) => text));
}

test('the newest carry stands for what it covers, and the one before does once that is undone', () => {
  const messages = [...carried([...carried(turn(10), 'first'), ...turn(20)], 'second'), message('user', 30)];
  expect(sent(messages)).toEqual(['second', 'user 30']);
  expect(sent(messages.slice(0, 3))).toEqual(['first', 'user 20']);
});

test('a later summary ends a carry in the turns that it kept, unless it failed', () => {
  const kept = carried(turn(10), 'carry');
  expect(sent([...summary(20), ...kept])).toEqual(['user 20', 'assistant 21', 'user 10', 'assistant 11']);
  expect(sent([...kept, ...summary(20, { error: {} })])).toEqual(['carry', 'user 20', 'assistant 21']);
});

test('a carry right after a summary covers the kept turns too', () => {
  expect(sent([...carried([...summary(20), ...turn(10)], 'carry'), message('user', 30)])).toEqual(['carry', 'user 30']);
});

test("a carry in the middle of a turn keeps the client's reminder for that turn", () => {
  const messages = carried(turn(10), 'carry');
  messages[0].parts.push({ type: 'text', synthetic: true, text: '<system-reminder>Plan only.' });
  expect(sent(messages)).toEqual(['carry', '<system-reminder>Plan only.']);
  expect(sent([...messages, message('user', 20)])).toEqual(['carry', 'user 20']);
});

test('an undo brings back the carry before, and then the whole history', () => {
  const messages = [...carried([...carried(turn(10), 'first'), ...turn(20)], 'second'), ...turn(30)];
  expect(sent(carried(messages))).toEqual(['first', 'user 20', 'assistant 21', 'user 30', 'assistant 31']);
  expect(sent(carried(messages))).toHaveLength(6);
  expect(sent(carried(messages, 'third'))).toEqual(['third']);
});
