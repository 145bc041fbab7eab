import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CARRY_OPENING } from '../../../hooks/history/carry/opening.ts';
import { RULES_TITLE } from '../../../rules/text.ts';
import { runInstalled } from '../../../scripts/testing/rig/driver.ts';
import { CARRIED, FEW_PARTS, FIRST_TASK, OLD_FACT, readParts } from '../../../scripts/testing/rig/long-conversation.ts';
import { CLIENTS_FOLDER } from '../../../scripts/testing/rig/places.ts';
import { occurrences } from '../../../scripts/testing/rig/samples.ts';
import { AS_THEY_COME, print, talkTo } from '../../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../../scripts/testing/rig/terminal.ts';

/** What a carry must keep in the clients whose plugin carries in place, and how tersel follows an undo and a rewind. */

const PICTURE = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const PLAN = Array.from({ length: 40 }, (_, at) => `${at + 1}. Move the handler number ${at + 1}`).join('\n');
const SERVER = 'node -e "setTimeout(() => {}, 120000)"';
const SKILL = 'Deploy on weekdays only';
const GIVEN = {
  withPicture: 'The total looks wrong',
  answer: 'Keep them 400 days',
  midTurn: 'Also keep the old export',
  tagged: '<task>Mind the tax</task>',
  last: 'Round half up',
};
/** For a key that leaves nothing on the screen to wait for. */
const SETTLE_MS = 1000;
const ONLY_WHEN_ASKED = { carryTokens: 190_000 };
const options = ['7 days', '30 days'].map((label) => ({ label, description: `For ${label}` }));
const QUESTION = { tool: 'question', input: { questions: [{ question: 'How long?', header: 'Keep', options }] } };
const SKILL_AND_TODO = [
  { tool: 'skill', input: { name: 'deploy' } },
  { tool: 'todowrite', input: { todos: [{ content: 'Add the index', status: 'in_progress', priority: 'high' }] } },
];
const PI_EXAMPLES = join(CLIENTS_FOLDER, 'node_modules/@earendil-works/pi-coding-agent/examples/extensions');
const json = (box, ...args) => JSON.parse(runInstalled(box, [...args, '--json']).stdout);
const lacking = (text, parts) => parts.filter((part) => !text.includes(part));

/** In OpenCode 2 the first Enter only completes the command's name. */
async function carry({ type, press }) {
  await type('/carry');
  await sleep(SETTLE_MS);
  press('Enter');
}

async function pastePicture({ press, until, ask }, picture) {
  press('-l', `\x1b[200~${picture}\x1b[201~`);
  await until('[Image 1]');
  await ask(GIVEN.withPicture, ['I see it.']);
}

async function answerInOwnWords({ press, type, until }, offer) {
  await until(offer);
  press('Down', 'Down', 'Enter');
  await sleep(SETTLE_MS);
  await type(GIVEN.answer);
}

const opencode1 = {
  toasts: true,
  skills: '.claude/skills',
  open: () => ({ args: ['--agent', 'plan'], env: { OPENCODE_EXPERIMENTAL_PLAN_MODE: '1' } }),
  begin: pastePicture,
  steps: ({ model }) => [
    QUESTION,
    () => ({
      tool: 'write',
      input: { filePath: /\/[^\n]*?plans\/[\w-]+\.md/.exec(model.requests.at(-1).text)[0], content: PLAN },
    }),
    { tool: 'plan_exit', input: {} },
    ...SKILL_AND_TODO,
  ],
  answer: async (terminal) => {
    await answerInOwnWords(terminal, 'Type your own answer');
    await terminal.until('Switch to build agent');
    terminal.press('Enter');
  },
  work: [PLAN, 'has been approved', 'To do: [in_progress] Add the index'],
};

