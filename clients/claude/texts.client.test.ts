import { expect, test } from 'vitest';
import { REMINDER, RULES, RULES_TITLE } from '../../rules/text.ts';
import { converse, installFromTarball, makeClientSandbox, runInstalled } from '../../scripts/testing/rig/driver.ts';
import { claudeDriver as claude } from '../../scripts/testing/rig/drivers/claude.ts';
import { firstRequest, requestTokens } from '../../scripts/testing/rig/request-size.ts';
import { SHORT_TEXTS } from './short-texts.ts';

const ENTRIES = SHORT_TEXTS.filter(({ kind }) => kind === 'listing');
const ECHO = claude.shell('echo hi');

function installed(box = makeClientSandbox()) {
  installFromTarball(box, ['--only', 'claude']);
  return box;
}

const wholeIn = ({ text }) =>
  ENTRIES.filter(({ opening, short }) => text.includes(opening) && !text.includes(short)).map(({ use }) => use);
const jsonOf = (box, command) => JSON.parse(runInstalled(box, [command, '--json']).stdout);
const creditOf = (box, id) => jsonOf(box, 'stats').byLever.find(({ lever }) => lever === id).netTokensSaved;

function subagent(type) {
  const call = claude.subagent('SUBTASK');
  return { ...call, input: { ...call.input, subagent_type: type } };
}

/** The first request of a subagent of each type. */
async function openingsOf(box, types) {
  const steps = types.flatMap((type) => [subagent(type), 'found it']);
  const { requests } = await converse(claude, box, { steps, args: ['--allowedTools', 'Agent'] });
  return requests.filter(({ main }) => main).filter((_, at) => at % 2 === 1);
}

test("bundled entries are short, the user's own stay whole, and the saving is credited and simulated", async () => {
  const box = makeClientSandbox();
  box.write('.claude/skills/run/SKILL.md', '---\nname: run\ndescription: My own runner. It says more.\n---\nRun.');
  await converse(claude, box);
  const whole = firstRequest(await converse(claude, installed(box), { env: { TERSEL_SHORT_LISTINGS: '0' } }));
  const short = firstRequest(await converse(claude, box, { env: { TERSEL_MEMORY: '0' } }));
  expect(wholeIn(whole)).toHaveLength(ENTRIES.length - 1);
  expect(wholeIn(short)).toEqual(['skill:run']);
  expect(short.text).toContain('- run: My own runner. It says more.\n');
  expect(creditOf(box, 'listings') / (requestTokens(whole) - requestTokens(short))).toBeCloseTo(1, 0.6);
  expect(jsonOf(box, 'replay').each.map(({ saved }) => saved.listings > 0)).toEqual([false, true, true]);
  expect([short.text.includes(REMINDER), short.text.includes(`context: ${REMINDER}`)]).toEqual([true, false]);
});

test('a short entry still runs, and is whole from the next conversation on', async () => {
  const box = installed();
  const steps = [{ tool: 'Skill', input: { skill: 'dataviz' } }, subagent('Plan'), 'a plan'];
  const { results } = await converse(claude, box, { steps, args: ['--allowedTools', 'Skill,Agent'] });
  expect(results.map(({ isError }) => isError)).toEqual([false, false]);
  await converse(claude, box, { resume: true, prompt: '/compact' });
  expect(wholeIn(firstRequest(await converse(claude, box, { resume: true })))).toEqual([]);
  await converse(claude, box, { prompt: '/simplify' });
  expect(wholeIn(firstRequest(await converse(claude, box)))).toEqual(['skill:dataviz', 'skill:simplify', 'agent:Plan']);
});

test('a listing that was sent whole stays so after a resume, until a compaction', async () => {
  const box = makeClientSandbox();
  const before = wholeIn(firstRequest(await converse(claude, box)));
  expect(wholeIn(firstRequest(await converse(claude, installed(box), { resume: true })))).toEqual(before);
  await converse(claude, box, { resume: true, prompt: '/compact' });
  expect(wholeIn(firstRequest(await converse(claude, box, { resume: true })))).toEqual([]);
});

test("no subagent's first request is larger than without tersel, and each gets the rules that apply", async () => {
  const box = makeClientSandbox();
  box.write('.claude/agents/narrow.md', '---\nname: narrow\ndescription: d\ntools: Read, Edit\n---\nFix.');
  box.write('.claude/agents/skilled.md', '---\nname: skilled\ndescription: d\ntools: Edit, Skill\n---\nFix.');
  const narrow = ['statusline-setup', 'narrow'];
  const types = ['general-purpose', 'claude', 'skilled', 'Explore', 'Plan', ...narrow];
  const bare = await openingsOf(box, types);
  const openings = await openingsOf(installed(box), types);

  const having = (part) => types.filter((_, at) => openings[at].text.includes(part));
  expect(having(RULES.trim())).toEqual(['general-purpose', 'claude', 'skilled']);
  expect(having(RULES_TITLE)).toEqual(types.filter((type) => !narrow.includes(type)));
  // The first block of the system prompt is a header that differs from one request to the next.
  const sizeOf = (request) =>
    requestTokens({ ...request, text: request.text.replace(request.body.system[0].text, '') });
  expect(types.filter((_, at) => sizeOf(openings[at]) > sizeOf(bare[at]))).toEqual([]);
});

test("notices are short, and keep the user's lines", async () => {
  const box = installed();
  const file = box.write('app/a.txt', 'one\n');
  const edit = claude.interactive.edit(file, 'one', 'two');
  const steps = [claude.read(file), edit, claude.shell('sleep 1; printf three >> a.txt'), ...Array(11).fill(ECHO)];
  const [tasks, todos, changed] = SHORT_TEXTS.filter(({ kind }) => kind === 'notice');
  const env = { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' };
  const args = ['--allowedTools', 'Bash,Edit'];
  const { context } = await converse(claude, box, { steps, env, args });
  expect(context).toContain(tasks.short);
  expect(context).toContain(`a.txt${changed.short}\n1\ttwo\n2\tthree`);
  expect(creditOf(box, 'notices')).toBeGreaterThan(50);

  const older = { ...env, CLAUDE_CODE_ENABLE_TASKS: '0' };
  expect((await converse(claude, box, { steps: steps.slice(3), env: older })).context).toContain(todos.short);
  const off = await converse(claude, box, { steps: steps.slice(3), env: { ...env, TERSEL_SHORT_NOTICES: '0' } });
  expect(off.context).toContain(tasks.opening);
  expect((await converse(claude, box, { resume: true, env })).context).not.toContain(tasks.short);
  expect(jsonOf(box, 'replay').each.map(({ saved }) => saved.notices > 0)).toEqual([true, false, false]);
});
