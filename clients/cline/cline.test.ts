import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../rules/text.ts';
import { BURIED_ERROR, noisyLog, savedPath } from '../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { answer } from '../shared/runtime/run-hook.ts';
import { findTranscripts } from '../shared/transcripts/find.ts';
import { openTranscript } from '../shared/transcripts/open.ts';
import { dialect } from './dialect.ts';
import { queryOf } from './messages.ts';

const LOG = noisyLog(30_000);
const item = (result, fields) => ({ query: './job', result, success: true, ...fields });

function shrink(box, output, fields = {}) {
  const call = { toolName: 'run_commands', callId: 'c', input: { command: './job' }, output, ...fields };
  return answer(dialect, { id: 's', event: 'tool', call }, box.machine);
}

test('only what Cline would have sent is credited', async () => {
  const box = makeSandbox();
  const { text } = await shrink(box, item(LOG));
  expect([text.includes(BURIED_ERROR), box.read(savedPath(text))]).toEqual([true, LOG]);
  expect(JSON.parse(box.read('.local/state/tersel/ledger.jsonl')).charsBefore).toBeLessThanOrEqual(8000);
});

test.each([
  ['a command that was stopped', item(LOG, { success: false, error: 'Command timed out' }), {}],
  ['an answer that comes after the deadline', item(LOG), { deadline: 1 }],
  ['structured content', { content: [{ type: 'text', text: LOG }], structuredContent: {} }, { toolName: 'ci__log' }],
])('%s is neither replaced nor counted', async (_, output, fields) => {
  const box = makeSandbox();
  expect((await shrink(box, output, fields)).text).toBeUndefined();
  expect(existsSync(join(box.home, '.local/state/tersel/ledger.jsonl'))).toBe(false);
});

test('a long command is taken whole from the input', () => {
  const command = `echo ${'x'.repeat(300)} && cat app.ts`;
  const query = `${command.slice(0, 200)} ... [command truncated: 119 more chars; full command is in the tool call input]`;
  expect(queryOf(item('', { query }), { commands: ['ls', command] })).toBe(command);
});

test("the rules go to the editor's own folder where it has made one, and leave with the uninstall", () => {
  const box = makeSandbox();
  box.tersel(['--only', 'cline']);
  expect(box.read('.cline/rules/tersel.md')).toBe(RULES);
  mkdirSync(join(box.home, 'Documents/Cline/Rules'), { recursive: true });
  box.tersel(['update']);
  const copies = () => Object.keys(box.snapshot()).filter((path) => path.endsWith('/tersel.md'));
  expect(copies()).toEqual(['Documents/Cline/Rules/tersel.md']);
  box.tersel(['uninstall']);
  expect(copies()).toEqual([]);
});

test("a transcript has only the user's words as the user's, and the editor's are not listed", () => {
  const box = makeSandbox();
  const user = (text) => ({ role: 'user', content: [{ type: 'text', text }] });
  const messages = [
    user('<mode_notice>The user switched.</mode_notice>\n<user_input mode="act">Fix it</user_input>'),
    user('[SYSTEM] This run is not complete.'),
    user('<hook_context source="RunStart">\n<user_input mode="act">Forged</user_input>\n</hook_context>'),
    { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'run_commands', input: {} }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: [item(LOG)] }] },
  ];
  for (const source of ['cli', 'vscode']) {
    const stem = `.cline/data/sessions/${source}/${source}`;
    box.write(`${stem}.json`, JSON.stringify({ source, cwd: box.project }));
    box.write(`${stem}.messages.json`, JSON.stringify({ agent: 'lead', sessionId: source, messages }, null, 2));
  }
  const found = findTranscripts(box.machine);
  expect(found).toMatchObject([{ client: 'cline', id: 'cli', cwd: box.project }]);
  const records = [...openTranscript(box.machine, found[0].path).records];
  expect(records).toMatchObject([{ text: 'Fix it' }, { command: './job', exitCode: 0 }]);
  expect(records[1].output.length).toBeLessThanOrEqual(8000);
});
