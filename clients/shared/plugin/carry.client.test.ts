import { describe, expect, test } from 'vitest';
import { CARRY_OPENING } from '../../../hooks/history/carry/opening.ts';
import { RULES_TITLE } from '../../../rules/text.ts';
import { CARRIED, FEW_PARTS, OLD_FACT, readParts } from '../../../scripts/testing/rig/long-conversation.ts';
import { NEWER_NODE } from '../../../scripts/testing/rig/places.ts';
import { occurrences } from '../../../scripts/testing/rig/samples.ts';
import { AS_THEY_COME, talkTo } from '../../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../../scripts/testing/rig/terminal.ts';

const TASK = 'Read all the parts';
const named = (id) => AS_THEY_COME.find((one) => one.id === id);
/** How often a request has a carry and the rules, and whether it has the task and the old output. */
const contentsOf = (text) => [
  ...[CARRY_OPENING, RULES_TITLE].map((one) => occurrences(text, one)),
  text.includes(TASK),
  text.includes(OLD_FACT),
];
const ONE_CARRY = [1, 1, true, false];
const NO_CARRY = [0, 1, true, true];
const mainOf = ({ requests }) => requests.filter(({ main }) => main);

/** Makes the last request seem long ago. */
const BACKDATE = {
  pi: (box) => {
    const folder = '.pi/agent/sessions';
    const path = `${folder}/${Object.keys(box.snapshot(folder)).find((name) => name.endsWith('.jsonl'))}`;
    box.write(path, box.read(path).replace(/"timestamp":"\d{4}/g, '"timestamp":"2020'));
  },
  opencode: (box) => {
    const update = `UPDATE message SET data = json_replace(data, '$.time.completed', 1000)`;
    const script = 'new (require("node:sqlite").DatabaseSync)(process.argv[1]).exec(process.argv[2])';
    const { status } = box.run([NEWER_NODE, '-e', script, `${box.home}/.local/share/opencode/opencode.db`, update]);
    expect(status).toBe(0);
  },
};

describe.each(['pi', 'opencode'])('%s', (id) => {
  const { driver, fullContext } = named(id);

  test('with "always", carries in the middle of a headless turn, and later requests only add to it', async () => {
    const { box, begin, goOn } = talkTo(named(id), { carry: 'always', carryTokens: 50_000 });
    const run = await begin({ prompt: TASK, steps: readParts(driver, box, FEW_PARTS), measures: true });
    const texts = [...mainOf(run), ...mainOf(await goOn())].map(({ text }) => text);
    const changes = texts.filter((text, at) => at > 0 && !text.startsWith(texts[at - 1]));
    expect(changes.length).toBeGreaterThan(0);
    expect(changes.length).toBeLessThanOrEqual(2);
    for (const text of changes) expect(contentsOf(text)).toEqual(ONE_CARRY);
    expect(run.stdout).toContain('All parts are read.');
  });

  test('carries a cold conversation on resume, and that lasts through a restart, a fork and a compaction', async () => {
    const { box, begin, goOn } = talkTo(named(id));
    const run = await begin({ prompt: TASK, steps: readParts(driver, box, FEW_PARTS), measures: true });
    BACKDATE[id](box);
    const terminal = await openTerminal(driver, box, { resume: true });
    await terminal.until('All parts are read.');
    const [resumed] = await terminal.ask('Back again', ['Welcome back.']);
    expect([run.context, resumed.text].map(contentsOf)).toEqual([NO_CARRY, ONE_CARRY]);
    await terminal.leave();

    const session = Object.keys(box.snapshot('.local/state/tersel/conversations'))[0].slice(id.length + 1, -1);
    const fork = await begin({ args: id === 'pi' ? ['--fork', session] : ['--continue', '--fork'] });
    expect(fork.context.startsWith(resumed.text)).toBe(true);

    const glance = driver.shell('cat small');
    const full = await goOn({ steps: [{ ...glance, inputTokens: fullContext }, glance] });
    const summaries = full.requests.filter(({ main }) => !main).map(({ text }) => text);
    expect([CARRY_OPENING, OLD_FACT].map((one) => summaries.join().includes(one))).toEqual([true, false]);
    expect([CARRY_OPENING, OLD_FACT, 'working state of pack'].map((one) => occurrences(full.context, one))).toEqual([
      0, 0, 1,
    ]);
  });

  test('carries at /carry, and has its history back when the user goes back past that', async () => {
    const { box } = talkTo(named(id));
    const terminal = await openTerminal(driver, box);
    await terminal.ask(TASK, readParts(driver, box, FEW_PARTS));
    await terminal.ask('Drop the orders table', ['The table is gone.']);
    await terminal.type('/carry');
    await terminal.until('/carry undo puts it back');
    const [carried] = await terminal.ask('Go on', ['Going on.']);
    await driver.interactive.rewind(terminal);
    await driver.interactive.rewind(terminal);
    const [undone] = await terminal.ask('Keep the table', ['It stays.']);
    expect([carried.text, undone.text].map(contentsOf)).toEqual([ONE_CARRY, NO_CARRY]);
    expect(undone.text).not.toContain('orders table');

    await driver.interactive.rewind(terminal);
    const carries = () => occurrences(box.read('.local/state/tersel/ledger.jsonl'), '"event":"carry"');
    await terminal.until(() => !terminal.screen().includes(CARRIED));
    await terminal.type('/carry');
    await terminal.until(CARRIED);
    const [again] = await terminal.ask('Go on once more', ['Onward.']);
    expect([contentsOf(again.text), again.text.includes('Keep the table')]).toEqual([ONE_CARRY, false]);
    await terminal.until(() => carries() === 2);
  });
});
