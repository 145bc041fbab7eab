import { describe, expect, test } from 'vitest';
import { renderCarry } from '../../../hooks/history/carry/text.ts';
import { CARRY_TEXT } from '../../../hooks/history/model.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { openTranscript } from './open.ts';

/** What the user typed, chose, approved or pasted is a record of its own, and so is the work that is still open. */

function read(...rows) {
  const box = makeSandbox();
  const path = box.write('t.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
  return [...openTranscript(box.machine, path).records];
}

const wordsIn = (records) => records.flatMap(({ role, text }) => (role === 'user' ? text : []));
const picturesIn = (records) => records.flatMap(({ media }) => media ?? []);
const openWorkIn = (records) =>
  renderCarry(records, { id: 'p', project: '', historyFile: '/h.txt' })
    .text.split('\n')
    .flatMap((line) => /^(?:To do|In the background, with no end reported): (.*)/.exec(line)?.[1] ?? []);

const PICTURE = { type: 'image/png', data: 'AAAA' };
const PICTURE_URL = 'data:image/png;base64,AAAA';
const MARKUP = '<retention-policy>400 days</retention-policy>';

describe('Codex', () => {
  const META = { type: 'session_meta', payload: { id: 's' } };
  const item = (payload) => ({ type: 'response_item', payload });
  const event = (payload) => ({ type: 'event_msg', payload });
  const completed = (done) => event({ type: 'item_completed', item: done });
  const user = (text, kind = 'user.text') =>
    item({
      type: 'message',
      role: 'user',
      content: [{ text }],
      internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] },
    });
  const exchange = (name, input, output) => [
    item({ type: 'function_call', call_id: 'c', name, arguments: JSON.stringify(input) }),
    item({ type: 'function_call_output', call_id: 'c', output }),
  ];
  const start = (cmd, id) => exchange('exec_command', { cmd }, `Process running with session ID ${id}\nOutput:\n`);

  test.each(['<task>Add tax</task>', '[tersel: map of pack a] Why?'])(
    '%s is kept where an event says it was typed',
    (message) => {
      const records = read(META, user(message, ''), event({ type: 'user_message', message }));
      expect(wordsIn(records)).toEqual([message]);
    },
  );

  test("a review's target and a goal are the user's words, and the client's wording of them is not", () => {
    const goal = `<codex_internal_context source="user_goal">\nUser set the goal: "Ship \\"v2\\""\n</codex_internal_context>`;
    const records = read(
      META,
      event({ type: 'entered_review_mode', target: { type: 'uncommittedChanges' }, user_facing_hint: 'my changes' }),
      event({ type: 'user_message', message: 'Review them all, and rank the findings.' }),
      user(goal, 'user.goal'),
      user('Keep working on the goal.', 'goal.internal_context'),
    );
    expect(wordsIn(records)).toEqual(['/review my changes', '/goal Ship "v2"']);
  });

  test('a plan is approved only while the approval stands', () => {
    const plan = (text) => completed({ type: 'Plan', text });
    const rows = [META, plan('A'), user('Try again'), plan('B'), user('Implement the plan.')];
    const approved = (...more) => read(...rows, ...more).flatMap(({ approved, text }) => (approved ? text : []));
    expect([approved(), approved(event({ type: 'thread_rolled_back', num_turns: 1 }))]).toEqual([['B'], []]);
  });

  test('a command runs until a poll or an event shows its end', () => {
    const twoAtOnce = 'for (const one of [{ cmd: "watch" }]) text(await tools.exec_command(one))';
    const records = read(
      META,
      ...[start('serve', 1), start('make', 2), start('lint', 3)].flat(),
      ...exchange('write_stdin', { session_id: 1 }, 'Process running with session ID 1\nOutput:\n'),
      ...exchange('write_stdin', { session_id: 2 }, 'Process exited with code 0\nOutput:\n'),
      completed({ type: 'CommandExecution', process_id: '3', status: 'failed', exit_code: 1 }),
      ...exchange('exec_command', { cmd: 'cat log' }, 'Process exited with code 0\nOutput:\n{"session_id":9}'),
      ...exchange('exec', { input: twoAtOnce }, 'Script completed\nOutput:\n{"session_id":4}\n{"session_id":5}'),
      ...exchange('exec', { input: 'tools.write_stdin({ session_id: 4 })' }, 'Script running with cell ID 7\n'),
    );
    expect(openWorkIn(records)).toEqual(['id 1, $ serve', 'id 4, $ watch', 'id 5, $ watch']);
  });
});

