import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CARRY_OPENING } from '../../hooks/history/carry/opening.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import { runInstalled } from '../../scripts/testing/rig/driver.ts';
import {
  CARRIED,
  FEW_PARTS,
  FIRST_TASK,
  historyFileIn,
  OLD_FACT,
  readParts,
} from '../../scripts/testing/rig/long-conversation.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { AS_THEY_COME, print, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';

/** What a carry must keep on real Claude Code, and how tersel follows an undo, a rewind and an interruption. */

const claude = AS_THEY_COME.find(({ id }) => id === 'claude');
const { driver } = claude;
const PICTURE = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const PLAN = Array.from({ length: 40 }, (_, at) => `${at + 1}. Move the handler number ${at + 1}`).join('\n');
const SERVER = 'node -e "setTimeout(() => {}, 120000)"';
const GIVEN = [
  'The total looks wrong',
  'Keep them 400 days',
  'Use tabs throughout',
  'Also keep the old export',
  '<task>Mind the tax</task>',
];
const json = (box, ...args) => JSON.parse(runInstalled(box, [...args, '--json']).stdout);
const lacking = (text, parts) => parts.filter((part) => !text.includes(part));
const summariesIn = ({ model }) =>
  model.requests.filter(({ main, text }) => !main && text.includes('detailed summary'));
const longTurn = (box, ending) => [...readParts(driver, box, FEW_PARTS).slice(0, -1), ending];

function transcriptRows(box) {
  const [{ path }] = json(box, 'list', '--conversations');
  return readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);
}

