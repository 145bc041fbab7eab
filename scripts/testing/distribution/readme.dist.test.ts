import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { noisyLog } from '../rig/samples.ts';
import { claudeReply, claudeTalk } from '../rig/usage.ts';
import { makeNewUser } from './new-user.ts';

/** One turn in which every request prints a long log, so that more than one step is worth taking. */
function longConversation() {
  const rows = Array.from({ length: 60 }, (_, at) => {
    const reply = claudeReply(`m${at}`, { write5m: 9000, read: 20_000 + 9000 * at, output: 60 });
    const call = { type: 'tool_use', id: `t${at}`, name: 'Bash', input: { command: `make part${at}` } };
    const result = { type: 'tool_result', tool_use_id: `t${at}`, content: noisyLog(6000, 1000 * at) };
    return [
      { ...reply, message: { ...reply.message, content: [call] } },
      { type: 'user', message: { content: [result] } },
    ];
  });
  return claudeTalk(...rows.flat());
}

test("in a fresh clone the README's first command answers within 40 lines, and each next step works", async () => {
  const { box, succeed } = makeNewUser('20');
  const clone = join(box.home, 'clone');
  await succeed(['git', 'clone', '-q', inject('release').repository, clone]);
  const shell = (command) => succeed(['sh', '-c', `exec 2>&1; ${command}`], { cwd: clone });
  const block = /```sh\n([^`]*)```/.exec(readFileSync(join(clone, 'README.md'), 'utf8'))[1];
  const [replay, install, tests] = block.trim().split('\n');
  box.write('.claude/projects/shop/long.jsonl', longConversation());
  const before = box.snapshot('.claude');

  const { stdout } = await shell(replay);
  expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(40);
  expect(stdout).toMatch(/you spent \$[\d.]+ at list prices.*\nThe default install would have saved about \$\d/);
  expect(box.snapshot('.claude')).toEqual(before);

  const steps = stdout.match(/(?<=^ {5})\.\/install\.sh .*/gm);
  expect([...steps].sort()).toEqual(['./install.sh --only claude']);
  for (const step of steps) await shell(step);
  expect((await shell(replay)).stdout).not.toContain('Next steps');
  await shell(install);
  await shell('~/.local/bin/tersel doctor');

  // Running the third command here would run the quick suite twice, since CI starts with it.
  expect(tests).toMatch(/^npm ci && npm test +#/);
});
