import { expect, test } from 'vitest';
import { RULES_TITLE } from '../../rules/text.ts';
import { converse, runInstalled } from '../../scripts/testing/rig/driver.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { install, prepare, SUBJECTS } from '../../scripts/testing/rig/subjects.ts';

const kilo = SUBJECTS.find(({ id }) => id === 'kilo');
const OWN = 'Always answer in rhyme';
const countsIn = ({ context }) => [RULES_TITLE, OWN].map((text) => occurrences(context, text));

test('a CLAUDE.md that is written after the install still reaches the model', async () => {
  const box = prepare(kilo);
  install(kilo, box);
  box.write('.claude/CLAUDE.md', `${OWN}\n`);
  expect(countsIn(await converse(kilo.driver, box))).toEqual([1, 1]);
});

test("the rules arrive once with the plugin or without, beside a team's, and hide no CLAUDE.md", async () => {
  const box = prepare(kilo);
  box.write('.claude/CLAUDE.md', `${OWN}\n`);
  install(kilo, box);
  expect(runInstalled(box, ['--project', '--only', 'kilo']).status).toBe(0);
  expect(countsIn(await converse(kilo.driver, box))).toEqual([1, 1]);
  const [conversation] = JSON.parse(runInstalled(box, ['list', '--conversations', '--json']).stdout);
  expect(JSON.parse(runInstalled(box, ['pack', conversation.id, '--json']).stdout)).toMatchObject({ client: 'kilo' });
  const doctor = runInstalled(box, ['doctor']);
  expect([doctor.status, doctor.stdout.includes('twice')]).toEqual([0, false]);

  expect(runInstalled(box, ['--project', '--uninstall']).status).toBe(0);
  expect(countsIn(await converse(kilo.driver, box, { args: ['--pure'] }))).toEqual([1, 1]);
});
