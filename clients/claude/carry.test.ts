import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { occurrences, sourceFile } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { answer } from '../shared/runtime/run-hook.ts';
import { dialect } from './dialect.ts';
import { AUTOMATIC } from './marks.ts';
import { findPolicy } from './policies.ts';

const said = (uuid, type, text) => ({ uuid, type, sessionId: 's', message: { id: uuid, role: type, content: text } });
const listing = (uuid, content) => ({
  uuid,
  type: 'attachment',
  attachment: { type: 'skill_listing' },
  rendered: [{ content }],
});
const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

function begin() {
  const box = makeSandbox();
  const rows = [
    said('a', 'user', 'Speed up the cart'),
    ...Array.from({ length: 40 }, (_, at) => said(`r${at}`, 'assistant', sourceFile(8000))),
    listing('b', 'SKILLS'),
    listing('c', 'SKILLS'),
    said('d', 'assistant', 'Done.'),
  ];
  const transcript = box.write('.claude/projects/app/s.jsonl', lines(...rows));
  const send = (name, fields) =>
    answer(dialect, { session_id: 's', transcript_path: transcript, hook_event_name: name, ...fields }, box.machine);
  return { box, transcript, send };
}

test('a carry waits for the last row, and names a file beside the transcript', async () => {
  const { transcript, send } = begin();
  setTimeout(() => appendFileSync(transcript, lines(said('e', 'user', 'Written late'))), 200);
  const [{ text: map }] = (await send('tersel.carry', { last_row: 'e' })).messages;
  expect(map).toContain('Written late');
  expect(map).toContain(transcript.replace('.jsonl', '/tool-results/tersel/history-'));
});

test("only a carry within a turn holds the client's listings, each once", async () => {
  const { send } = begin();
  const between = await send('tersel.carry', {});
  const within = await send('tersel.carry', { mid_turn: true });
  expect([between, within].map(({ messages }) => occurrences(messages[0].text, 'SKILLS'))).toEqual([0, 1]);
});

test('the module is asked to report each request only with "always"', async () => {
  const { box, send } = begin();
  const moment = { requests: Array(60).fill({ input_tokens: 150_000 }), mid_turn: true };
  expect(await send('tersel.idle', moment)).toEqual({});
  box.env.TERSEL_CARRY = 'always';
  expect(await send('tersel.idle', moment)).toEqual({ carry: true, watch: true });
});

test('under a guard no carry is asked for, /carry hands over, and a compaction that slips through is stopped', async () => {
  const { send } = begin();
  const guarded = { guarded: true };
  expect(await send('tersel.idle', { ...guarded, requests: Array(60).fill({ input_tokens: 150_000 }) })).toEqual({
    notice: expect.stringContaining('/carry'),
  });
  expect(await send('tersel.command', { ...guarded, prompt: '/carry' })).toEqual({
    text: expect.stringContaining('start a new one'),
  });
  expect(await send('PreCompact', { custom_instructions: AUTOMATIC })).toMatchObject({ decision: 'block' });
  expect(await send('PreCompact', { custom_instructions: 'Keep the API' })).toBeUndefined();
});

test('a guard that only the module can see is named until the module runs without one', async () => {
  const { box, send } = begin();
  await send('tersel.turn', { guarded: true });
  expect(findPolicy(box.machine).name).toContain('Team and Enterprise');
  await send('tersel.turn', { guarded: false });
  expect(findPolicy(box.machine)).toBeUndefined();
});
