import { expect, test } from 'vitest';
import { runInstalled } from '../../scripts/testing/rig/driver.ts';
import { AS_THEY_COME, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';
import { CARRY_OPENING } from '../history/carry/opening.ts';

const claude = AS_THEY_COME.find(({ id }) => id === 'claude');
const many = (count, item) => Array.from({ length: count }, (_, at) => item(at));

test('in Claude Code, an agent that reads everything again shows as a loss, and pauses the carry', async () => {
  const { box } = talkTo(claude, { memory: false, carryTokens: 40_000 });
  const source = (part) => many(500, (line) => `const total${line} = weigh('part${part}', ${line});`).join('\n');
  const reads = many(10, (part) => claude.driver.read(box.write(`app/part${part}.ts`, source(part))));
  const terminal = await openTerminal(claude.driver, box);
  const carriesOf = () => JSON.parse(runInstalled(box, ['stats', '--json']).stdout).carries;
  const isCarried = ([{ results, text }]) => results.length === 0 && text.includes(CARRY_OPENING);
  const untilCarried = (turn) => terminal.until(new RegExp(`Read ${turn}\\.[^]*carried the history`));

  for (let turn = 0; turn < 6; turn++) {
    const requests = await terminal.ask(`Turn ${turn}`, [...reads, `Read ${turn}.`]);
    expect(isCarried(requests)).toBe(turn > 0);
    await untilCarried(turn);
  }
  await terminal.ask('Once more', [...reads, 'Read 6.']);
  expect(isCarried(await terminal.ask('Go on', ['Going on.']))).toBe(false);
  const carries = carriesOf();
  expect(carries.count).toBe(6);
  expect(carries.refetchRequests).toBeGreaterThanOrEqual(6 * 6);
  expect(carries.dollars).toBeLessThan(0);
  expect(runInstalled(box, ['status']).stdout).toContain('Paused: carrying long histories');
  await terminal.until('lost ~$');

  await terminal.type('/carry');
  await terminal.until(/puts it back\.\s*$/m);
  expect(isCarried(await terminal.ask('And on', ['Still going.']))).toBe(true);
});
