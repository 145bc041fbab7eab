import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../rules/text.ts';
import { BURIED_ERROR, noisyLog, savedPath } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { answer } from '../shared/runtime/run-hook.ts';
import { dialect } from './dialect.ts';
import { envelopeInVersion2 } from './results.ts';

const LOG = noisyLog(30_000);
const LINES = LOG.split('\n');
const TAIL = LINES.slice(-400).join('\n');
const blocks = (...texts) => texts.map((text) => ({ type: 'text', text }));
const cutAt = (path) => `${TAIL}\n\n[showing lines 1-400 of ${LINES.length}; full output saved to ${path}]`;
const shell = (text, metadata) => ({
  tool: 'shell',
  args: { command: 'node job.js' },
  content: blocks(text, 'Exited with code 3'),
  metadata: { exit: 3, ...metadata },
});
const replace = async (box, call) =>
  (await answer(dialect, { id: 's', major: 2, event: 'tool', call }, box.machine)).text;

test('a cut command is shortened from the file that its last line names, and keeps its exit code', async () => {
  const box = makeSandbox();
  const text = await replace(box, shell(cutAt(box.write('sh_1.out', LOG)), { truncated: true }));
  expect(text).toMatch(/; original: .*\]\nExited with code 3$/);
  expect(box.read(savedPath(text))).toBe(LOG);
});

test.each([
  ['is gone', (box) => join(box.home, 'gone.out')],
  ['is shorter than the notice says', (box) => box.write('short.out', TAIL)],
])('the marker says that the original is incomplete when that file %s', async (_, pathIn) => {
  const box = makeSandbox();
  const text = await replace(box, shell(cutAt(pathIn(box)), { truncated: true }));
  expect(text).toContain('incomplete original');
  expect(box.read(savedPath(text))).toBe(TAIL);
});

test('a notice that the command printed itself is only output', () => {
  const box = makeSandbox();
  const printed = cutAt(box.write('other', LOG));
  expect(envelopeInVersion2(shell(printed, { truncated: false }), box.machine).result.output).toBe(printed);
});

test("an MCP tool's error is shortened, but not a plugin's result or a command without an exit code", async () => {
  const box = makeSandbox();
  const call = { tool: 'demo_report', content: blocks(LOG) };
  expect(await replace(box, call)).toBeUndefined();
  expect(await replace(box, shell(LOG, { exit: undefined, timeout: true }))).toBeUndefined();
  expect(await replace(box, { ...call, isMcp: true, isError: true })).toContain(BURIED_ERROR);
});

test("a script's result is named after its one tool, and measured against the user's own limit", () => {
  const box = makeSandbox();
  box.write('.config/opencode/opencode.jsonc', '{ "tool_output": { "max_lines": 2 } } // mine');
  const call = { tool: 'execute', content: blocks('a\nb\nc'), metadata: { toolCalls: [{ tool: 'demo.report' }] } };
  expect(envelopeInVersion2(call, box.machine).result).toMatchObject({ toolName: 'demo_report', baseline: 'a\nb' });
});

test("version 2 reads no CLAUDE.md, so only version 1 goes without the plugin's rules beside one that has them", async () => {
  const box = makeSandbox();
  box.write('app/CLAUDE.md', RULES);
  const rulesOf = async (major) =>
    (await answer(dialect, { id: `s${major}`, major, event: 'prompt', text: 'go' }, box.machine)).rules;
  expect([await rulesOf(undefined), await rulesOf(2)]).toEqual(['', RULES]);
});
