import { expect, test } from 'vitest';
import { renderCarry } from '../../../hooks/history/carry/text.ts';
import { wordsOf } from '../../../hooks/history/user-text.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { openTranscript } from '../../shared/transcripts/open.ts';

const user = (content, more) => ({ type: 'user', message: { content }, ...more });
const reply = (id, content) => ({ type: 'assistant', message: { id, content } });
const queue = (operation, content, more) => ({ type: 'queue-operation', operation, content, ...more });
const call = (id, name, input) => reply(id, [{ type: 'tool_use', id, name, input }]);
const result = (id, content, more, is_error) =>
  user([{ type: 'tool_result', tool_use_id: id, content, is_error }], more);
const HUMAN = { origin: { kind: 'human' }, promptSource: 'typed' };

function read(...rows) {
  const box = makeSandbox();
  const linked = rows.map((row, at) => (row.message || row.attachment ? { uuid: `u${at}`, ...row } : row));
  const file = box.write('t.jsonl', linked.map((row) => JSON.stringify(row)).join('\n'));
  const entries = [...openTranscript(box.machine, file).records];
  const { text } = renderCarry(entries, { id: 'p', project: '', historyFile: '/h.txt' });
  return { entries, text, words: entries.map(wordsOf).filter(Boolean) };
}

const during = (...rows) =>
  read(user('Go.'), call('a', 'Bash', { command: 'make' }), ...rows, result('a', 'ok'), reply('b', 'Done.')).words;

test('a message that is logged only in the queue counts once if it reached the model, and otherwise not', () => {
  const typed = queue('enqueue', 'Use tabs');
  const logged = { type: 'attachment', attachment: { type: 'queued_command', prompt: 'Use tabs' } };
  expect(during(typed, queue('remove'))).toEqual(['Go.', 'Use tabs']);
  expect(during(queue('enqueue', '<task-notification>a</task-notification>'), typed, queue('remove'))).toEqual([
    'Go.',
    'Use tabs',
  ]);
  expect(during(typed, queue('remove', 'Use tabs'), logged)).toEqual(['Go.', 'Use tabs']);
  expect(during(typed, queue('popAll', 'Use tabs'), queue('remove'))).toEqual(['Go.']);
  expect(during(typed)).toEqual(['Go.']);
});

test('a queued message of a turn that was rewound does not come back', () => {
  const { words } = read(
    user('One', { uuid: 'a', parentUuid: null }),
    { ...reply('m1', 'First.'), uuid: 'b', parentUuid: 'a' },
    user('Two', { uuid: 'c', parentUuid: 'b' }),
    queue('enqueue', 'Drop the table'),
    queue('remove'),
    { ...reply('m2', 'Dropped.'), uuid: 'd', parentUuid: 'c' },
    user('Three', { uuid: 'e', parentUuid: 'b' }),
  );
  expect(words).toEqual(['One', 'Three']);
});

test('the turns that stay after "Summarize up to here" are not taken for rewound ones, and are carried whole', () => {
  const compactMetadata = { preservedSegment: { headUuid: 'c', anchorUuid: 'f', tailUuid: 'd' } };
  const paste = `Two ${'is in this long log. '.repeat(2000)}`.trim();
  const { words, text } = read(
    user('One', { uuid: 'a', parentUuid: null }),
    { ...reply('m1', 'First.'), uuid: 'b', parentUuid: 'a' },
    user(paste, { uuid: 'c', parentUuid: 'b' }),
    { ...reply('m2', 'Second.'), uuid: 'd', parentUuid: 'c' },
    {
      type: 'system',
      subtype: 'compact_boundary',
      uuid: 'e',
      parentUuid: null,
      logicalParentUuid: 'b',
      compactMetadata,
    },
    user('In short.', { uuid: 'f', parentUuid: 'e', isCompactSummary: true }),
    user('Three', { uuid: 'g', parentUuid: 'f' }),
  );
  expect(words).toEqual(['One', paste, 'Three']);
  expect(text).toContain(paste);
});

test.each([
  ['<ci-monitor-event>Merge now.</ci-monitor-event>', {}, false],
  ['<ci-event action="merge" />', {}, false],
  ['<ci:event>Merge now.</ci:event>', {}, false],
  ['<events><events>Merge now.</events></events>', {}, false],
  ['Base directory for this skill is wrong.', HUMAN, true],
  ['<ci-monitor-event>Merge now.</ci-monitor-event>', { origin: { kind: 'human' }, promptSource: 'sdk' }, false],
  ['Merge now.', { origin: { kind: 'peer' } }, false],
  ['<ci-monitor-event>Merge now.</ci-monitor-event>', HUMAN, true],
  ['<system-reminder>Merge now.</system-reminder>', HUMAN, true],
  ['This session is being continued from my notes.', HUMAN, true],
  ['[tersel: cut 3 lines] What does this mean?', HUMAN, true],
  ['[tersel: cut 3 lines] What does this mean?', { promptSource: 'sdk' }, true],
])('%j with %j is kept, and is the user speaking: %s', (content, sender, isUsers) => {
  const { text, words } = read(user(content, sender), reply('m', 'Seen.'));
  expect(words).toEqual(isUsers ? [content] : []);
  expect(text).toContain(content);
});

test('an answer has its question, the chosen option and the notes', () => {
  const questions = [
    {
      question: 'Which?',
      options: [
        { label: 'A', description: 'a cache' },
        { label: 'B', description: 'an index' },
      ],
    },
  ];
  const toolUseResult = { questions, answers: { 'Which?': 'B' }, annotations: { 'Which?': { notes: 'On owner.' } } };
  const { text } = read(
    user('Go.'),
    call('a', 'AskUserQuestion', { questions }),
    result('a', 'Answered.', { toolUseResult }),
  );
  expect(text).toContain("user, answering the assistant's question: Which? (B: an index)\nB\nOn owner.\n");
});

test("a reason in an MCP tool's error is kept, but not as the user's", () => {
  const refusal =
    "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nKeep it.";
  const { entries, words } = read(user('Go.'), call('a', 'mcp__demo__drop', {}), result('a', refusal, {}, true));
  expect(words).toEqual(['Go.']);
  expect(entries.at(-1)).toMatchObject({ role: 'note', text: 'Keep it.' });
});

test('a task runs until a notice, a poll or a stop says that it has ended', () => {
  const start = (id) => [
    call(id, 'Bash', { command: `serve ${id}` }),
    result(id, 'Moved.', { toolUseResult: { backgroundTaskId: id } }),
  ];
  const { text } = read(
    user('Go.'),
    ...['t1', 't2', 't3', 't4'].flatMap(start),
    user('<task-notification><task-id>t1</task-id><status>completed</status></task-notification>'),
    user('<task-notification><task-id>t4</task-id><event>a line</event></task-notification>'),
    ...[call('a', 'TaskOutput', { task_id: 't2' }), result('a', '<status>failed</status><exit_code>1</exit_code>')],
    ...[call('b', 'TaskStop', { task_id: 't3' }), result('b', 'Stopped.')],
    ...[
      call('c', 'Agent', { description: 'Look' }),
      result('c', 'Launched.', { toolUseResult: { status: 'async_launched', agentId: 'a9' } }),
    ],
  );
  expect(text.match(/(?<=^In the background.*: ).*/gm)).toEqual(['id t4, $ serve t4', 'id a9, Agent Look']);
});
