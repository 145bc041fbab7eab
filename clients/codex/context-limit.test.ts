import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { jsonl } from '../../scripts/testing/rig/usage.ts';

const HOOKS = '.codex/hooks.json';
const RECORD = '.local/share/tersel/install.json';

/** Takes the field out of the entries and of the record, which is how the last release installed them. */
function installLimited() {
  const box = makeSandbox();
  box.tersel(['--only', 'codex']);
  for (const file of [HOOKS, RECORD]) box.write(file, box.read(file).replace(/,\s*"additionalContextLimit": ?0/g, ''));
  return box;
}

function sizeOfCarry(box) {
  const said = Array.from({ length: 60 }, (_, at) => `Step ${at}: ${'keep this rule in mind. '.repeat(20)}`);
  const rows = said.map((content) => ({ type: 'user', cwd: box.project, message: { role: 'user', content } }));
  box.write('.claude/projects/p/earlier.jsonl', jsonl(rows));
  const send = (prompt) => {
    const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 's', cwd: box.project, prompt });
    return JSON.parse(box.run([join(box.home, '.local/share/tersel/hook'), 'codex'], { input }).stdout);
  };
  send('$carry last');
  const { additionalContext } = send('Go on').hookSpecificOutput;
  expect(additionalContext).toContain('end of the other conversation');
  return Buffer.byteLength(additionalContext);
}

test('an update leaves an approved hook as it is, and a carry then fits its limit', () => {
  const box = installLimited();
  const approval = `[hooks.state."${join(box.home, HOOKS)}:user_prompt_submit:0:0"]\ntrusted_hash = "x"\n`;
  box.write('.codex/config.toml', `${box.read('.codex/config.toml')}\n${approval}`);
  const before = box.read(HOOKS);
  expect(box.tersel(['update']).status).toBe(0);
  expect(box.read(HOOKS)).toBe(before);
  expect(sizeOfCarry(box)).toBeLessThan(10_000);
});

test('an update lifts the limit of a hook that nobody has approved', () => {
  const box = installLimited();
  expect(box.tersel(['update']).status).toBe(0);
  expect(sizeOfCarry(box)).toBeGreaterThan(28_000);
});