/** What each client has of a rich conversation. `work` is what its carry must hold besides the user's words. */
const CLIENTS = {
  pi: {
    skills: '.pi/agent/skills',
    open: (picture) => ({
      args: [
        ...['question.ts', 'todo.ts'].flatMap((name) => ['-e', join(PI_EXAMPLES, name)]),
        `@${picture}`,
        GIVEN.withPicture,
      ],
    }),
    begin: async ({ until, ask }) => {
      await until(/^ done/m);
      await ask('/skill:deploy tomorrow', ['I will.']);
    },
    steps: () => [
      { tool: 'question', input: { question: 'How long?', options } },
      ...['Add the cache', 'Add the index'].map((text) => ({ tool: 'todo', input: { action: 'add', text } })),
      { tool: 'todo', input: { action: 'toggle', id: 1 } },
    ],
    answer: (terminal) => answerInOwnWords(terminal, 'Type something'),
    work: ['To do: id 2 [pending] Add the index'],
    attachedAgain: (text) => /<read-files>([\s\S]+?)<\/read-files>/.exec(text)[1].match(/[^/\n]+$/gm),
  },
  opencode: opencode1,
  kilo: {
    ...opencode1,
    open: () => ({ args: ['--agent', 'plan'] }),
    steps: () => [
      QUESTION,
      { tool: 'write', input: { filePath: '.kilo/plans/tax.md', content: PLAN } },
      { tool: 'plan_exit', input: { path: '.kilo/plans/tax.md' } },
      ...SKILL_AND_TODO,
      { tool: 'background_process', input: { action: 'start', command: SERVER } },
    ],
    answer: async (terminal) => {
      await answerInOwnWords(terminal, 'Type your own answer');
      await terminal.until('Continue here');
      terminal.press('Down', 'Enter');
    },
    work: [PLAN, 'Ready to implement?\nImplement the plan above.', 'To do: [in_progress] Add the index', 'id bgp'],
  },
  'opencode 2': {
    skills: '.claude/skills',
    open: () => ({}),
    begin: pastePicture,
    steps: () => [
      QUESTION,
      { tool: 'skill', input: { id: 'deploy' } },
      { tool: 'shell', input: { command: SERVER, background: true } },
    ],
    answer: (terminal) => answerInOwnWords(terminal, 'Type your own answer'),
    work: ['In the background, with no end reported: id sh_', SERVER],
  },
};

/** A slow client takes minutes, so CI leaves it out. */
const IN_PLACE = AS_THEY_COME.filter(({ name, slow }) => CLIENTS[name] && (!slow || process.env.RIG_SLOW));

