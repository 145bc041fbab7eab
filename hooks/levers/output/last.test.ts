import { expect, test } from 'vitest';
import { noisyLog, savedPath } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { runTersel } from '../../commands/tersel.ts';
import { postToolUse } from './apply.ts';

function open() {
  const box = makeSandbox();
  const conversation = { machine: box.machine, client: 'pi', id: 's' };
  const shell = (command, output) =>
    postToolUse(conversation, { result: { kind: 'shell', toolName: 'bash', command, output, exitCode: 0 } });
  return { box, conversation, shell, last: () => runTersel(conversation, 'last') };
}

test('/tersel last shows the latest replacement of this conversation, before and after', async () => {
  const { conversation, shell, last } = open();
  expect(last()).toContain('No output has been replaced');
  await shell('cmake', noisyLog(9000, 500));
  const output = `\x1b[31mstarting\x1b[0m\x07\n${noisyLog(90_000)}`;
  const { text, tokensBefore, tokensAfter } = await shell('make', output);
  await shell('pwd', '/app');
  const [opening, before, after] = last().split(/\n\n(?:Before|After):\n/);
  expect(opening).toBe(`tersel replaced the output of make: about ${tokensBefore} tokens became ${tokensAfter}.`);
  expect(before.split('\n').slice(0, 2)).toEqual(['starting', output.split('\n')[1]]);
  expect(before).toMatch(/\n\(\d{5} characters are not shown here\)\n/);
  expect(output.trimEnd().endsWith(before.split('here)\n')[1])).toBe(true);
  expect(after).toBe(`${text.replace('\x07', '').trimEnd()}\n\nThe whole original is in ${savedPath(text)}`);
  expect(runTersel({ ...conversation, id: 'other' }, 'last')).toContain('No output has been replaced');
});

test('with spilling off it has the sizes, and no text is stored', async () => {
  const { box, shell, last } = open();
  box.env.TERSEL_COMPRESS_SPILL = 'off';
  await shell('make', noisyLog(9000));
  expect(last()).toMatch(/tokens became \d+\.\n\ncompress\.spill is off/);
  expect(JSON.stringify(box.snapshot())).not.toContain('processed batch');
});
