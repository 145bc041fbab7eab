import { expect, test } from 'vitest';
import { transcripts } from './transcript.ts';

const read = (info, messages) => [
  ...transcripts.read({ facts: { usage: [], requests: [] }, rows: () => [{ info, messages }] }),
];
const message = (role, created, parts, more) => ({
  info: { id: `m${created}`, role, time: { created }, ...more },
  parts,
});
const text = (words, synthetic) => ({ type: 'text', text: words, synthetic });
const turn = (created, ...parts) => [
  message('user', created, [text(`Prompt ${created}`), ...parts]),
  message('assistant', created + 1, [text('Done.')]),
];
const mark = (tersel) => ({ ...text('', true), ignored: true, metadata: { tersel } });
const SELECTION = '<system-reminder>Note: The user selected #3 from "a.ts". ```let a```</system-reminder>';

test('a carry and its undoing come after the replies that they cover', () => {
  const marks = [
    mark({ text: '[tersel: carried history of pack abc, 2 records]', through: 11 }),
    mark({ through: 11 }),
  ];
  expect(read({}, [...turn(10, ...marks), ...turn(20)]).slice(1, 6)).toMatchObject([
    { role: 'assistant' },
    { role: 'compact', carried: true },
    { text: expect.stringContaining('pack abc') },
    { role: 'compact', undone: true },
    { text: 'Prompt 20' },
  ]);
});

test('a summary counts the turns that it kept, and one that failed replaces nothing', () => {
  const summarised = (more) => [
    ...turn(10),
    ...turn(20),
    message('user', 30, [{ type: 'compaction', tail_start_id: 'm20' }]),
    message('assistant', 31, [text('So far.')], { summary: true, ...more }),
  ];
  expect(read({}, summarised()).slice(4)).toEqual([{ role: 'compact', text: 'So far.', kept: 2 }]);
  expect(read({}, summarised({ error: {} }))).toHaveLength(4);
});

test("a shell command and a typed answer to Kilo's plan are the user's, and a selection and a report are not", () => {
  const call = (tool, input, metadata) => ({ type: 'tool', tool, state: { input, output: 'Ready.', metadata } });
  const entries = read({}, [
    message('user', 1, [text('The following tool was executed by the user', true)]),
    message('assistant', 2, [call('bash', { command: 'ls' }), call('plan_exit', {}, { plan: 'plan.md' })]),
    message('user', 3, [text('Use tabs', true)]),
    message('user', 4, [text(SELECTION, true), text('<task id="ses_1" state="completed">Found.</task>', true)]),
  ]);
  expect(entries.filter(({ role }) => role !== 'tool')).toMatchObject([
    { typed: true, text: '!ls' },
    { source: 'plan', path: expect.stringMatching(/.plan\.md$/) },
    { typed: true, text: 'Use tabs' },
    { source: 'editor' },
    { source: 'agent', task: { id: 'ses_1', status: 'completed' } },
  ]);
});

test('in version 2 a background command has a start and an end, and a summary counts what it kept', () => {
  const state = { input: { command: 'npm test' }, metadata: { status: 'running', shellID: 'sh_1' } };
  const end = { source: 'shell', shellID: 'sh_1', state: 'completed', exit: 1 };
  const entries = read({ location: {} }, [
    { id: 'a', type: 'assistant', content: [{ type: 'tool', name: 'shell', state }] },
    { id: 'b', type: 'synthetic', text: 'Failed.', metadata: end },
    { id: 'c', type: 'synthetic', text: SELECTION },
    { id: 'd', type: 'compaction', status: 'completed', summary: 'So far.', metadata: { keepID: 'b' } },
  ]);
  expect(entries).toMatchObject([
    { task: { id: 'sh_1', status: 'running' } },
    { task: { id: 'sh_1', status: 'completed', exitCode: 1 } },
    { source: 'editor' },
    { role: 'compact', text: 'So far.', kept: 2 },
  ]);
});
