import { expect, test } from 'vitest';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';

const LISTED = ['Bash', 'ToolSearch', 'Workflow', 'ListAgents'];
const LONG_AGO = '2020-01-01T00:00:00Z';

function reply(id, block, timestamp = LONG_AGO) {
  const usage = { input_tokens: 20_000, output_tokens: 10 };
  return { type: 'assistant', timestamp, message: { id, usage, content: [block] } };
}

function transcript(listed, called, timestamp) {
  const rows = [
    { type: 'user', message: { content: 'go' } },
    reply('first', { type: 'tool_use', id: 'call', name: called, input: {} }, timestamp),
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'call', content: 'ok' }] } },
    { type: 'attachment', attachment: { type: 'prompt_snapshot', tools: listed?.map((name) => ({ name })) } },
    reply('second', { type: 'text', text: 'done' }),
  ];
  return rows.map((row, at) => `${JSON.stringify({ ...row, uuid: `u${at}`, parentUuid: `u${at - 1}` })}\n`).join('');
}

/** In tokens at the flat input price, of $3 a million. */
function savedOn(text, { box = makeSandbox(), env } = {}) {
  box.write('app/t.jsonl', text);
  const { levers } = JSON.parse(box.tersel(['replay', 't.jsonl', '--prices', 'flat', '--json'], { env }).stdout);
  return (levers.prefix.dollarsSaved * 1e6) / 3;
}

const WORKFLOW = 1333 - 4;
const LIST_AGENTS = 438 - 4;

test('listed tools are saved once at the write price and then at the read price, less a load', () => {
  expect(savedOn(transcript(LISTED, 'Bash'))).toBeCloseTo(1.35 * (WORKFLOW + LIST_AGENTS), -2);
  const load = (0.1 * (2 / 3) + 1.25 / 3) * 20_000 + 1.25 * (438 + 100) + 5 * 100;
  expect(savedOn(transcript(LISTED, 'ListAgents'))).toBeCloseTo(1.35 * WORKFLOW + 1.25 * LIST_AGENTS - load, -2);
});

test('a tool that the user has called lately stays', () => {
  const box = makeSandbox();
  box.write('.claude/projects/app/other.jsonl', transcript(LISTED, 'Workflow', new Date().toISOString()));
  expect(savedOn(transcript(LISTED, 'Bash'), { box })).toBeCloseTo(1.35 * LIST_AGENTS, -2);
});

test('nothing is saved unless the transcript lists the tools beside a tool search, and the setting is on', () => {
  const lists = [undefined, ['Bash', 'Workflow'], ['Bash', 'ToolSearch']];
  expect(lists.map((listed) => savedOn(transcript(listed, 'Bash')))).toEqual([0, 0, 0]);
  expect(savedOn(transcript(LISTED, 'Bash'), { env: { TERSEL_DEFER_TOOLS: 'false' } })).toBe(0);
});
