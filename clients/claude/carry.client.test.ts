import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CARRY_OPENING } from '../../hooks/history/carry/opening.ts';
import { RULES_TITLE } from '../../rules/text.ts';
import {
  CARRIED,
  DECISION,
  decide,
  FEW_PARTS,
  FIRST_TASK,
  historyFileIn,
  OLD_FACT,
  readParts,
} from '../../scripts/testing/rig/long-conversation.ts';
import { occurrences } from '../../scripts/testing/rig/samples.ts';
import { openStream } from '../../scripts/testing/rig/stream.ts';
import { AS_THEY_COME, talkTo } from '../../scripts/testing/rig/subjects.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';

/** What is particular to Claude Code. `clients/shared/carry.client.test.ts` has what every client must do. */

const claude = AS_THEY_COME.find(({ id }) => id === 'claude');
const { driver } = claude;
const MEMORY = 'Amounts in this folder are in cents';
const SKILL = 'Deploy on weekdays only';
const SKILL_LIST = 'The following skills are available';
/** For a memory, a large transcript is packed in the background at exit, while its sandbox is being removed. */
const start = (settings) => talkTo(claude, { memory: false, ...settings });
const counts = (text, parts) => parts.map((part) => occurrences(text, part));
const summariesIn = ({ requests }) => requests.filter(({ main, text }) => !main && text.includes('detailed summary'));
const grep = (context) => driver.shell(`grep "staging port" "${historyFileIn(context)}"`);

/** A conversation of about 120,000 tokens, in too few requests to be carried while the cache is warm. */
async function talkLong(talk, before = []) {
  const [task, choice] = decide();
  await talk.begin({ ...task, measures: true });
  const steps = [...before, ...readParts(driver, talk.box, FEW_PARTS)];
  return talk.goOn({ prompt: choice.prompt, steps, measures: true });
}

function backdate(box) {
  const [project] = readdirSync(join(box.home, '.claude/projects'));
  const folder = join('.claude/projects', project);
  for (const name of readdirSync(join(box.home, folder)).filter((one) => one.endsWith('.jsonl'))) {
    const earlier = (time) => new Date(Date.parse(time) - 3 * 3_600_000).toISOString();
    box.write(join(folder, name), box.read(join(folder, name)).replace(/(?<="timestamp":")[^"]+/g, earlier));
  }
}

test('/carry keeps the first task and what was attached, also in a fork, and /carry deep only the map', async () => {
  const talk = start();
  const { box, goOn, type } = talk;
  box.write('app/billing/CLAUDE.md', `${MEMORY}\n`);
  box.write('.claude/skills/deploy/SKILL.md', `---\nname: deploy\ndescription: Deploys\n---\n${SKILL}\n`);
  const attaching = [driver.read(box.write('app/billing/rate', '7')), { tool: 'Skill', input: { skill: 'deploy' } }];
  const once = [CARRY_OPENING, RULES_TITLE, DECISION, MEMORY, SKILL, SKILL_LIST];
  expect(counts((await talkLong(talk, attaching)).context, once)).toEqual([0, 1, 1, 1, 1, 1]);

  const carried = await type('carry');
  expect(carried.requests).toEqual([]);
  const { context } = await goOn({ steps: [attaching[0], 'Still 7.'] });
  expect(counts(context, [...once, OLD_FACT, 'working state of pack'])).toEqual([1, 1, 1, 1, 1, 1, 0, 0]);
  expect(context).toContain(FIRST_TASK);

  const fork = await goOn({ prompt: 'Only in the fork', args: ['--fork-session'], steps: [grep(context)] });
  expect(fork.results.at(-1).text).toContain(OLD_FACT);
  await goOn({ steps: readParts(driver, box, FEW_PARTS), measures: true });
  await type('carry');
  const again = await goOn();
  expect(counts(again.context, [...once, 'Only in the fork'])).toEqual([1, 1, 1, 1, 1, 1, 1]);
  expect(again.context).toContain(FIRST_TASK);

  await type('carry deep');
  const deep = await goOn();
  expect(counts(deep.context, ['[tersel: map of pack', CARRY_OPENING, RULES_TITLE])).toEqual([1, 0, 1]);
  expect((await goOn({ steps: [grep(deep.context)] })).results.at(-1).text).toContain(OLD_FACT);
});

