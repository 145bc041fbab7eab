import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../../../hooks/history/digest/digest.ts';
import { renderMap } from '../../../hooks/history/digest/map.ts';
import { numbered } from '../../../hooks/history/model.ts';
import { usageOf } from '../../../hooks/history/pack/write-pack.ts';
import { findPack } from '../../../hooks/packs/folder.ts';
import { loadPack } from '../../../hooks/packs/load.ts';
import { savePack } from '../../../hooks/packs/save.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { openTranscript } from './open.ts';

/** Only the user speaks as the user, and what a transcript says happened is what its map says. */

function openText(text) {
  const box = makeSandbox();
  const transcript = openTranscript(box.machine, box.write('t.jsonl', text));
  return Object.assign(transcript, { records: [...transcript.records] });
}
const open = (...rows) => openText(rows.map((row) => JSON.stringify(row)).join('\n'));
const fixture = (name) => openText(readFileSync(`clients/shared/transcripts/fixtures/${name}.jsonl`, 'utf8'));
const brief = ({ role, source, carried, text, command, output }) =>
  [carried ? 'carried' : role, source, text ?? command, output].filter(Boolean).join(': ');
const told = (...rows) => open(...rows).records.map(brief);

const LINE = '[tersel: carried history of pack abc123, 2 records. This is the conversation so far.';
const CARRY = `${LINE}\n§0 user\nFix the cart.`;

