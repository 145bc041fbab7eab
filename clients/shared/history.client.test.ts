import { describe, expect, test } from 'vitest';
import { CARRY_OPENING } from '../../hooks/history/carry/opening.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import { runInstalled } from '../../scripts/testing/rig/driver.ts';
import { historyFileIn } from '../../scripts/testing/rig/long-conversation.ts';
import { startModel } from '../../scripts/testing/rig/model.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { AS_THEY_COME, print, talkTo } from '../../scripts/testing/rig/subjects.ts';

const FACT = 'the staging port is 40417';
const MAP = '[tersel: map of pack';
const MEMORY = '[tersel: last conversation here';
const IN_PLACE = ['claude', 'pi', 'opencode'];
const TAKE_HANDOVER = { TERSEL_TAKE_HANDOVER: '1' };
const named = (id) => AS_THEY_COME.find((one) => one.id === id);
const noErrors = (box) => expect(Object.keys(box.snapshot('.local/state/tersel'))).not.toContain('errors.jsonl');

/** A turn in which the fact appears in a tool's output and nowhere else. It is long enough for a map to be smaller. */
function learn({ driver }, box) {
  box.write('app/fact', `starting\n${FACT}\nready\n`);
  const steps = [driver.shell('cat view.ts'), driver.shell('node print.js fact 0'), 'Staging is up.'];
  return { prompt: 'Look at staging', steps };
}

describe.each(AS_THEY_COME.filter(({ slow }) => !slow))('$name', (subject) => {
  const { id, driver } = subject;
  const inPlace = IN_PLACE.includes(id);

  test('keeps only the map after /carry deep, with no model call, and the model gets an old fact back', async () => {
    const { box, begin, goOn, type } = talkTo(subject);
    expect((await begin(learn(subject, box))).context).toContain(FACT);
    const { requests } = await type('carry deep');
    expect(requests.filter(({ main }) => main || inPlace)).toEqual([]);
    const steps = [
      driver.own('history', { action: 'search', query: '40417' }),
      (seen) => {
        const [, pack, query] = /(\w{6}) #(\d+)/.exec(seen.at(-1).text) ?? [];
        return driver.own('history', { action: 'range', pack, query });
      },
    ];
    const run = await (inPlace ? goOn : begin)({ steps, env: TAKE_HANDOVER });
    const { text, body } = run.requests.find(({ main }) => main);
    if (id === 'opencode') expect(JSON.stringify(body.tools)).toContain('"required":["action"]');
    expect([MAP, RULES_TITLE, FACT, MEMORY].map((one) => occurrences(text, one))).toEqual([1, 1, 0, 0]);
    expect(text).toMatch(/Look at staging[\s\S]*Staging is up/);
    expect(run.results.at(-1).text).toContain(`starting\n${FACT}\nready`);
    expect(box.read(historyFileIn(text))).toContain(FACT);
    noErrors(box);
  });

  test('has the working state once after a compaction, and starts the next conversation with a memory', async () => {
    const { box, begin, goOn } = talkTo(subject, { carryTokens: 500 });
    const small = print(subject, 'small');
    await begin({
      steps: [driver.shell('node DB_FATAL'), print(subject, 'passing')],
    });
    const run = await goOn({ steps: [{ ...small, inputTokens: subject.fullContext }, small, small] });
    expect(run.context).toMatch(/working state of pack[\s\S]*newest first:\n(?:#.*\n)*#\d+ .*DB_FATAL/);
    const later = await goOn({ steps: [driver.read(historyFileIn(run.context)), 'All mended.'] });
    expect(later.results.at(-1).text).toContain('node DB_FATAL');
    expect([run, later].map(({ context }) => occurrences(context, 'working state of pack'))).toEqual([1, 1]);
    // These suggest a carry even without a terminal, which the model must not hear.
    const advised = Object.values(box.snapshot('.local/state/tersel/conversations')).join().includes('"advised":true');
    if (['codex', 'gemini'].includes(id)) expect(advised).toBe(true);
    expect(run.context + later.context).not.toMatch(/last conversation here|each request now pays/);
    const { context } = await begin();
    expect([occurrences(context, MEMORY), context.includes('All mended.')]).toEqual([1, false]);
    expect(box.read('.local/state/tersel/ledger.jsonl').match(/"event":"memory"/g)).toHaveLength(2);
    noErrors(box);
  });
});

test.each(['codex', 'gemini', 'copilot-cli'])('%s starts its next conversation with a whole carry', async (id) => {
  const { driver } = named(id);
  const { box, begin, type } = talkTo(named(id));
  const part = (at) => Array.from({ length: 300 }, (_, line) => `const part${at}x${line} = ${line * 7919};`).join('\n');
  const parts = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => box.write(`app/part${at}.ts`, part(at)));
  const views = parts.map((_, at) => driver.shell(`cat part${at}.ts`));
  await begin({ prompt: 'Choose the index', steps: [...views, 'The index is chosen.'] });
  await type('carry');
  const lookUp = () => {
    const { tool, input } = driver.read(historyFileIn(model.requests.findLast(({ main }) => main).text));
    // Copilot CLI shows a large file only in parts.
    return { tool, input: id === 'copilot-cli' ? { ...input, view_range: [1, 300] } : input };
  };
  const model = await startModel(driver.protocol, [lookUp]);
  const { argv, env } = driver.launch(box, model.url, {});
  await box.start(argv, { env: { ...env, ...TAKE_HANDOVER } }).finally(model.close);
  const [first, second] = model.requests.filter(({ main }) => main);
  expect([CARRY_OPENING, RULES_TITLE, MEMORY].map((one) => occurrences(first.text, one))).toEqual([1, 1, 0]);
  expect(first.text).toMatch(/Choose the index[\s\S]*The index is chosen.\n§ end of the carried history/);
  expect(first.text).not.toMatch(/tokens truncated|part0x150 =/);
  expect(first.text).toContain(part(7));
  expect(second.results.at(-1).text).toContain('part0x150 =');
  noErrors(box);
});

test.each(IN_PLACE)('%s keeps its history when the pack cannot be written', async (id) => {
  const { box, begin, goOn, type } = talkTo(named(id), { memory: false });
  await begin(learn(named(id), box));
  box.write('.local/share/tersel/packs', 'in the way');
  expect((await type('carry')).requests).toEqual([]);
  const { context } = await goOn();
  expect([context.includes(FACT), context.includes(CARRY_OPENING)]).toEqual([true, false]);
  expect(runInstalled(box, ['doctor']).stdout).toContain('packs');
});