test('a cold conversation is carried on resume, in one line, and a prompt typed at once is kept', async () => {
  const { box } = start();
  const first = await openTerminal(driver, box);
  await first.ask(FIRST_TASK, readParts(driver, box, FEW_PARTS));
  await first.leave();
  backdate(box);
  const terminal = await openTerminal(driver, box, { resume: true });
  const [next] = await terminal.ask('Typed at once', ['Heard.']);
  expect(counts(next.text, [CARRY_OPENING, RULES_TITLE, 'Typed at once', OLD_FACT])).toEqual([1, 1, 1, 0]);
  const noise = [CARRIED, '§', '/compact', '❯ /carry', '[tersel: '];
  expect(counts(terminal.screen(true), noise)).toEqual([1, 0, 0, 0, 0]);
  await terminal.leave();

  // Without the full-screen renderer, what is drawn before the module has loaded stays in the scrollback.
  const resumed = await openTerminal(driver, box, { resume: true, env: { CLAUDE_CODE_NO_FLICKER: '0' } });
  await resumed.until('Heard.');
  expect(counts(resumed.screen(true), noise)).toEqual([1, 0, 0, 0, 0]);
  // Until the next row is written, the transcript does not show a rewind.
  await resumed.ask('Read them again', [...readParts(driver, box, FEW_PARTS).slice(0, -1), 'Read again.']);
  await resumed.ask('Drop the orders table', ['The table is gone.']);
  await driver.interactive.rewind(resumed);
  await resumed.type('/carry');
  await resumed.until(/puts it back\.\s*$/m);
  const [last] = await resumed.ask('Go on', ['Going on.']);
  expect(counts(last.text, [CARRY_OPENING, RULES_TITLE, 'Typed at once', 'orders table'])).toEqual([1, 1, 1, 0]);
  expect([terminal, resumed].flatMap(({ model }) => summariesIn(model))).toEqual([]);
});

test.each([[[]], [['--model', 'claude-sonnet-4-5']]])(
  '"always" carries within a headless turn, again and again, and leaves no threshold behind %j',
  async (args) => {
    const { box, begin } = start({ carry: 'always', carryTokens: 10_000 });
    const parts = readParts(driver, box, FEW_PARTS).slice(0, -1);
    const variables = driver.shell(
      'node -p "Object.keys(process.env).filter((name) => /COMPACT/.test(name)).length + \' thresholds\'"',
    );
    const run = await begin({
      prompt: FIRST_TASK,
      steps: [...parts, ...parts, variables, 'Finished.'],
      args,
      measures: true,
    });
    const carried = run.requests.filter(({ main, results }, at) => main && at > 0 && results.length === 0);
    expect(carried.length).toBeGreaterThanOrEqual(3);
    for (const { text } of carried) {
      expect(counts(text, [CARRY_OPENING, RULES_TITLE, SKILL_LIST, 'Primary working directory'])).toEqual([1, 1, 1, 1]);
      expect(text).toContain(FIRST_TASK);
    }
    expect([run.stdout.trim(), summariesIn(run)]).toEqual(['Finished.', []]);
    expect(run.context).toMatch(/^0 thresholds$/m);
  },
);

test('a headless run is left alone by default, and with "always" a failed carry costs no summary', async () => {
  const talk = start();
  const { box, goOn } = talk;
  await talkLong(talk);
  backdate(box);
  expect(counts((await goOn({ measures: true })).context, [CARRY_OPENING, OLD_FACT])).toEqual([0, 1]);

  const always = { env: { TERSEL_CARRY: 'always' }, measures: true };
  box.write('.local/share/tersel/packs', 'in the way');
  backdate(box);
  const failed = await goOn({ ...always, steps: [driver.subagent('Look around'), 'Nothing.', 'Finished.'] });
  expect([counts(failed.context, [CARRY_OPENING, OLD_FACT, RULES_TITLE]), summariesIn(failed)]).toEqual([
    [0, 1, 1],
    [],
  ]);
  expect(box.read('.local/state/tersel/errors.jsonl')).toContain('packs');

  box.run([
    'rm',
    '-r',
    join(box.home, '.local/share/tersel/packs'),
    join(box.home, '.local/state/tersel/conversations'),
  ]);
  backdate(box);
  const { context } = await goOn({ ...always, prompt: 'The first prompt of the run' });
  const once = [CARRY_OPENING, RULES_TITLE, DECISION, 'The first prompt of the run'];
  expect(counts(context, [...once, OLD_FACT])).toEqual([1, 1, 1, 1, 0]);
});

test('without the module, /carry hands over to the next conversation', async () => {
  const talk = start();
  const { box, begin, goOn, type } = talk;
  const hooks = '.claude/skills/tersel/hooks/hooks.json';
  box.write(hooks, JSON.stringify({ ...JSON.parse(box.read(hooks)), modules: undefined }));
  await talkLong(talk);
  expect((await type('carry')).requests).toEqual([]);
  const { context } = await begin({ env: { TERSEL_TAKE_HANDOVER: '1' } });
  expect(counts(context, [CARRY_OPENING, RULES_TITLE, DECISION, OLD_FACT])).toEqual([1, 1, 1, 0]);
  expect((await goOn({ steps: [grep(context)] })).results.at(-1).text).toContain(OLD_FACT);
});