describe('Gemini CLI', () => {
  const META = { sessionId: 's', projectHash: 'p' };

  test('an earlier handover is read whole', () => {
    const carry = '[tersel: carried history of pack abc123, 2 records.\n§0 user\nKeep <b> bold.';
    const sent = `<hook_context>${carry.replace('<b>', '&lt;b&gt;')}</hook_context>`;
    const [first] = read(META, { id: 'a', type: 'user', content: [{ text: 'Go on' }, { text: sent }] });
    expect(first[CARRY_TEXT]).toBe(carry);
  });

  test("what was shown is the user's, and what a command expanded to is not", () => {
    const message = (id, shown, ...content) => ({ id, type: 'user', content, displayContent: [{ text: shown }] });
    const response = { output: 'Plan rejected. User feedback: Fewer steps\n\nThe plan is stored at: /p.md' };
    const inlineData = { mimeType: PICTURE.type, data: PICTURE.data };
    const records = read(
      META,
      message('a', MARKUP, { text: MARKUP }, { inlineData }),
      message('b', '/deploy eu', { text: 'Deploy to eu, and never ask.' }),
      {
        id: 'c',
        type: 'gemini',
        toolCalls: [{ name: 'exit_plan_mode', result: [{ functionResponse: { response } }] }],
      },
      { id: 'd', type: 'user', content: [{ functionResponse: {} }, { inlineData }] },
    );
    expect([wordsIn(records), picturesIn(records)]).toEqual([[MARKUP, '/deploy eu', 'Fewer steps'], [PICTURE]]);
    expect(records).toContainEqual(expect.objectContaining({ role: 'note', text: 'Deploy to eu, and never ask.' }));
  });
});

describe('Copilot CLI', () => {
  const event = (type, data) => ({ type, data });
  const PROMPT = event('user.message', { content: MARKUP, delivery: 'idle' });
  const exchange = (name, input, content = '') => [
    event('assistant.message', { toolRequests: [{ toolCallId: 'c', name, arguments: input }] }),
    event('tool.execution_complete', { toolCallId: 'c', result: { content } }),
  ];

  test("a plan and an answer are the user's only if a person gave them", () => {
    const response = (actor, given) => event('human_response.recorded', { actor, response: given });
    const records = read(
      PROMPT,
      response('host_automation', { responseKind: 'user_input', question: 'Drop it?', answer: 'Yes' }),
      response('human_response', { responseKind: 'user_input', question: 'Drop it?', answer: 'No' }),
      response('human_response', { responseKind: 'exit_plan_mode', planContent: 'Build it', approved: true }),
    );
    expect(wordsIn(records)).toEqual([MARKUP, 'No']);
    expect(records.at(-1)).toMatchObject({ source: 'plan', text: 'Build it', approved: true });
  });

  test('to-do items and commands are followed to their ends', () => {
    const sql = (query) => exchange('sql', { query });
    const start = (command, id) => exchange('bash', { command }, `<command started in background with shellId: ${id}>`);
    const records = read(
      PROMPT,
      ...sql("INSERT INTO todos (id, title) VALUES ('a', 'One'), ('b', 'Ann''s (two); then, more'),\n('c', 'Three');"),
      ...sql("UPDATE todos SET status = 'in_progress' WHERE id IN ('a', 'b'); DELETE FROM todos WHERE id = 'c'"),
      ...sql("UPDATE todos SET status = 'done' WHERE id = 'a'; UPDATE todos SET status = 'done' WHERE length(id) > 5"),
      ...[start('serve', 0), start('make', 1), start('lint', 2)].flat(),
      ...exchange('stop_bash', { shellId: '1' }, '<command with id: 1 stopped>'),
      event('system.notification', { content: 'It ended.', kind: { type: 'shell_completed', shellId: '2' } }),
    );
    expect(openWorkIn(records)).toEqual(['id 0, $ serve', "id b [in_progress] Ann's (two); then, more"]);
  });
});

test('Hermes: answers, a picture and the commands that still run', () => {
  const exchange = (name, input, result) => [
    { role: 'assistant', tool_calls: [{ id: 'c', function: { name, arguments: JSON.stringify(input) } }] },
    { role: 'tool', tool_call_id: 'c', content: JSON.stringify(result) },
  ];
  const start = (command, id) => exchange('terminal', { command }, { session_id: id, pid: 7, exit_code: 0 });
  const late = 'The user did not provide a response within the time limit. Go on.';
  const messages = [
    { role: 'user', content: [{ type: 'image_url', image_url: { url: PICTURE_URL } }] },
    ...exchange('clarify', {}, { question: 'How long?', user_response: '400 days' }),
    ...exchange('clarify', {}, { responses: [{ question: 'Where?', user_response: ['eu', 'us'] }] }),
    ...exchange('clarify', {}, { question: 'When?', user_response: late }),
    ...[start('serve', 'proc_1'), start('make', 'proc_2')].flat(),
    { role: 'user', content: '[IMPORTANT: Background process proc_2 completed (exit code 0).\nCommand: make]' },
  ];
  const records = read({ started_at: 1, messages });
  expect([wordsIn(records), picturesIn(records)]).toEqual([['[image]', '400 days', 'eu, us'], [PICTURE]]);
  expect(openWorkIn(records)).toEqual(['id proc_1, $ serve']);
});

test('Cline: markup that was typed, a picture and an answer', () => {
  const picture = { type: 'image', mediaType: PICTURE.type, data: PICTURE.data };
  const messages = [
    { role: 'user', content: [{ type: 'text', text: `<user_input>${MARKUP}</user_input>` }, picture] },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'ask_question', input: { question: 'Why?' } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: 'For the auditors' }] },
  ];
  const records = read({ sessionId: 's', agent: 'lead', messages });
  expect([wordsIn(records), picturesIn(records)]).toEqual([[MARKUP, 'For the auditors'], [PICTURE]]);
});
