import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CARRY_OPENING } from '../../hooks/history/carry/opening.ts';
import { converse } from '../../scripts/testing/rig/driver.ts';
import { codexTerminal } from '../../scripts/testing/rig/drivers/codex.ts';
import { copilotTerminal } from '../../scripts/testing/rig/drivers/copilot-cli.ts';
import { geminiTerminal } from '../../scripts/testing/rig/drivers/gemini.ts';
import { historyFileIn } from '../../scripts/testing/rig/long-conversation.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { AS_THEY_COME, install, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';

const TERMINALS = { codex: codexTerminal, gemini: geminiTerminal, 'copilot-cli': copilotTerminal };
const TOOK_IT = 'starts from the carry of your last one';
const MEMORY = '[tersel: last conversation here';
/** The memory is made after the client has ended, and would be written to a sandbox that is being removed. */
const NO_MEMORY = { memory: false };
const TASK = 'Choose the index';
const ANSWER = 'The auditors need 400 days';
const PLAN = 'Build the index, and then drop the old one';
const QUESTION = {
  header: 'Keep',
  question: 'Keep them how long?',
  options: [
    { label: '30 days', description: 'A month' },
    { label: '90 days', description: 'A quarter' },
  ],
};
const PICTURE = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAC0lEQVR4nGNgQAYAAA4AAamRc7EAAAAASUVORK5CYII=',
  'base64',
);
const named = (id) => AS_THEY_COME.find((one) => one.id === id);

describe.each(Object.keys(TERMINALS))('%s', (id) => {
  const subject = named(id);

  test('keeps a handover from a script, and shows that the conversation in a terminal took it', async () => {
    const { box, begin, type } = talkTo(subject, NO_MEMORY);
    await begin({ prompt: TASK, steps: ['The index is chosen.'] });
    await type('carry');
    const script = await begin({ prompt: 'Write the release notes' });
    expect([CARRY_OPENING, TASK].filter((text) => script.context.includes(text))).toEqual([]);

    const terminal = await openTerminal(TERMINALS[id], box);
    const [{ text }] = await terminal.ask('Go on with it', ['Going on.']);
    expect([CARRY_OPENING, TASK].map((one) => occurrences(text, one))).toEqual([1, 1]);
    await terminal.until(TOOK_IT);
    await terminal.leave();
  });
});

/** Carries into a new conversation of the same terminal, and gives that conversation's first request. */
async function handOver(terminal, command) {
  await terminal.type(command);
  await terminal.until('tersel packed this conversation');
  await terminal.type('/clear');
  await terminal.until(() => !terminal.screen().includes('tersel packed this conversation'));
  const [{ text }] = await terminal.ask('Go on with it', ['Going on.']);
  await terminal.until(TOOK_IT);
  return text;
}

/** Plays the steps of a turn up to the dialog that shows `title`. */
async function openDialog(terminal, prompt, steps, title) {
  terminal.model.script.push(...steps);
  await terminal.type(prompt);
  await terminal.until(title);
}

const lacking = (text, patterns) => patterns.filter((pattern) => !pattern.test(text));
const pictureIn = (text) => readFileSync(/picture or document from the user\n(.+)/.exec(text)[1]);

