import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { converse, runInstalled } from '../../scripts/testing/rig/driver.ts';
import { historyFileIn } from '../../scripts/testing/rig/long-conversation.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { AS_THEY_COME, install, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { jsonl } from '../../scripts/testing/rig/usage.ts';

const SECRET = 'hunter2-Zq81-xk';
const END = '[tersel: end of the other conversation]';
const REQUESTS = Array.from(
  { length: 40 },
  (_, at) => `Step ${at}: ${`keep "a<b" & rule ${at} in mind. `.repeat(20)}Go on.`,
);
const named = (id) => AS_THEY_COME.find((one) => one.id === id);

/** A conversation of Claude Code's that was never packed. What its user said is three times a hook's usual limit. */
function leaveConversation(box) {
  const sessionId = randomUUID();
  const said = [`Use DB_PASSWORD=${SECRET} for staging.`, ...REQUESTS].flatMap((text, at) => [
    { role: 'user', content: text },
    { role: 'assistant', id: `m${at}`, content: [{ type: 'text', text: `Did step ${at}.` }] },
  ]);
  const rows = said.map((message) => ({ type: message.role, sessionId, cwd: box.project, message }));
  box.write(`.claude/projects/earlier/${sessionId}.jsonl`, jsonl(rows));
}

const unescaped = (text) => text.replaceAll('&lt;', '<');

describe.each(AS_THEY_COME.filter(({ slow }) => !slow))('$name', (subject) => {
  test('is given all that the user said in another conversation, once, and without its credential', async () => {
    const { box, begin, goOn, type } = talkTo(subject);
    await begin({ prompt: 'Hello' });
    leaveConversation(box);
    expect((await type('carry last')).requests.filter(({ main }) => main)).toEqual([]);
    await goOn({ prompt: 'Go on with that' });
    const { context } = await goOn({ prompt: 'And then?' });
    expect(REQUESTS.filter((request) => !unescaped(context).includes(request))).toEqual([]);
    expect(occurrences(context, END)).toBe(1);
    expect(context).not.toContain(SECRET);
    expect(box.read(historyFileIn(context))).toContain('Did step 3.');
  });
});

test('a Codex conversation that a search finds goes on in a new one in Claude Code', async () => {
  const codex = named('codex');
  const { driver } = named('claude');
  const { box, begin } = talkTo(codex, { memory: false });
  await begin({ prompt: 'Look at staging', steps: [codex.driver.shell('cat view.ts'), 'Its port is 40417.'] });
  const [{ pack }] = JSON.parse(runInstalled(box, ['search', '40417', '--json']).stdout);
  driver.configure(box);
  install(named('claude'), box);
  expect((await converse(driver, box, { prompt: `/carry ${pack}` })).requests).toEqual([]);
  const { context } = await converse(driver, box, { resume: true });
  expect(context).toMatch(/held in codex[\s\S]*Look at staging[\s\S]*Its port is 40417/);
});
