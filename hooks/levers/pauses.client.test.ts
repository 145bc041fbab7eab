import { expect, test } from 'vitest';
import { runInstalled } from '../../scripts/testing/rig/driver.ts';
import { AS_THEY_COME, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { CARRY_OPENING } from '../history/carry/opening.ts';

const claude = AS_THEY_COME.find(({ id }) => id === 'claude');
const many = (count, item) => Array.from({ length: count }, (_, at) => item(at));

test('in Claude Code, an agent that reads everything again shows as a loss, and pauses the carry', async () => {
  const { box, begin, goOn, type } = talkTo(claude, { memory: false, carryTokens: 40_000 });
  const source = (part) => many(500, (line) => `const total${line} = weigh('part${part}', ${line});`).join('\n');
  const reads = many(10, (part) => claude.driver.read(box.write(`app/part${part}.ts`, source(part))));
  const turn = { steps: [...reads, 'All parts are read.'], measures: true };
  const statsOf = () => JSON.parse(runInstalled(box, ['stats', '--json']).stdout);

  await begin(turn);
  for (let carries = 0; carries < 5; carries++) {
    const { requests } = await goOn(turn);
    expect(requests.find(({ main }) => main).text).toContain(CARRY_OPENING);
  }
  const { carries } = statsOf();
  expect(carries.count).toBe(5);
  expect(carries.refetchRequests).toBeGreaterThanOrEqual(5 * 6);
  expect(carries.dollars).toBeLessThan(0);

  await goOn({ measures: true });
  expect(runInstalled(box, ['status']).stdout).toContain('Paused: carrying long histories');
  expect(statsOf().carries.count).toBe(5);
  await type('carry');
  await goOn({ measures: true });
  expect(statsOf().carries.count).toBe(6);
});
