import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CARRY_OPENING } from '../../hooks/history/carry/opening.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import { runInstalled } from '../../scripts/testing/rig/driver.ts';
import {
  CARRIED,
  DECISION,
  decide,
  FIRST_TASK,
  historyFileIn,
  OLD_FACT,
  readParts,
  THOUGHT,
} from '../../scripts/testing/rig/long-conversation.ts';
import { allText } from '../../scripts/testing/rig/model.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { AS_THEY_COME, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';

const TYPED_MID_TURN = 'Also keep the old export';
const UNDONE = 'Drop the orders table';

/** A request's messages, without the cache marks, which move. */
const messagesOf = ({ body }) =>
  allText(
    JSON.parse(
      JSON.stringify(body.messages, (key, value) => (/^(?:cache_control|type)$/.test(key) ? undefined : value)),
    ),
  );

/** A client joins by saying in its driver how it is used in a terminal. A slow one takes minutes, so CI leaves it out. */
const IN_A_TERMINAL = AS_THEY_COME.filter(({ driver, slow }) => driver.interactive && (!slow || process.env.RIG_SLOW));

describe.each(IN_A_TERMINAL)('$name, with default settings', (subject) => {
  const { driver } = subject;
  const { edit, rewind } = driver.interactive;

  test('carries a long conversation unasked, and not a short one', async () => {
    const { box } = talkTo(subject);
    const terminal = await openTerminal(driver, box);
    for (const { prompt, steps } of decide()) await terminal.ask(prompt, steps);
    await terminal.ask(UNDONE, ['The table is gone.']);
    await rewind(terminal);

    const [first, ...rest] = readParts(driver, box);
    const interject = async () => {
      await terminal.type(TYPED_MID_TURN);
      return first;
    };
    const long = await terminal.ask('Read all the parts', [interject, ...rest]);
    expect(long.filter(({ text }) => text.includes(CARRY_OPENING))).toEqual([]);
    for (const text of [OLD_FACT, THOUGHT, TYPED_MID_TURN]) expect(long.at(-1).text).toContain(text);
    await terminal.until('set carry off');
    // In OpenCode the line is a toast, which wraps and soon goes.
    const line = terminal.screen();
    expect(line).toMatch(/about \d+k tokens are now[\s\S]*? \d+k\.\s+\/carry undo puts it back\.\s+To turn this off/);
    expect(occurrences(line, CARRIED)).toBe(1);

    const part = join(box.project, 'part0.ts');
    const lookUp = () => driver.shell(`grep "staging port" "${historyFileIn(terminal.model.requests.at(-1).text)}"`);
    const later = await terminal.ask('Move staging', [
      lookUp,
      driver.read(part),
      edit(part, '40417', '40418'),
      'Staging has moved.',
    ]);
    const [next] = later;
    const once = [CARRY_OPENING, RULES_TITLE, DECISION, TYPED_MID_TURN, 'Go with B', 'Move staging'];
    expect(once.filter((text) => occurrences(next.text, text) !== 1)).toEqual([]);
    expect(next.text).toContain(FIRST_TASK);
    expect(box.read(historyFileIn(next.text))).toContain(THOUGHT);
    expect([OLD_FACT, THOUGHT, UNDONE, 'working state of pack'].filter((text) => next.text.includes(text))).toEqual([]);
    expect(next.text.length).toBeLessThan(0.45 * long.at(-1).text.length);
    expect(later[1].results.at(-1).text).toContain(OLD_FACT);
    expect(box.read(part)).toContain('40418');

    later.push(...(await terminal.ask('Thanks', ['You are welcome.'])));
    for (const [at, request] of later.slice(1).entries()) {
      expect(messagesOf(request).startsWith(messagesOf(later[at])), `request ${at + 1} only adds`).toBe(true);
    }
    const summaries = terminal.model.requests.filter(({ main, text }) => !main && text.includes(OLD_FACT));
    expect(summaries).toEqual([]);

    const screen = terminal.screen(true);
    expect(screen).not.toMatch(/§|\/carry(?! undo)/);
    for (const text of [CARRIED, DECISION]) expect(occurrences(screen, text)).toBeLessThanOrEqual(1);
    const { carries } = JSON.parse(runInstalled(box, ['stats', '--json']).stdout);
    expect(carries).toMatchObject({ count: 1, lookUps: 1 });
    expect(carries.tokensSaved).toBeGreaterThan(0);
    expect(Object.keys(box.snapshot('.local/state/tersel'))).not.toContain('errors.jsonl');
  });
});