async function holdRichConversation() {
  const { box } = talkTo(claude);
  const permissions = { allow: ['Bash(node:*)', 'Skill'], disableAutoMode: 'disable' };
  box.write('.claude/settings.json', JSON.stringify({ ...JSON.parse(box.read('.claude/settings.json')), permissions }));
  box.write(
    '.claude/skills/deploy/SKILL.md',
    '---\nname: deploy\ndescription: Deploys\n---\nDeploy on weekdays only\n',
  );
  const picture = box.write('app/shot.png', Buffer.from(PICTURE, 'base64'));
  const terminal = await openTerminal(driver, box, { env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' } });
  const { ask, model, press, type, until } = terminal;
  press('-l', `\x1b[200~${picture}\x1b[201~`);
  await until('[Image #1]');
  await ask(GIVEN[0], ['I see it.']);

  const options = ['7 days', '30 days'].map((label) => ({ label, description: `For ${label}` }));
  const planFile = () => new RegExp(`${box.home}/.claude/plans/[\\w-]+\\.md`).exec(model.requests.at(-1).text)[0];
  const write = (at) => ({ tool: 'Write', input: { file_path: join(box.project, `new${at}.ts`), content: `${at}` } });
  model.script.push(
    { tool: 'AskUserQuestion', input: { questions: [{ question: 'How long?', header: 'Keep', options }] } },
    { tool: 'EnterPlanMode', input: {} },
    () => ({ tool: 'Write', input: { file_path: planFile(), content: PLAN } }),
    { tool: 'ExitPlanMode', input: {} },
    { tool: 'Bash', input: { command: SERVER, run_in_background: true } },
    { tool: 'Skill', input: { skill: 'deploy' } },
    ...['Add the index', 'Add the cache'].map((subject) => ({
      tool: 'TaskCreate',
      input: { subject, description: '.' },
    })),
    { tool: 'TaskUpdate', input: { taskId: '2', status: 'in_progress' } },
    async () =>
      type(GIVEN[3]).then(() => ({ ...write(0), alongside: Array.from({ length: 69 }, (_, at) => write(at + 1)) })),
    'All is set up.',
  );
  // A dialog that gets keys as soon as it opens takes no Enter afterwards.
  const untilDialog = (text) => until(text).then(() => sleep(1500));
  await type('Plan it');
  await untilDialog('Type something');
  press('Down', 'Down');
  await until(/❯ 3\./);
  await type(GIVEN[1]);
  await untilDialog('Would you like to proceed');
  press('Down', 'Down');
  await until(/❯ 3\./);
  press('-l', GIVEN[2]);
  await until(GIVEN[2]);
  press('BTab');
  await until('All is set up.');
  await ask(GIVEN[4], longTurn(box, 'All parts are read.'));
  return { box, terminal };
}

/** What the client's own compaction attaches, with the paths and ids that this conversation has in their place. */
function attachedAgain(rows, ownRows) {
  const after = rows.slice(rows.findLastIndex(({ subtype }) => subtype === 'compact_boundary'));
  const outcomes = ownRows.map(({ toolUseResult }) => toolUseResult ?? {});
  const { backgroundTaskId, backgroundOutputPath } = outcomes.find((one) => one.backgroundTaskId);
  const lastName = (path) => path.split('/').at(-1);
  const facts = {
    task_status: ({ shell }) => [shell.command, backgroundTaskId, backgroundOutputPath],
    plan_file_reference: ({ planContent }) => [planContent, outcomes.find(({ plan }) => plan).filePath],
    invoked_skills: ({ skills }) => skills.map(({ content }) => content.trim().split('\n').at(-1)),
    compact_file_reference: ({ filename }) => [lastName(filename)],
    file: ({ filename }) => [lastName(filename)],
  };
  const attachments = after.flatMap(({ attachment }) => attachment ?? []);
  expect(attachments.map(({ type }) => type)).toEqual(expect.arrayContaining(Object.keys(facts).slice(0, 4)));
  return attachments.flatMap((one) => facts[one.type]?.(one) ?? []);
}

test("a carry has all that the client's own compaction attaches again and all that the user gave, and can be undone", async () => {
  const native = await holdRichConversation();
  await native.terminal.type('/compact');
  await native.terminal.until('Compacted');
  await native.terminal.ask('Go on', ['Going on.']);

  const { box, terminal } = await holdRichConversation();
  await terminal.type('/carry');
  await terminal.until('/carry undo puts it back');
  await terminal.type('/carry');
  await terminal.until('would not be clearly smaller');
  const savedPicture = () => driver.read(/^\/.*-\d+\.png$/m.exec(terminal.model.requests.at(-1).text)[0]);
  const [next, withPicture] = await terminal.ask('Go on', [savedPicture, 'Going on.']);
  expect(next.text).toContain(CARRY_OPENING);
  expect(next.text).not.toContain(OLD_FACT);
  expect(lacking(next.text, attachedAgain(transcriptRows(native.box), transcriptRows(box)))).toEqual([]);
  for (const words of GIVEN)
    expect(next.text).toMatch(new RegExp(`^§\\d+ user.*\\n(?:\\[Image #1\\] ?)?${words}$`, 'm'));
  const todos = ['id 1 [pending] Add the index', 'id 2 [in_progress] Add the cache'];
  expect(lacking(next.text, [...todos, join(box.project, 'shot.png')])).toEqual([]);
  expect(JSON.stringify(withPicture.body)).toContain(PICTURE);
  expect(readFileSync(historyFileIn(next.text), 'utf8')).toMatch(/^\/.*-\d+\.png$/m);

  await terminal.type('/carry undo');
  await terminal.until('put the history back');
  const [restored] = await terminal.ask('And now?', ['All is back.']);
  expect(lacking(restored.text, [...GIVEN, PLAN, 'Going on.'])).toEqual([]);
  expect(restored.results.filter(({ text }) => text.includes(OLD_FACT))).toHaveLength(1);
  expect([CARRY_OPENING, RULES_TITLE].map((text) => occurrences(restored.text, text))).toEqual([0, 1]);
  await terminal.type('/carry undo');
  await terminal.until('no carry to undo');

  // The restored rows are copies, so a later carry has each message no more often than the first.
  await terminal.type('/carry');
  await terminal.until(/no carry to undo[\s\S]*carried the history/);
  const [again] = await terminal.ask('Once more', ['Here again.']);
  expect(occurrences(again.text, CARRY_OPENING)).toBe(1);
  for (const words of GIVEN) expect(occurrences(again.text, words), words).toBe(occurrences(next.text, words));
  expect(summariesIn(terminal)).toEqual([]);
  expect(json(box, 'list')).toHaveLength(1);
});

async function rewindTo({ type, until, press, screen }, prompt) {
  await type('/rewind');
  await until('(current)');
  const list = () => screen().split('Restore the code')[1];
  const offered = list();
  while (!list().includes(`❯ ${prompt}`)) {
    const before = list();
    press('Up');
    await until(() => list() !== before);
  }
  press('Enter');
  await until('Restore conversation');
  press('Enter');
  await until('accept edits on');
  press('C-u');
  return offered;
}

test('after a rewind no pointer leads to undone text, an undone carry earns nothing, and there is one pack', async () => {
  const { box } = talkTo(claude);
  const terminal = await openTerminal(driver, box);
  const run = print(claude, 'passing');
  await terminal.ask(FIRST_TASK, longTurn(box, 'All parts are read.'));
  await terminal.ask('Try it', [run, 'It ran.']);
  await terminal.type('/carry');
  await terminal.until(CARRIED);
  await terminal.ask('Run it after the carry', [run, 'It ran again.']);

  const offered = await rewindTo(terminal, 'Run it after the carry');
  expect(offered).not.toContain('[tersel: ');
  const [afterRewind, withRun] = await terminal.ask('Run it anew', [run, 'It ran anew.']);
  expect([CARRY_OPENING, RULES_TITLE].map((text) => occurrences(afterRewind.text, text))).toEqual([1, 1]);
  expect(withRun.results.at(-1).text).not.toMatch(/\[tersel: (?:same|identical|unchanged)/);
  await terminal.until(() => json(box, 'stats').carries.requests === 4);

  await rewindTo(terminal, 'Try it');
  const requests = await terminal.ask('Run it on the old branch', [run, run, 'It ran twice.']);
  const [first, second] = requests.at(-1).results.slice(-2);
  expect([CARRY_OPENING, OLD_FACT, RULES_TITLE].map((text) => occurrences(requests[0].text, text))).toEqual([0, 1, 1]);
  expect(first.text).toBe(withRun.results.at(-1).text.replace(/\d{9}/, /\d{9}/.exec(first.text)[0]));
  expect(second.text.length).toBeLessThan(first.text.length);
  await terminal.leave();
  expect(json(box, 'stats').carries.requests).toBe(4);
  await terminal.until(() => json(box, 'search', 'old branch').length > 0);
  expect(json(box, 'list')).toHaveLength(1);
});

test('a carry that the user interrupts leaves the history, and the next one is made', async () => {
  const { box } = talkTo(claude);
  // The program is held up for as long as this file is there, so that Escape comes in the middle of the carry.
  const gate = box.write('gate', '');
  const launcher = box.write('.local/share/tersel/real-hook', box.read('.local/share/tersel/hook'), 0o755);
  const holding = `#!/bin/sh
[ "$2" ] && exec "${launcher}" "$@"
input=$(cat)
case $input in *'"tersel.carry"'*) while [ -e "${gate}" ]; do touch "${gate}.held"; sleep 0.1; done ;; esac
printf %s "$input" | "${launcher}" "$@"`;
  box.write('.local/share/tersel/hook', holding);
  const terminal = await openTerminal(driver, box);
  terminal.model.script.push(...readParts(driver, box));
  await terminal.type(FIRST_TASK);
  await terminal.until(() => existsSync(`${gate}.held`));
  terminal.press('Escape');
  await terminal.until(() => !/Compacting|esc to interrupt/.test(terminal.screen()));
  box.run(['rm', gate]);

  const [kept] = await terminal.ask('Go on', ['Going on.']);
  expect([CARRY_OPENING, OLD_FACT, RULES_TITLE].map((text) => occurrences(kept.text, text))).toEqual([0, 1, 1]);
  await terminal.until(CARRIED);
  const [carried] = await terminal.ask('And on', ['And on it goes.']);
  expect([CARRY_OPENING, OLD_FACT, RULES_TITLE].map((text) => occurrences(carried.text, text))).toEqual([1, 0, 1]);
  expect(summariesIn(terminal)).toEqual([]);
  await terminal.until(() => json(box, 'stats').carries.count === 1);
});
