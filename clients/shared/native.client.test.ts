import { describe, expect, test } from 'vitest';
import { CARRY_OPENING } from '../../hooks/history/carry/opening.ts';
import { REMINDER, RULES, RULES_TITLE } from '../../rules/text.ts';
import { clientProgram, converse, runInstalled, unpackTarball } from '../../scripts/testing/rig/driver.ts';
import { PI } from '../../scripts/testing/rig/drivers/pi.ts';
import { readParts } from '../../scripts/testing/rig/long-conversation.ts';
import { BURIED_ERROR, occurrences } from '../../scripts/testing/rig/samples.ts';
import { FILES, install, prepare, print, SUBJECTS, talkTo } from '../../scripts/testing/rig/subjects.ts';

const claude = clientProgram('claude');
const gemini = clientProgram('gemini');
const ROUTES = {
  claude: (root) => [
    [claude, 'plugin', 'marketplace', 'add', root],
    [claude, 'plugin', 'install', 'tersel@tersel'],
  ],
  gemini: (root) => [[gemini, 'extensions', 'install', root, '--consent']],
  pi: (root) => [[...PI, 'install', root]],
};

describe.each(SUBJECTS.filter(({ id }) => id in ROUTES))('$name', (subject) => {
  test('its own installer takes the package, and installing both ways doubles nothing', async () => {
    const box = prepare(subject);
    const env = { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_API_KEY: 'not-a-key', PI_OFFLINE: '1' };
    for (const argv of ROUTES[subject.id](unpackTarball(box, 'download'))) {
      const { status, stderr } = box.run(argv, { env, input: 'y\n' });
      expect(status, stderr).toBe(0);
    }
    const worksOnce = async () => {
      const { context, results } = await converse(subject.driver, box, { steps: [print(subject, 'failing', 3)] });
      expect([RULES.trim(), REMINDER, BURIED_ERROR].map((text) => occurrences(context, text))).toEqual([1, 1, 1]);
      expect(results[0].text.length).toBeLessThan(FILES.failing.length / 2);
    };
    await worksOnce();
    install(subject, box);
    await worksOnce();
    expect(occurrences(box.read('.local/state/tersel/ledger.jsonl'), '"event":"replace"')).toBe(2);
  });
});

describe.each(SUBJECTS.filter(({ id }) => ['claude', 'opencode', 'pi'].includes(id)))('$name', (subject) => {
  test("beside a team's rules it adds only the command and the marker, once in each context", async () => {
    const { box, begin, goOn, type } = talkTo(subject);
    expect(runInstalled(box, ['--project', '--only', subject.id]).status).toBe(0);
    const copies = ({ context }) =>
      [RULES_TITLE, 'tersel outline', '"[tersel: ...]"'].map((text) => occurrences(context, text));
    expect(copies(await begin({ steps: readParts(subject.driver, box, 5), measures: true }))).toEqual([1, 1, 1]);
    expect(copies(await goOn())).toEqual([1, 1, 1]);
    await type('carry');
    const carried = await goOn();
    expect(carried.context).toContain(CARRY_OPENING);
    expect(copies(carried)).toEqual([1, 1, 1]);
  });
});
