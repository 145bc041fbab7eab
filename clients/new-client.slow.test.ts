import { appendFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OFF_NOTICE, REMINDER, RULES } from '../rules/text.ts';
import { BURIED_ERROR, noisyLog, savedPath } from '../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../scripts/testing/rig/sandbox.ts';
import { buildEditedCopy } from '../scripts/testing/rig/source-copy.ts';

const INVENTED = 'clients/fixtures';
const LOG = noisyLog(15_000);

test('a Claude-style client takes under 100 lines in its own folder, and one line in the registry', () => {
  const text = readdirSync(INVENTED).map((name) => readFileSync(join(INVENTED, name), 'utf8'));
  expect(text.join('').split('\n').length).toBeLessThan(100);

  const box = makeSandbox();
  const copy = join(box.root, 'source');
  buildEditedCopy(copy, () => {
    cpSync(INVENTED, join(copy, 'clients/acme'), { recursive: true });
    appendFileSync(join(copy, 'clients/registered.ts'), "export { acme } from './acme/client.ts';\n");
  });
  expect(box.read(join(copy, 'docs/clients.md'))).toMatch(/\| Acme Code +\| `acme` +\| yes /);

  const tersel = (...args) => box.run([process.execPath, join(copy, 'dist/tersel.js'), ...args]);
  const mine = '{\n    "theme": "dark"\n}\n';
  box.write('.acme/settings.json', mine);
  expect(tersel('--only', 'acme')).toMatchObject({ status: 0, stderr: '' });
  expect(tersel('doctor', 'acme').status).toBe(0);

  const { hooks } = JSON.parse(box.read('.acme/settings.json'));
  expect(hooks.PostToolUse[0].matcher).toBe('^(Launch|Peruse|Amend|ext__.*)$');
  const send = (hook_event_name, fields) => {
    const input = JSON.stringify({ session_id: 's', cwd: box.project, hook_event_name, ...fields });
    const { stdout } = box.run(['/bin/sh', '-c', hooks[hook_event_name][0].hooks[0].command], { input });
    const answer = JSON.parse(stdout || '{}');
    return answer.hookSpecificOutput ?? answer;
  };
  const say = (prompt) => send('UserPromptSubmit', { prompt });
  const result = (tool_name) =>
    send('PostToolUse', { tool_name, tool_input: { command: './job' }, tool_response: LOG }).updatedToolOutput;

  expect(send('SessionStart', { source: 'startup' }).additionalContext).toBe(RULES);
  expect(say('go').additionalContext).toBe(REMINDER);
  expect(send('SubagentStart', { agent_id: 'a' }).additionalContext).toBe(RULES);
  const shrunk = result('Launch');
  expect(shrunk).toContain(BURIED_ERROR);
  expect(box.read(savedPath(shrunk))).toBe(LOG);
  expect([result('Peruse'), result('Amend')]).toEqual([undefined, undefined]);
  expect(say('/toggle off')).toEqual({ decision: 'block', reason: 'tersel is off for this conversation.' });
  expect([say('go').additionalContext, result('Launch')]).toEqual([OFF_NOTICE, undefined]);
  expect(JSON.parse(tersel('stats', '--json').stdout).calls).toBe(1);

  expect(tersel('uninstall').status).toBe(0);
  expect([readdirSync(join(box.home, '.acme')), box.read('.acme/settings.json')]).toEqual([['settings.json'], mine]);
});