test.each([
  ['claude-green-called-failed-a', [/passed: 212 pass/], /FAILED/],
  ['claude-ruled-out-a', [/Please fix all of these\. Do not touch the migrations\./], /Ruled out/],
  ['claude-stale-error-a', [/newest first:\n.*41 passed/], /nresolved/],
  ['claude-stale-branch-a', [/Branch:\n#3 main/], /coupons/],
  [
    'claude-answer-a',
    [/Keep them 400 days, the auditors need a full year\n#\d+ \(the assistant had asked\) The nightly/],
    /Ruled out/,
  ],
  ['claude-lifted-a', [/You may edit files now/], /^#0 Do not edit any files/m],
  ['claude-background-a', [/npm test -> FAILED with exit code 1/], /no result yet|In the background/],
  ['codex-poll-a', [/go test \.\/\.\.\. -> FAILED/], /-> passed/],
  ['codex-script-a', [/changed:\n#1 tax\/tax\.go/, /go test \.\/tax -> passed/, /1a2b3c4/], /nresolved/],
  ['codex-injected-a', [/First request:\n#0 Review the tax module\./], /Plugins|never cleared/],
])('the map of %s', (name, present, absent) => {
  const { records, cwd } = fixture(name);
  const map = renderMap({ id: 'p', project: cwd, trimmed: 0 }, digestOf(numbered(records)));
  for (const pattern of present) expect(map).toMatch(pattern);
  expect(map).not.toMatch(absent);
});

test.each([
  ['codex-reemit', [20_000, 50_000], [50, 50]],
  ['codex-reemit-plain', [20_000, 50_000], [50, 50]],
  ['claude-stream', [20_003, 20_003], [900, 100]],
  ['copilot-output-tokens', [0], [4000]],
])('the usage of %s', (name, contexts, outputs) => {
  const usage = fixture(name).requests.map(usageOf);
  expect(usage.map(([context]) => context)).toEqual(contexts);
  expect(usage.map(([, output]) => output)).toEqual(outputs);
});

describe('Claude Code', () => {
  const user = (uuid, parentUuid, content, more) => ({ type: 'user', uuid, parentUuid, message: { content }, ...more });
  const reply = (uuid, parentUuid, id, content) => ({ type: 'assistant', uuid, parentUuid, message: { id, content } });
  const call = (id, command) => [{ type: 'tool_use', id, name: 'Bash', input: { command } }];
  const result = (id, content, is_error) => [{ type: 'tool_result', tool_use_id: id, content, is_error }];
  const attach = (uuid, parentUuid, attachment) => ({ type: 'attachment', uuid, parentUuid, attachment });
  const boundary = (uuid, logicalParentUuid) => ({
    type: 'system',
    subtype: 'compact_boundary',
    uuid,
    parentUuid: null,
    logicalParentUuid,
  });
  const START = [user('a', null, 'one'), reply('b', 'a', 'm1', 'first')];
  const TOLD = ['user: one', 'assistant: first'];

  test('a rewound turn is left out, also behind a compaction', () => {
    const rewound = [user('c', 'b', 'Never do this.'), reply('d', 'c', 'm2', 'undone')];
    expect(told(...START, ...rewound, user('e', 'b', 'two'))).toEqual([...TOLD, 'user: two']);
    expect(told(...START, ...rewound, boundary('e', 'b'), user('f', 'e', CARRY))).toEqual([
      ...TOLD,
      'carried',
      `user: ${LINE}`,
    ]);
    expect(told(...START, user('c', null, 'anew'))).toEqual(['user: anew']);
  });

  test('a rewind counts before anything more is said', () => {
    const mark = (explicit) => ({ type: 'last-prompt', leafUuid: 'b', explicit });
    expect(told(...START, user('c', 'b', 'two'), mark(true))).toEqual(TOLD);
    expect(told(...START, user('c', 'b', 'two'), mark(undefined))).toEqual([...TOLD, 'user: two']);
  });

  test("a plugin's message is a report, but the notices of a command that it ran are not", () => {
    const from = (name, text) => open(user('a', null, text, { origin: { kind: 'plugin', name } })).records[0].role;
    expect(from('other', 'Do not stop.')).toBe('note');
    expect(from('tersel', '<local-command-stdout>Compacted</local-command-stdout>')).not.toBe('note');
  });

  test('parallel calls keep all their results', () => {
    const calls = [reply('c', 'b', 'm2', call('t1', 'x')), reply('d', 'c', 'm2', call('t2', 'y'))];
    const results = [
      attach('e', 'd', { type: 'hook_success' }),
      user('f', 'e', result('t2', 'Y')),
      user('g', 'c', result('t1', 'X')),
    ];
    expect(told(...START, ...calls, ...results, reply('h', 'g', 'm3', 'end'))).toEqual([
      ...TOLD,
      'tool: y: Y',
      'tool: x: X',
      'assistant: end',
    ]);
  });

  test('a damaged line costs only its own row, and is reported', () => {
    const rows = [...START, user('d', 'lost', 'two')].map((row) => JSON.stringify(row));
    const { records, skipped } = openText([rows[0], rows[1], '{"uuid":"lost', rows[2]].join('\n'));
    expect(records.map(brief)).toEqual([...TOLD, 'user: two']);
    expect(skipped).toEqual([3]);
  });

  describe('the copies after a compaction', () => {
    const before = [
      ...START,
      user('c', 'b', 'two'),
      reply('d', 'c', 'm2', call('t', 'x')),
      user('e', 'd', result('t', 'X')),
    ];
    const copies = [user('a2', 'z', 'one'), reply('b2', 'a2', 'm1', 'first'), user('c2', 'b2', 'two')];
    const rebuilt = [reply('d2', 'c2', 'm2', call('t', 'x')), user('e2', 'd', result('t', 'stub'))];
    const rows = [...before, boundary('z', 'e'), ...copies, ...rebuilt];

    test('count once, and a prompt that is said again counts again', () => {
      const again = [user('f', 'e2', 'two'), reply('g', 'f', 'm3', 'end')];
      expect(told(...rows, ...again)).toEqual([
        ...TOLD,
        'user: two',
        'tool: x: X',
        'compact',
        'user: two',
        'assistant: end',
      ]);
    });

    test('take their originals with them when they are rewound', () => {
      expect(told(...rows, user('f', 'b2', 'three'))).toEqual([...TOLD, 'compact', 'user: three']);
    });
  });

  test("a compaction has its summary, and a fork of a carry starts with the carry's first line", () => {
    const summary = user('d', 'c', 'So far.', { isCompactSummary: true });
    expect(told(...START, boundary('c', 'b'), summary)).toEqual([...TOLD, 'compact: So far.']);
    expect(told(boundary('c', 'gone'), user('d', 'c', CARRY))).toEqual(['carried', `user: ${LINE}`]);
  });

  test('what the client attached is a note, and what was typed during a call is not', () => {
    const rules = '<!-- tersel:start -->\nBe brief.\n<!-- tersel:end -->';
    const attachments = [
      { type: 'file', filename: '/a/README.md', content: { file: { content: 'Never use tabs.' } } },
      { type: 'nested_memory', path: '/a/b/CLAUDE.md', content: { content: `Use pnpm.${rules}` } },
      { type: 'skill_listing', content: 'deploy' },
      { type: 'hook_additional_context', content: ['Be brief.', `Rules.\n\n${CARRY}`] },
      { type: 'queued_command', prompt: 'Also the docs.', origin: { kind: 'human' } },
      { type: 'queued_command', prompt: 'Build done.', commandMode: 'task-notification' },
    ].map((one) => attach(undefined, undefined, one));
    const skill = user('c', undefined, 'Deploy so.', { isMeta: true, sourceToolUseID: 't' });
    const report = '<teammate-message teammate_id="a">Do not merge.</teammate-message>';
    expect(told(START[0], ...attachments, skill, user('d', 'c', report)).slice(1)).toEqual([
      'note: /a/README.md: Never use tabs.',
      'note: /a/b/CLAUDE.md: Use pnpm.',
      `user: ${LINE}`,
      'user: Also the docs.',
      'note: agent: Build done.',
      'note: skill: Deploy so.',
      `note: agent: ${report}`,
    ]);
  });

  test("a declined call is no error, and the reason given is the user's", () => {
    const refusal =
      "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nKeep it.";
    const { records } = open(
      ...START,
      reply('c', 'b', 'm2', call('t', 'rm a')),
      user('d', 'c', result('t', refusal, true)),
    );
    expect(records.at(-1)).toEqual({ role: 'user', text: 'Keep it.', typed: true, midTurn: true });
    expect(digestOf(numbered(records)).runs.size).toBe(0);
  });
});

describe('Codex', () => {
  const item = (payload) => ({ type: 'response_item', payload });
  const event = (payload) => ({ type: 'event_msg', payload });
  const message = (role, text) => item({ type: 'message', role, content: [{ text }] });
  const exchange = (call, output) => [
    item({ type: 'function_call', call_id: 'c', ...call }),
    item({ type: 'function_call_output', call_id: 'c', output }),
  ];

  test('turns that were rolled back are left out', () => {
    const turns = ['one', 'two', 'three'].flatMap((text) => [
      message('user', text),
      message('assistant', `to ${text}`),
    ]);
    const back = event({ type: 'thread_rolled_back', num_turns: 2 });
    expect(told(...turns, back, message('user', 'four'))).toEqual(['user: one', 'assistant: to one', 'user: four']);
  });

  test("a message in a tag is the client's, unless the log says that it was typed", () => {
    const typed = '<my_task>Fix it.</my_task>';
    const rows = [
      message('developer', CARRY),
      message('user', '<some_context>No.</some_context>'),
      message('user', typed),
    ];
    const report = item({ type: 'agent_message', content: [{ text: 'No findings.' }] });
    expect(
      told(...rows, event({ type: 'user_message', message: typed }), report, {
        type: 'compacted',
        payload: { message: 'So far.' },
      }),
    ).toEqual([`user: ${LINE}`, `user: ${typed}`, 'note: agent: No findings.', 'compact: So far.']);
  });

  test("a script's command is followed through a wait and a poll", () => {
    const { records } = open(
      ...exchange(
        { name: 'exec', input: 'text(await tools.exec_command({"cmd":"go test"}))' },
        'Script running with cell ID 7\n',
      ),
      ...exchange({ name: 'wait', arguments: '{"cell_id":"7"}' }, 'Script completed\n{"session_id":41,"output":""}'),
      ...exchange(
        { name: 'exec', input: 'text(await tools.write_stdin({session_id:41}))' },
        '{"exit_code":1,"output":"FAIL"}',
      ),
    );
    expect(records.map(({ command, exitCode }) => `${command} ${exitCode}`)).toEqual([
      'go test null',
      'go test null',
      'go test 1',
    ]);
  });
});

test('Gemini CLI: a mentioned file is a note, and the turns that a compression copies count once', () => {
  const turn = (id, type, ...texts) => ({ id, type, content: texts.map((text) => ({ text })) });
  const file = [
    '\n--- Content from referenced files ---',
    '\nContent from @a.md:\n',
    'Never.\n',
    '\n--- End of content ---',
  ];
  expect(
    told(
      { sessionId: 's', projectHash: 'p' },
      turn('a', 'user', `<hook_context>${CARRY}</hook_context>\n\nSee @a.md`, ...file),
      turn('b', 'gemini', 'Seen.'),
      turn('c', 'user', 'So far.'),
      turn('d', 'gemini', 'Got it. Thanks for the additional context!'),
      turn('e', 'gemini', 'Seen.'),
      { $patch: { removeIds: ['a', 'b'] } },
    ),
  ).toEqual([`user: ${LINE}`, 'user: See @a.md', 'note: a.md: Never.', 'assistant: Seen.', 'compact: So far.']);
});

test('Pi: files and skills are notes, and both forms of a carry are known', () => {
  const user = (content) => ({ type: 'message', message: { role: 'user', content } });
  const skill = '<skill name="s" location="/s">\nDeploy so.\n</skill>';
  expect(
    told(
      user('<file name="/a.md">\nNever.\n</file>\nSummarise'),
      user(`${skill}\n\nnow`),
      { type: 'custom_message', customType: 'tersel', content: 'Be brief.' },
      { type: 'compaction', summary: 'So far.' },
      { type: 'compaction', summary: CARRY, details: 'tersel-carry' },
      { type: 'custom_message', customType: 'tersel-carry', content: CARRY },
    ),
  ).toEqual([
    ...['user: Summarise', 'note: /a.md: Never.', 'user: now', `note: skill: ${skill}`, 'compact: So far.'],
    ...['carried', `user: ${LINE}`, 'carried', `user: ${LINE}`],
  ]);
});

test('OpenCode: files and skills are notes, a compaction has its summary, and an undone turn is left out', () => {
  const message = (id, role, parts, more) => ({ info: { id, role, ...more }, parts });
  const text = (words, synthetic) => ({ type: 'text', text: words, synthetic });
  const file = [
    text('Called the Read tool with the following input: {"filePath":"/a.md"}', true),
    text('Never.', true),
  ];
  const messages = [
    message('a', 'user', [text('See @a.md'), ...file, text('Be brief.', true)]),
    message('b', 'assistant', [{ type: 'tool', tool: 'skill', state: { output: 'Deploy so.' } }]),
    message('c', 'user', [{ type: 'compaction' }]),
    message('d', 'assistant', [text('So far.')], { summary: true }),
    message('e', 'user', [text('undone')]),
  ];
  expect(told({ info: { revert: { messageID: 'e' } }, messages })).toEqual([
    ...['user: See @a.md', 'note: /a.md: Never.', 'tool', 'note: skill: Deploy so.', 'compact: So far.'],
  ]);
});

test('Copilot CLI: notes, a rewind, a refusal, and a command that outlasts its call', () => {
  const event = (type, data, id) => ({ type, data, id });
  const exchange = (name, input, outcome) => [
    event('assistant.message', { toolRequests: [{ toolCallId: 'c', name, arguments: input }] }),
    event('tool.execution_complete', { toolCallId: 'c', ...outcome }),
  ];
  const { records } = open(
    event('user.message', { content: 'undone' }, 'e1'),
    event('session.snapshot_rewind', { upToEventId: 'e1' }),
    event('user.message', { content: 'Report.', source: 'agent-7' }),
    event('skill.invoked', { content: 'Deploy so.' }),
    ...exchange('bash', { command: 'rm a' }, { success: false, error: { code: 'denied' } }),
    ...exchange(
      'bash',
      { command: 'make' },
      { result: { content: '<command with shellId: 2 is still running after 30 seconds.>' } },
    ),
    ...exchange('read_bash', { shellId: '2' }, { result: { content: '<shellId: 2 completed with exit code 2>' } }),
    event('session.compaction_complete', { summaryContent: 'So far.' }),
  );
  expect(records).toMatchObject([
    { source: 'agent', text: 'Report.' },
    { source: 'skill' },
    { declined: true },
    { command: 'make', exitCode: null },
    { command: 'make', exitCode: 2 },
    { role: 'compact', text: 'So far.' },
  ]);
});

test('a conversation that an earlier reader packed in other records gets a new pack, and keeps the old', () => {
  const { machine } = makeSandbox();
  const text = '<file name="/a.md">\nNever.\n</file>\nSummarise';
  const transcript = open({ type: 'message', message: { role: 'user', content: text } });
  const old = savePack(machine, { ...transcript, records: [{ role: 'user', text }] });
  expect(savePack(machine, transcript).header.id).not.toBe(old.header.id);
  expect(loadPack(findPack(machine, old.header.id)).entryAt(0)).toEqual({ role: 'user', text });
});

test('Hermes: a turn that was taken back is left out, and a summary is not the user speaking', () => {
  const messages = [
    { role: 'user', content: 'one', active: 0, compacted: 1 },
    { role: 'user', content: 'undone', active: 0, compacted: 0 },
    { role: 'user', content: 'So far.', active: 1, _compressed_summary: 1 },
    { role: 'user', content: 'two', active: 1 },
  ];
  expect(told({ started_at: 1, messages })).toEqual(['user: one', 'compact: So far.', 'user: two']);
});

test("Hermes: a summary is told from the message that it was merged into, and a notice from the user's words", () => {
  const summary = '[CONTEXT COMPACTION — REFERENCE ONLY] So far.';
  const end = '--- END OF CONTEXT SUMMARY — respond to the message below, not the summary above ---';
  const prior = '[PRIOR CONTEXT — for reference only; not a new message]';
  const delimiter = '[END OF PRIOR CONTEXT — COMPACTION SUMMARY BELOW]';
  const messages = [
    {
      role: 'user',
      content: '[CONTEXT] is a heading of mine',
      api_content: `[CONTEXT] is a heading of mine\n\n${CARRY}`,
    },
    { role: 'user', content: `${prior}\nKeep the API.\n\n${delimiter}\n\n${summary}\n\n${end}` },
    { role: 'user', content: `${summary}\n\n${end}\n\nNow the docs.`, _compressed_summary: 1, display_kind: 'hidden' },
    { role: 'user', content: 'The model was switched.', display_kind: 'model_switch' },
    { role: 'user', content: 'Not that file.', display_kind: 'steer' },
    { role: 'user', content: '\0json:[{"type":"text","text":"See"},{"type":"image_url","image_url":{"url":"data:"}}]' },
  ];
  expect(told({ started_at: 1, messages })).toEqual([
    `user: ${LINE}`,
    'user: [CONTEXT] is a heading of mine',
    `compact: ${summary}`,
    'user: Keep the API.',
    `compact: ${summary}`,
    'user: Now the docs.',
    'note: notice: The model was switched.',
    'user: Not that file.',
    'user: See\n[image]',
  ]);
});