test("the working state after the client's own compaction names a file that the model reads unasked", async () => {
  const { box, begin, goOn, type } = start();
  await begin({ steps: [driver.read(box.write('app/fact', OLD_FACT))] });
  await type('compact');
  const { context } = await goOn();
  expect(counts(context, ['working state of pack', OLD_FACT])).toEqual([1, 0]);
  expect((await goOn({ steps: [driver.read(historyFileIn(context))] })).results.at(-1).text).toContain(OLD_FACT);
});

test('a message typed just before a carry within a turn is kept, and the next carry brings the listings back', async () => {
  const { box } = start({ carry: 'always', carryTokens: 10_000 });
  const terminal = await openTerminal(driver, box);
  const [first, ...rest] = readParts(driver, box, FEW_PARTS).slice(0, -1);
  // Results that the model has not seen cannot be folded, so the first carry comes after the second call.
  const batch = { ...first, alongside: rest.slice(0, 4) };
  const interject = async () => {
    await terminal.type('Keep the old export');
    return rest[4];
  };
  const [, , carried] = await terminal.ask(FIRST_TASK, [batch, interject, ...rest.slice(5, 8), 'All read.']);
  expect(counts(carried.text, [CARRY_OPENING, RULES_TITLE, 'Keep the old export'])).toEqual([1, 1, 1]);

  await terminal.until(() => occurrences(terminal.screen(true), CARRIED) === 2);
  const [next] = await terminal.ask('Go on', ['Going on.']);
  const once = [CARRY_OPENING, RULES_TITLE, SKILL_LIST, 'Keep the old export'];
  expect(counts(next.text, [...once, OLD_FACT])).toEqual([1, 1, 1, 1, 0]);
  expect([terminal.screen(true).includes('§'), summariesIn(terminal.model)]).toEqual([false, []]);
});

test('the desktop app is carried between prompts, with one result for each, and can undo and carry by hand', async () => {
  const { box } = start();
  const app = await openStream(box);
  await app.ask(FIRST_TASK, readParts(driver, box));
  box.write('app/rates.txt', MEMORY);
  const opened = 'The user opened the file cart.ts in the IDE.';
  const prompt = [`<ide_opened_file>${opened}</ide_opened_file>`, 'Compare this file with @rates.txt'];
  const [carried] = await app.ask(prompt, ['Compared.']);
  const once = [CARRY_OPENING, RULES_TITLE, SKILL_LIST, FIRST_TASK, prompt[1], opened, MEMORY];
  expect(counts(carried.text, [...once, OLD_FACT])).toEqual([1, 1, 1, 1, 1, 1, 1, 0]);
  await app.ask('Go on', ['Going on.']);
  expect(app.results).toEqual(['All parts are read.', 'Compared.', 'Going on.']);
  expect(app.shown).toEqual([expect.stringContaining(CARRIED)]);

  // The compaction that a command starts has an empty result of its own.
  await app.ask('/carry undo', [], 2);
  const [restored] = await app.ask('Once more', ['Again.']);
  expect(counts(restored.text, [CARRY_OPENING, RULES_TITLE, prompt[1], OLD_FACT])).toEqual([0, 1, 1, 1]);
  await app.ask('/carry', [], 2);
  const [byHand] = await app.ask('And last', ['Finished.']);
  expect(counts(byHand.text, [CARRY_OPENING, RULES_TITLE, 'Once more', OLD_FACT])).toEqual([1, 1, 1, 0]);
  await app.leave();
  expect([app.results.length, summariesIn(app.model)]).toEqual([9, []]);
});

test('a cold conversation is carried on resume in the editor, but not in the SDK or in a run nested in an app', async () => {
  const { box } = start();
  const first = await openStream(box);
  const printing = driver.shell('node -p "process.env.CLAUDE_CODE_CHILD_SESSION"');
  const [, { results }] = await first.ask(FIRST_TASK, [printing, ...readParts(driver, box, FEW_PARTS)]);
  await first.leave();
  const resume = async (env) => {
    backdate(box);
    const app = await openStream(box, { resume: true, env });
    const requests = await app.ask('Go on', ['Going on.']);
    await app.leave();
    expect([app.results, requests.length]).toEqual([['Going on.'], 1]);
    return counts(requests[0].text, [CARRY_OPENING, OLD_FACT]);
  };
  expect(await resume({ CLAUDE_CODE_ENTRYPOINT: 'sdk-ts' })).toEqual([0, 1]);
  expect(await resume({ CLAUDE_CODE_CHILD_SESSION: results[0].text.trim() })).toEqual([0, 1]);
  expect(await resume({ CLAUDE_CODE_ENTRYPOINT: 'claude-vscode' })).toEqual([1, 0]);
});
