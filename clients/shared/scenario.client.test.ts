import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TOOL_DEFINITION_TOKENS } from '../../hooks/levers/rules/decide.ts';
import { historyTool } from '../../hooks/mcp/history-tool.ts';
import { OFF_NOTICE, ON_NOTICE, REMINDER, RULES } from '../../rules/text.ts';
import { converse, runInstalled, unpackTarball } from '../../scripts/testing/rig/driver.ts';
import { BURIED_ERROR, noisyLog, occurrences, savedPath } from '../../scripts/testing/rig/samples.ts';
import { FILES, install, prepare, print, SUBJECTS } from '../../scripts/testing/rig/subjects.ts';

const rulesIn = (text) => occurrences(text, RULES.trim());
const mainOf = ({ requests }) => requests.filter(({ main }) => main);
/** Ids and times in a client's own lines differ in length from run to run. */
const size = ({ text }) => text.replace(/^(?:Process Group PGID|Wall time|Chunk ID).*$/gm, '').length;
const unnumbered = ({ text }) => text.replace(/^ *\d+(?:\t|: |\. | \| )(?=\d\d:|ERROR)/gm, '');

describe.each(SUBJECTS)('$name', (subject) => {
  const { driver, sigil = '/' } = subject;
  const uncut = (name) => FILES[name].slice(0, subject.keptChars);
  const calls = (box) => [
    print(subject, 'passing'),
    print(subject, 'failing', 3),
    driver.mcp(join(box.project, 'report')),
    print(subject, 'huge'),
    print(subject, 'small'),
    driver.shell('cat view.ts'),
    driver.read(join(box.project, 'other.ts')),
  ];

  test('has the rules once, reads less and loses nothing', async () => {
    const box = prepare(subject);
    const bare = (await converse(driver, box, { steps: calls(box) })).results;
    install(subject, box);
    const readBack = subject.passesThrough ? [] : [(seen) => driver.read(savedPath(seen[1].text))];
    const run = await converse(driver, box, { steps: [...calls(box), ...readBack] });
    const [passing, failing, report, huge, small, cat, read, original] = run.results;

    expect(mainOf(run).map(({ text }) => rulesIn(text))).toEqual(Array(run.results.length + 1).fill(1));
    expect(run.context).not.toMatch(/Switch tersel|tersel left out/);
    for (const { text } of [passing, failing, report]) expect(text).toContain(BURIED_ERROR);
    expect(failing.text).toMatch(subject.status);
    expect(failing.isError).toBe(bare[1].isError);
    expect(cat.text).toContain(uncut('view.ts'));
    expect([small, cat, read].map(size)).toEqual(bare.slice(4).map(size));
    const stats = JSON.parse(runInstalled(box, ['--stats', '--json']).stdout);
    const definesTools = JSON.stringify(mainOf(run)[0].body).includes(historyTool.description);
    expect(stats.tokensSpent.tools).toBe(definesTools ? TOOL_DEFINITION_TOKENS : 0);
    if (subject.passesThrough) {
      expect(run.results.map(size)).toEqual(bare.map(size));
      expect(stats.calls).toBe(0);
      return;
    }
    for (const [at, result] of [passing, failing, report].entries())
      expect(size(result)).toBeLessThan(size(bare[at]) / 2);
    expect(huge.text).toContain(subject.keptChars ? 'incomplete original' : BURIED_ERROR);
    expect(size(huge)).toBeLessThanOrEqual(size(bare[3]));
    expect(unnumbered(original)).toContain(FILES.failing);
    // No more is claimed than the model was spared.
    const spared = bare.reduce((sum, result, at) => sum + size(result) - size(run.results[at]), 0);
    expect(stats.calls).toBe(4);
    expect((stats.charsBefore - stats.charsAfter) / spared).toSatisfy((share) => share > 0.95 && share < 1.01);
    expect(box.read('.local/state/tersel/ledger.jsonl').match(/"event":"(?:rules|reread)"/g)).toEqual([
      '"event":"rules"',
      '"event":"reread"',
    ]);
  });

  test.skipIf(subject.passesThrough || subject.slow)('a saved original is whole, or is called incomplete', async () => {
    const box = prepare(subject);
    const log = noisyLog(1_200_000);
    box.write('app/long', log);
    // OpenCode 1 stops reading when a command ends, so the command gives it time.
    box.write('app/print.js', `${box.read('app/print.js')};setTimeout(() => {}, 2000)`);
    install(subject, box);
    const { results } = await converse(driver, box, { steps: [print(subject, 'long', 3)] });
    const [{ text }] = results;
    expect(text.includes('incomplete original')).toBe(!box.read(savedPath(text)).includes(log));
  });

  test.skipIf(subject.oneTurn)('switches without a model call, keeps its prefix, and off means off', async () => {
    const box = prepare(subject);
    install(subject, box);
    const first = await converse(driver, box);
    const say = (prompt) => converse(driver, box, { resume: true, prompt, mayFail: true });
    expect(mainOf(await say(`${sigil}toggle off`))).toEqual([]);
    const off = await converse(driver, box, { resume: true, steps: calls(box).slice(0, 3) });
    for (const [at, name] of ['passing', 'failing', 'report'].entries())
      expect(off.results[at].text).toContain(FILES[name]);
    const notices = subject.dropsRules ? 0 : 1;
    expect([OFF_NOTICE, REMINDER].map((text) => occurrences(off.context, text))).toEqual([notices, notices]);
    if (subject.dropsRules) expect(rulesIn(off.context)).toBe(0);
    expect(mainOf(await say('tersel on'))).toEqual([]);
    const { context } = await converse(driver, box, { resume: true });
    expect([rulesIn(context), occurrences(context, ON_NOTICE)]).toEqual([1, notices]);
    if (subject.dropsRules) return;
    const upToReminder = (text) => text.slice(text.indexOf(RULES.trim()), text.indexOf(REMINDER));
    expect(upToReminder(context)).toBe(upToReminder(first.context));
  });

  test.runIf(subject.fullContext)(
    'after a compaction it has the rules once, and points to nothing that is gone',
    async () => {
      const box = prepare(subject);
      install(subject, box);
      const full = { ...print(subject, 'small'), inputTokens: subject.fullContext };
      const failing = print(subject, 'failing', 3);
      const first = await converse(driver, box, { steps: [failing, failing] });
      const repeats = !subject.passesThrough && !subject.noRepeats;
      expect(first.results.map(({ text }) => text.includes(BURIED_ERROR))).toEqual([true, !repeats]);
      const run = await converse(driver, box, { resume: true, steps: [full, print(subject, 'small'), failing] });
      expect(run.results.length).toBeLessThan(5);
      expect([rulesIn(run.context), run.results.at(-1).text.includes(BURIED_ERROR)]).toEqual([1, true]);
    },
  );

  test.runIf(subject.fullContext)(
    'with the default off, no rules are in force, before or after a compaction',
    async () => {
      const box = prepare(subject);
      install(subject, box);
      box.write('.config/tersel/config.json', '{ "defaultMode": "off" }');
      const full = { ...print(subject, 'small'), inputTokens: subject.fullContext };
      const first = await converse(driver, box, { steps: [print(subject, 'failing', 3), print(subject, 'passing')] });
      const small = print(subject, 'small');
      const run = await converse(driver, box, { resume: true, steps: [full, small, small] });
      expect(run.results.length).toBeLessThan(5);
      for (const { context } of [first, run]) expect(occurrences(context, OFF_NOTICE)).toBe(rulesIn(context));
    },
  );

  test.runIf(driver.subagent)('gives a subagent the rules once, and no pointer into its parent', async () => {
    const box = prepare(subject);
    install(subject, box);
    const failing = print(subject, 'failing', 3);
    const readBack = (seen) => driver.read(savedPath(seen[0].text));
    const run = await converse(driver, box, {
      steps: [failing, driver.subagent('SUBTASK'), failing, readBack, 'found it'],
    });
    const { text, results } = mainOf(run)[4];
    expect([results.length, rulesIn(text), results[0].text.includes(BURIED_ERROR)]).toEqual([2, 1, true]);
    expect(unnumbered(results[1])).toContain(FILES.failing);
  });

  test("still works after the program's folder is deleted", async () => {
    const box = prepare(subject);
    install(subject, box);
    rmSync(join(box.home, '.local/share/tersel'), { recursive: true });
    const { results } = await converse(driver, box, { steps: calls(box).slice(0, 3) });
    expect(results.map(({ text }, at) => text.includes(uncut(Object.keys(FILES)[at])))).toEqual([true, true, true]);
  });

  test('uninstalls exactly, after the client has run', async () => {
    const box = prepare(subject);
    const before = box.snapshot();
    install(subject, box);
    const added = Object.keys(box.snapshot()).filter((path) => !(path in before) && !path.endsWith('/'));
    await converse(driver, box, { steps: [print(subject, 'passing')] });
    expect(box.run(['node', join(unpackTarball(box, 'again'), 'dist/tersel.js'), 'uninstall', '--purge']).status).toBe(
      0,
    );
    // Claude Code keeps its own state in the file that names MCP servers.
    const { '.claude.json': _state, ...users } = before;
    const after = box.snapshot();
    expect(Object.fromEntries(Object.keys(users).map((path) => [path, after[path]]))).toEqual(users);
    const left = Object.keys(after).filter(
      (path) => added.includes(path) || /(?:^|\/)(?:tersel|toggle)(?:[./]|$)/.test(path),
    );
    expect(left).toEqual([]);
  });
});
