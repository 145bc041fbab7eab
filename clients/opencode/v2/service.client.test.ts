import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CARRY_OPENING } from '../../../hooks/history/carry/opening.ts';
import { RULES, RULES_TITLE } from '../../../rules/text.ts';
import { EN } from '../../../rules/wording-en.ts';
import { converse, runInstalled } from '../../../scripts/testing/rig/driver.ts';
import { opencode2SharedDriver } from '../../../scripts/testing/rig/drivers/opencode-2.ts';
import { CARRIED, FEW_PARTS, OLD_FACT, readParts } from '../../../scripts/testing/rig/long-conversation.ts';
import { startModel } from '../../../scripts/testing/rig/model.ts';
import { NEWER_NODE } from '../../../scripts/testing/rig/places.ts';
import { BURIED_ERROR, occurrences, savedPath } from '../../../scripts/testing/rig/samples.ts';
import { FILES, print, SUBJECTS, talkTo } from '../../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../../scripts/testing/rig/terminal.ts';

const first = SUBJECTS.find(({ name }) => name === 'opencode');
const second = SUBJECTS.find(({ name }) => name === 'opencode 2');
const { driver } = second;
const TASK = 'Read all the parts';
const noErrors = (box) => expect(Object.keys(box.snapshot('.local/state/tersel'))).not.toContain('errors.jsonl');
/** How often a request has a carry and the rules, and whether it has the task and the old output. */
const contentsOf = (text) => [
  ...[CARRY_OPENING, RULES_TITLE].map((one) => occurrences(text, one)),
  ...[TASK, OLD_FACT].map((one) => text.includes(one)),
];
const ONE_CARRY = [1, 1, true, false];

test('one install and one conversation go on from version 1 to version 2', async () => {
  const { box, begin } = talkTo(first);
  await begin({ prompt: 'Before the upgrade', steps: [print(first, 'failing', 3)] });
  driver.configure(box);
  // The first start copies the old conversations in the background.
  await converse(driver, box, { prompt: 'Another task' });
  const { id } = JSON.parse(runInstalled(box, ['list', '--conversations', '--json']).stdout).at(-1);
  const turn = { prompt: 'After the upgrade', args: ['--session', id], steps: [print(second, 'passing')] };
  const { context, results } = await converse(driver, box, turn);
  expect([RULES_TITLE, 'Before the upgrade'].map((text) => occurrences(context, text))).toEqual([1, 1]);
  expect(box.read(savedPath(results.at(-1).text))).toBe(FILES.passing);

  const pack = JSON.parse(runInstalled(box, ['pack', id, '--json']).stdout);
  expect(runInstalled(box, ['unpack', pack.id]).stdout).toMatch(/Before the upgrade.*DB_FATAL.*After the upgrade/s);
  expect(runInstalled(box, ['replay', id]).status).toBe(0);
  expect(runInstalled(box, ['doctor']).status).toBe(0);
});

test('the shared service gives each folder its own settings, and a script its results whole', async () => {
  const { box } = talkTo(second);
  const other = join(box.write('other/.tersel/config.json', '{ "defaultMode": "off" }'), '../..');
  box.write('app/CLAUDE.md', RULES);
  box.run(['git', 'init', '--quiet'], { cwd: other });
  // The service keeps its first caller's environment, so one model must serve every run.
  const model = await startModel(driver.protocol, []);
  const spare = await startModel(driver.protocol, []);
  spare.close();
  const [program] = driver.launch(box, model.url, {}).argv;
  expect(box.run([program, 'service', 'set', 'port', new URL(spare.url).port]).status).toBe(0);
  onTestFinished(() => {
    box.run([program, 'service', 'stop']);
    model.close();
  });
  const runIn = async (cwd, steps) => {
    model.script.push(...steps);
    const { argv, env } = opencode2SharedDriver.launch(box, model.url, {});
    const { status, stderr } = await box.start(argv, { cwd, env: { ...env, PWD: cwd } });
    expect(status, stderr).toBe(0);
    const { pid } = JSON.parse(box.read('.local/state/opencode/service.json'));
    return { pid, ...model.requests.findLast(({ main }) => main) };
  };

  const report = driver.mcp(join(box.project, 'report'));
  const off = await runIn(other, [report]);
  const code = report.input.code.replace('return ', 'return (await ').concat(').length');
  const on = await runIn(box.project, [{ ...report, input: { code } }, report]);
  expect(on.pid).toBe(off.pid);
  expect([off, on].map(({ text }) => occurrences(text, RULES_TITLE))).toEqual([0, 1]);
  expect(off.results[0].text).toBe(FILES.report);
  expect(on.results[0].text).toBe(String(FILES.report.length));
  expect(on.results[1].text).toContain(BURIED_ERROR);
  expect(box.read(savedPath(on.results[1].text))).toBe(FILES.report);
  noErrors(box);
});

