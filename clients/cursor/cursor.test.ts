import { expect, test } from 'vitest';
import { noisyLog } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { answer } from '../shared/runtime/run-hook.ts';
import { dialect } from './dialect.ts';

test('the hook is started for MCP tools, and for no others', () => {
  const box = makeSandbox();
  box.tersel(['--only', 'cursor']);
  const [{ matcher }] = JSON.parse(box.read('.cursor/hooks.json')).hooks.postToolUse;
  const tools = ['MCP:report', 'Shell', 'Read', 'Write', 'Grep', 'Task'];
  expect(tools.filter((name) => new RegExp(matcher).test(name))).toEqual(['MCP:report']);
});

test.each([
  ['win32', 'plain text?', true],
  ['win32', 'Zürich', false],
  ['win32', 'ZÃ¼rich', false],
  ['win32', 'Z??rich', false],
  ['linux', 'Zürich ??', true],
])('on %s, whether a result with "%s" is replaced: %s', async (platform, word, isReplaced) => {
  const machine = { ...makeSandbox().machine, platform };
  const tool_output = JSON.stringify({ content: [{ type: 'text', text: `${word}\n${noisyLog(15_000)}` }] });
  const payload = { conversation_id: 's', hook_event_name: 'postToolUse', tool_name: 'MCP:report', tool_output };
  const { updated_mcp_tool_output } = await answer(dialect, payload, machine);
  expect(updated_mcp_tool_output !== undefined).toBe(isReplaced);
});

test("beside a team's file, a conversation starts with the two lines that the file leaves out", async () => {
  const box = makeSandbox();
  box.tersel(['--project', '--only', 'cursor']);
  const payload = { conversation_id: 's', hook_event_name: 'sessionStart' };
  const { additional_context } = await answer(dialect, payload, box.machine);
  expect(additional_context).toMatch(/^.+\n- .*tersel outline.*\n- .*\[tersel: .*$/);
});