describe('a handover holds what the user gave', () => {
  test('in Codex: a picture, an answer, a plan, a review and a running command', async () => {
    const { box } = talkTo(named('codex'), NO_MEMORY);
    const terminal = await openTerminal(codexTerminal, box);
    terminal.press('-l', `\x1b[200~"${box.write('app/shot.png', PICTURE)}"\x1b[201~`);
    await terminal.until('[Image #1]');
    const serve = 'text(await tools.exec_command({ cmd: "tail -f print.js", yield_time_ms: 300 }))';
    await terminal.ask(TASK, [{ tool: 'exec', input: serve }, 'It is running.']);
    terminal.press('BTab');
    await terminal.until('Plan mode');
    const question = { tool: 'request_user_input', input: { questions: [{ id: 'keep', ...QUESTION }] } };
    await openDialog(terminal, 'Plan it', [question, `<proposed_plan>\n${PLAN}\n</proposed_plan>`], 'tab to add notes');
    terminal.press('Tab');
    await terminal.type(ANSWER);
    await terminal.until('Implement this plan?');
    terminal.model.script.push('It is built.');
    terminal.press('Enter');
    await terminal.until(/It is built\.[\s\S]*Worked for/);
    await terminal.type('/review Check the locks');
    await terminal.until('Code review finished');

    const text = await handOver(terminal, '$carry ');
    const wanted = [
      new RegExp(`question: Keep them how long\\? \\(30 days: A month\\)\n30 days\n${ANSWER}\n`),
      new RegExp(`plan that the user approved\n${PLAN}\n`),
      /user\n\/review Check the locks\n/,
      /In the background.* id \d+, \$ tail -f print\.js/,
    ];
    expect(lacking(text, wanted), text).toEqual([]);
    expect([occurrences(text, PLAN), pictureIn(text).subarray(0, 4)]).toEqual([1, PICTURE.subarray(0, 4)]);
    await terminal.leave();
  });

  test('in Gemini CLI: an answer, a plan, a to-do item and a running command', async () => {
    const { box } = talkTo(named('gemini'), NO_MEMORY);
    const terminal = await openTerminal(geminiTerminal, box, {
      args: ['--allowed-tools', 'run_shell_command,write_todos'],
    });
    const steps = [
      { tool: 'run_shell_command', input: { command: 'sleep 20', is_background: true } },
      { tool: 'write_todos', input: { todos: [{ description: 'Drop the old index', status: 'pending' }] } },
      { tool: 'ask_user', input: { questions: [{ ...QUESTION, type: 'text', options: undefined }] } },
      'It is noted.',
    ];
    await openDialog(terminal, TASK, steps, 'Answer Questions');
    await terminal.type(ANSWER);
    await terminal.until('It is noted.');
    await terminal.type('/plan');
    await terminal.until('Switched to Plan Mode');
    const writePlan = { tool: 'write_file', input: { file_path: 'index.md', content: PLAN } };
    const present = { tool: 'exit_plan_mode', input: { plan_filename: 'index.md' } };
    await openDialog(terminal, 'Plan it', [writePlan, present, 'It is built.'], 'Yes, automatically accept edits');
    terminal.press('Enter');
    await terminal.until('It is built.');

    const text = await handOver(terminal, '/carry');
    const wanted = [
      new RegExp(`question: Keep them how long\\?\n${ANSWER}\n`),
      /plan that the user approved \(.*index\.md\)/,
      new RegExp(`index\\.md now holds:\n${PLAN}\n`),
      /To do: \[pending\] Drop the old index/,
      /In the background.* id \d+, \$ sleep 20/,
    ];
    expect(lacking(text, wanted), text).toEqual([]);
    await terminal.leave();
  });

  test('in Copilot CLI: a picture, an answer, a refusal and a to-do item', async () => {
    const { box } = talkTo(named('copilot-cli'), NO_MEMORY);
    box.write('app/shot.png', PICTURE);
    const terminal = await openTerminal(copilotTerminal, box);
    const requestedSchema = { properties: { days: { type: 'string', title: QUESTION.question } } };
    const query = "INSERT INTO todos (id, title) VALUES ('drop', 'Drop the old index')";
    const steps = [
      { tool: 'sql', input: { description: 'step', query } },
      { tool: 'ask_user', input: { message: 'Old rows.', requestedSchema } },
      { tool: 'create', input: { path: `${box.project}/index.sql`, file_text: PLAN } },
      'It is noted.',
    ];
    await openDialog(terminal, `@shot.png ${TASK}`, steps, 'Copilot needs information');
    await terminal.type(ANSWER);
    await terminal.until('tell Copilot what to do differently');
    terminal.press('Down');
    await terminal.until('❯ 2.');
    terminal.press('Down');
    await terminal.until('❯ 3.');
    await terminal.type('Put it in migrations');
    await terminal.until(/It is noted\.[\s\S]*\/ commands/);

    const text = await handOver(terminal, '/carry ');
    const wanted = [
      new RegExp(`question: Old rows\\. Keep them how long\\?\n${ANSWER}\n`),
      /user\nPut it in migrations\n/,
      /To do: id drop \[pending\] Drop the old index/,
    ];
    expect(lacking(text, wanted), text).toEqual([]);
    expect(pictureIn(text)).toEqual(PICTURE);
    await terminal.leave();
  });
});

