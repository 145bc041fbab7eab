import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { OFF_NOTICE } from '../../rules/text.ts';
import { BURIED_ERROR, noisyLog } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { CLIENTS } from '../registry.ts';

/** What the real clients' scenario cannot reach: odd input, and the clients that do not run here. */

const LOG = noisyLog(15_000);

function open(id) {
  const box = makeSandbox();
  const run = (input, ...args) => box.run([process.execPath, resolve(`dist/hook-${id}.js`), ...args], { input });
  const send = (payload, ...args) =>
    JSON.parse(run(JSON.stringify({ cwd: box.project, ...payload }), ...args).stdout || '{}');
  return { box, run, send, counted: () => existsSync(join(box.home, '.local/state/tersel/ledger.jsonl')) };
}

test.each(CLIENTS.filter(({ probes }) => probes))('$id lets bad input pass', ({ id }) => {
  const { run } = open(id);
  for (const input of ['', '[1]', '{"id":4,"call":[]}']) expect(run(input)).toMatchObject({ status: 0, stdout: '' });
});

test('Codex keeps the original when the exit code cannot be found', () => {
  const { box, send, counted } = open('codex');
  const call = { tool_name: 'Bash', tool_input: { command: './job' }, tool_use_id: 'c1', tool_response: LOG };
  expect([
    send({ session_id: 's', hook_event_name: 'PostToolUse', transcript_path: box.write('t', ''), ...call }),
    counted(),
  ]).toEqual([{}, false]);
});

test('Gemini CLI keeps its wrapper, and makes no tail call that is not worth it or could be refused', () => {
  const { box, send, counted } = open('gemini');
  const after = (text) =>
    send({
      session_id: 's',
      hook_event_name: 'AfterTool',
      transcript_path: box.write('.gemini/tmp/app/chats/s.jsonl', ''),
      tool_name: 'run_shell_command',
      tool_input: { command: './job' },
      tool_response: {
        llmContent: `<untrusted_context source="curl">\nOutput: ${text}\nExit Code: 3\n</untrusted_context>`,
      },
    }).hookSpecificOutput?.tailToolCallRequest;
  expect(after(`${'x'.repeat(100)}\n`.repeat(12))).toBeUndefined();
  box.write('.gemini/settings.json', '{ "tools": { "exclude": ["read_file"] } } // mine');
  expect([after(LOG), counted()]).toEqual([undefined, false]);
  box.write('.gemini/settings.json', '{}');
  expect(box.read(after(LOG).args.file_path)).toMatch(
    /^<untrusted_context source="curl">\nOutput: .*\nExit Code: 3\n<\/untrusted_context>$/s,
  );
  expect(readdirSync(join(box.home, '.gemini/tmp/app/tersel'))).toHaveLength(2);
});

test('Copilot CLI answers its expanded skill, ignores the editor, and opens no file that output merely names', () => {
  const { box, send } = open('copilot-cli');
  box.tersel(['--only', 'copilot-cli']);
  const text = `Output too large to read at once (30 KB). Saved to: ${box.write('secret.txt', LOG)}\nPreview\n<shellId: 1 completed with exit code 0>`;
  const call = {
    sessionId: 's',
    toolName: 'bash',
    toolArgs: { command: './job' },
    toolResult: { textResultForLlm: text },
  };
  expect(send(call, 'postToolUse')).toEqual({});
  const prompt = `The user explicitly invoked the "/toggle" skill.\n${box.read('.copilot/skills/toggle/SKILL.md')}\nARGUMENTS: off\n</skill-context>`;
  expect(send({ sessionId: 's', prompt, hookEventName: 'UserPromptSubmit' }, 'userPromptSubmitted')).toEqual({});
  expect(send({ sessionId: 's', prompt }, 'userPromptSubmitted')).toEqual({
    handled: true,
    responseContent: 'tersel is off for this conversation.',
  });
});

test('Cursor has MCP output alone replaced, and hears of the switch with the next such result', () => {
  const { box, send } = open('cursor');
  box.tersel(['--only', 'cursor']);
  const event = (hook_event_name, more) =>
    send({ conversation_id: 's', workspace_roots: [box.project], hook_event_name, ...more });
  const tool = (tool_name) =>
    event('postToolUse', {
      tool_name,
      tool_output: JSON.stringify({ content: [{ type: 'text', text: LOG }], isError: false }),
    });
  expect(tool('MCP:report').updated_mcp_tool_output).toEqual({
    content: [{ type: 'text', text: expect.stringContaining(BURIED_ERROR) }],
    isError: false,
  });
  expect([tool('Shell'), tool('MCP:read_file'), event('beforeSubmitPrompt', { prompt: 'go' })]).toEqual([
    {},
    {},
    { continue: true },
  ]);
  expect(event('beforeSubmitPrompt', { prompt: '/toggle off' })).toEqual({
    continue: false,
    user_message: expect.stringContaining('until its next MCP tool call'),
  });
  expect([tool('MCP:report'), tool('MCP:report')]).toEqual([{ additional_context: OFF_NOTICE }, {}]);
});

test('Cursor works in the first workspace root, and Copilot CLI leaves a result with a picture alone', () => {
  const { box, send } = open('cursor');
  const tool_output = JSON.stringify({ content: [{ type: 'text', text: LOG }] });
  const call = { conversation_id: 's', hook_event_name: 'postToolUse', tool_name: 'MCP:report', tool_output };
  send({ ...call, cwd: box.home, workspace_roots: [box.project] });
  expect(box.read('.local/state/tersel/ledger.jsonl')).toContain('"project":"app"');
  const withPictures = (binaryResultsForLlm) =>
    open('copilot-cli').send(
      { sessionId: 's', toolName: 'ci-log', toolResult: { textResultForLlm: LOG, binaryResultsForLlm } },
      'postToolUse',
    ).modifiedResult;
  expect([withPictures([]), withPictures([{ type: 'image' }])]).toEqual([expect.any(Object), undefined]);
});
