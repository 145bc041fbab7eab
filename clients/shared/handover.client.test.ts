import { describe, expect, test } from 'vitest';
import { CARRY_OPENING } from '../../hooks/history/carry/opening.ts';
import { converse } from '../../scripts/testing/rig/driver.ts';
import { codexTerminal } from '../../scripts/testing/rig/drivers/codex.ts';
import { copilotTerminal } from '../../scripts/testing/rig/drivers/copilot-cli.ts';
import { geminiTerminal } from '../../scripts/testing/rig/drivers/gemini.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { AS_THEY_COME, install, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';

const TERMINALS = { codex: codexTerminal, gemini: geminiTerminal, 'copilot-cli': copilotTerminal };
const TOOK_IT = 'starts from the carry of your last one';
const MEMORY = '[tersel: last conversation here';
const TASK = 'Choose the index';
const named = (id) => AS_THEY_COME.find((one) => one.id === id);

describe.each(Object.keys(TERMINALS))('%s', (id) => {
  const subject = named(id);

  test('keeps a handover from a script, and shows that the conversation in a terminal took it', async () => {
    const { box, begin, type } = talkTo(subject);
    await begin({ prompt: TASK, steps: ['The index is chosen.'] });
    await type('carry');
    const script = await begin({ prompt: 'Write the release notes' });
    expect([CARRY_OPENING, TASK].filter((text) => script.context.includes(text))).toEqual([]);

    const terminal = await openTerminal(TERMINALS[id], box);
    const [{ text }] = await terminal.ask('Go on with it', ['Going on.']);
    expect([CARRY_OPENING, TASK].map((one) => occurrences(text, one))).toEqual([1, 1]);
    await terminal.until(TOOK_IT);
  });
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