describe.each(IN_PLACE)('$name', (subject) => {
  const { driver, name } = subject;
  const client = CLIENTS[name];
  const given = Object.values(GIVEN);

  async function holdRichConversation() {
    const { box } = talkTo(subject, ONLY_WHEN_ASKED);
    box.write(`${client.skills}/deploy/SKILL.md`, `---\nname: deploy\ndescription: Deploys\n---\n${SKILL}\n`);
    // OpenCode 1 lists a skill's other files with ripgrep, which it cannot download here. This one finds none.
    writeFileSync(join(box.bin, 'rg'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    const picture = box.write('app/shot.png', Buffer.from(PICTURE, 'base64'));
    const terminal = await openTerminal(driver, box, client.open(picture));
    const { ask, model, type, until } = terminal;
    await client.begin(terminal, picture);
    const interject = () => type(GIVEN.midTurn).then(() => driver.shell('cat small'));
    model.script.push(...client.steps(terminal), interject, driver.shell('cat small'), 'All is set up.');
    await type('Plan it');
    await client.answer(terminal);
    await until('All is set up.');
    await until(() => driver.interactive.isReady(terminal.screen()));
    await ask(GIVEN.tagged, readParts(driver, box, FEW_PARTS));
    await ask(GIVEN.last, ['It is rounded.']);
    return { box, terminal };
  }

  /** What the model still has after the client's own compaction, whose summary here says nothing. */
  async function keptByClient() {
    const { terminal } = await holdRichConversation();
    const { requests } = terminal.model;
    const before = requests.length;
    await terminal.type('/compact');
    await terminal.until(() => requests.length > before);
    await terminal.until(/Compacted|Compaction/);
    const [{ text }] = await terminal.ask('Go on', ['Going on.']);
    expect(text).not.toContain(OLD_FACT);
    await terminal.leave();
    const kept = [...given, SKILL, 'It is rounded.'].filter((one) => text.includes(one));
    return [...kept, ...(client.attachedAgain?.(text) ?? [])];
  }

  test("a carry has all that the client's own compaction keeps and all that the user gave, and can be undone", async () => {
    const kept = await keptByClient();
    expect(kept).not.toEqual([]);

    const { box, terminal } = await holdRichConversation();
    await carry(terminal);
    await terminal.until(CARRIED);
    await carry(terminal);
    await terminal.until('kept the history');
    const [next] = await terminal.ask('Go on', ['Going on.']);
    expect([CARRY_OPENING, OLD_FACT].map((text) => occurrences(next.text, text))).toEqual([1, 0]);
    expect(lacking(next.text, [...kept, SKILL, ...client.work])).toEqual([]);
    for (const words of given)
      expect(next.text).toMatch(new RegExp(`^§\\d+ user.*\\n(?:\\[Image 1\\] ?)?${words}$`, 'm'));
    expect(readFileSync(/^\/.*-\d+\.png$/m.exec(next.text)[0], 'base64')).toBe(PICTURE);

    await terminal.type('/carry undo');
    await terminal.until('put the history back');
    const [restored, later] = await terminal.ask('And now?', [driver.shell('cat small'), 'All is back.']);
    expect(lacking(restored.text, [...given, SKILL, 'Going on.'])).toEqual([]);
    expect(restored.results.filter(({ text }) => text.includes(OLD_FACT))).toHaveLength(1);
    expect([CARRY_OPENING, RULES_TITLE].map((text) => occurrences(restored.text, text))).toEqual([0, 1]);
    expect(later.text.startsWith(restored.text)).toBe(true);
    await terminal.type('/carry undo');
    await terminal.until('no carry to undo');
    expect(json(box, 'stats').carries).toMatchObject({ count: 1, requests: 1 });

    // The line is a toast in some clients, and in others the earlier one is still on the screen.
    const below = client.toasts ? '' : 'All is back[^]*';
    await carry(terminal);
    await terminal.until(new RegExp(below + CARRIED));
    const [again] = await terminal.ask('Once more', ['Here again.']);
    expect([CARRY_OPENING, OLD_FACT].map((text) => occurrences(again.text, text))).toEqual([1, 0]);
    expect(lacking(again.text, [...given, 'And now?'])).toEqual([]);
    expect(json(box, 'list')).toHaveLength(1);
    expect(Object.keys(box.snapshot('.local/state/tersel'))).not.toContain('errors.jsonl');
  });

  test('a short conversation is kept, and after a rewind only a carry that still stands earns anything', async () => {
    const { box } = talkTo(subject, ONLY_WHEN_ASKED);
    const terminal = await openTerminal(driver, box);
    const run = print(subject, 'passing');
    const credited = () => json(box, 'stats').carries.requests;
    await terminal.ask('Hello', ['Hello to you.']);
    await carry(terminal);
    await terminal.until('kept the history');
    await terminal.ask(FIRST_TASK, readParts(driver, box, FEW_PARTS));
    await terminal.ask('Try it', [run, 'It ran.']);
    await carry(terminal);
    await terminal.until(CARRIED);
    await terminal.ask('Run it after the carry', [run, 'It ran again.']);

    await driver.interactive.rewind(terminal);
    const [afterRewind, withRun] = await terminal.ask('Run it anew', [run, 'It ran anew.']);
    expect([CARRY_OPENING, RULES_TITLE].map((text) => occurrences(afterRewind.text, text))).toEqual([1, 1]);
    await terminal.until(() => credited() === 4);

    await driver.interactive.rewind(terminal);
    await driver.interactive.rewind(terminal);
    const requests = await terminal.ask('Run it on the old branch', [run, run, 'It ran twice.']);
    expect([CARRY_OPENING, OLD_FACT, RULES_TITLE].map((text) => occurrences(requests[0].text, text))).toEqual([
      0, 1, 1,
    ]);
    // Only the last of these has an earlier run in context to point to.
    const [first, second] = requests.at(-1).results.slice(-2);
    expect(withRun.results.at(-1).text).toHaveLength(first.text.length);
    expect(second.text.length).toBeLessThan(first.text.length);
    await terminal.leave();
    await terminal.until(() => json(box, 'search', 'old branch').length > 0);
    expect([credited(), json(box, 'list').length]).toEqual([4, 1]);
  });
});

test.each(['opencode', 'opencode 2'])(
  "%s keeps a history whose carry would not fit the model's window",
  async (name) => {
    const subject = IN_PLACE.find((one) => one.name === name);
    const { driver } = subject;
    const { box, begin } = talkTo(subject, ONLY_WHEN_ASKED);
    await begin({ prompt: FIRST_TASK, steps: readParts(driver, box, FEW_PARTS), measures: true });
    const settings = driver.launch(box, 'http://127.0.0.1', {}).env.OPENCODE_CONFIG_CONTENT;
    const env = { OPENCODE_CONFIG_CONTENT: settings.replace('300000', '5000') };
    const terminal = await openTerminal(driver, box, { resume: true, env });
    await terminal.until('All parts are read.');
    await carry(terminal);
    await terminal.until(/kept the history[\s\S]*room/);
    expect(terminal.model.requests).toEqual([]);
  },
);