test('with "always", carries in the middle of a headless turn, and later requests only add to it', async () => {
  const { box, begin, goOn } = talkTo(second, { carry: 'always', carryTokens: 50_000 });
  const run = await begin({ prompt: TASK, steps: readParts(driver, box, FEW_PARTS), measures: true });
  const requests = [...run.requests, ...(await goOn()).requests];
  const texts = requests.filter(({ main }) => main).map(({ text }) => text);
  const changes = texts.filter((text, at) => at > 0 && !text.startsWith(texts[at - 1]));
  expect(changes.length).toSatisfy((count) => count === 1 || count === 2);
  for (const text of changes) expect(contentsOf(text)).toEqual(ONE_CARRY);
  expect(requests.filter(({ text }) => text.includes('<template>'))).toEqual([]);
  expect(run.stdout).toContain('All parts are read.');
  noErrors(box);
});

test('in the terminal: a cold carry, its undoing, the commands and the badge', async () => {
  const { box, begin } = talkTo(second);
  await begin({ prompt: TASK, steps: readParts(driver, box, FEW_PARTS), measures: true });
  const backdate = `UPDATE session_message SET data = json_replace(data, '$.time.completed', 1000)`;
  const script = 'new (require("node:sqlite").DatabaseSync)(process.argv[1]).exec(process.argv[2])';
  expect(box.run([NEWER_NODE, '-e', script, `${box.home}/.local/share/opencode/opencode.db`, backdate]).status).toBe(0);
  box.write('.config/opencode/commands/tersel-audit.md', 'My own audit');
  const terminal = await openTerminal(driver, box, { resume: true });
  await terminal.until('All parts are read.');
  const [resumed] = await terminal.ask('Back again', ['Welcome back.']);
  expect(contentsOf(resumed.text)).toEqual(ONE_CARRY);
  expect(occurrences(resumed.text, 'Back again')).toBe(1);

  await terminal.ask('Drop the orders table', ['The table is gone.']);
  await terminal.type('/carry deep');
  await terminal.until(() => occurrences(terminal.screen(), CARRIED) === 2);
  await driver.interactive.rewind(terminal);
  const [undone] = await terminal.ask('Keep the table', ['It stays.']);
  expect([contentsOf(undone.text), undone.text.includes('orders table')]).toEqual([ONE_CARRY, false]);

  await terminal.type('/tersel persona ultra');
  await terminal.until('persona = "ultra"');
  const [review] = await terminal.ask('/tersel-review view.ts', ['Reviewed.']);
  expect([EN.ultra, 'code that need not exist'].map((text) => occurrences(review.text, text))).toEqual([1, 1]);
  const [audit] = await terminal.ask('/tersel-audit now', ['Audited.']);
  expect(audit.text).toContain('My own audit');
  const asked = terminal.model.requests.length;
  await terminal.type('/toggle off');
  await terminal.until('tersel is off');
  await terminal.until('tersel off');
  expect(terminal.model.requests.length).toBe(asked);
  await terminal.leave();

  noErrors(box);
  expect(box.read('.config/opencode/cli.json')).toContain('tersel');
  expect(runInstalled(box, ['uninstall']).status).toBe(0);
  const { 'commands/tersel-audit.md': own, ...rest } = box.snapshot('.config/opencode');
  expect(own).toContain('My own audit');
  expect(JSON.stringify(rest)).not.toContain('tersel');
});