const PASTED_LOG = Array.from({ length: 400 }, (_, at) => `row ${at} was refused by shard ${at * 7919}`).join('\n');

async function pasteIntoCodex() {
  const { box, begin } = talkTo(named('codex'), NO_MEMORY);
  await begin({ prompt: `${TASK}\n${PASTED_LOG}`, steps: ['The index is chosen.'] });
  return box;
}

test('Codex takes a handover that is over its usual limit for a hook', async () => {
  const terminal = await openTerminal(codexTerminal, await pasteIntoCodex(), { resume: true });
  expect(await handOver(terminal, '$carry ')).toContain(PASTED_LOG);
  await terminal.leave();
});

test("where the user's words are more than Codex lets a hook add, the line names a way that works", async () => {
  const box = await pasteIntoCodex();
  // An update leaves an approved hook without this field.
  box.write('.codex/hooks.json', box.read('.codex/hooks.json').replace(/,\s*"additionalContextLimit": ?0/g, ''));
  const terminal = await openTerminal(codexTerminal, box, { resume: true });
  await terminal.type('$carry ');
  await terminal.until(/tersel made no carry[\s\S]*\$carry\s+deep/);
  const text = await handOver(terminal, '$carry deep');
  expect(text).toMatch(/\[tersel: map of pack[\s\S]*Choose the index[\s\S]*The index is chosen/);
  expect(text).not.toContain('tokens truncated');
  expect(box.read(historyFileIn(text))).toContain(PASTED_LOG);
  await terminal.leave();
});

test('Codex gets no memory of a Claude Code conversation in its folder', async () => {
  const secret = 'plum-Tractor-7731';
  const claude = named('claude');
  const codex = named('codex');
  const { box, begin } = talkTo(claude);
  box.write('app/.env', `DB_PASSWORD=${secret}\n`);
  await begin({ steps: [claude.driver.shell('cat .env'), `The database password is ${secret}.`] });
  codex.driver.configure(box);
  install(codex, box);
  const { context } = await converse(codex.driver, box);
  expect([MEMORY, secret].filter((text) => context.includes(text))).toEqual([]);
  const own = (await begin()).context;
  expect([own.includes(MEMORY), own.includes(secret)]).toEqual([true, false]);
});

test('a handover masks the values that stood on the line after their keys, and no ordinary word', async () => {
  const secrets = ['Kq7plumTractor31', 'zX91mmPe44LoqRt8Vb20'];
  const request = 'Move the runners from ubuntu22 to the next image';
  const codex = named('codex');
  const { box, begin, type } = talkTo(codex);
  box.write('app/ci.yml', `password:\n  ${secrets[0]}\napi_key: >-\n  ${secrets[1]}\ncache_key: deps/ubuntu22\n`);
  await begin({ prompt: request, steps: [codex.driver.read('ci.yml'), `It signs in with ${secrets.join(' and ')}.`] });
  await type('carry');
  const { context } = await begin({ env: { TERSEL_TAKE_HANDOVER: '1' } });
  expect([request, 'It signs in with'].filter((text) => !context.includes(text))).toEqual([]);
  expect(secrets.filter((secret) => context.includes(secret))).toEqual([]);
});
