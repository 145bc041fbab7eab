import { readFileSync, utimesSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../hooks/platform/time.ts';
import { RULES } from '../../rules/text.ts';
import { converse, installFromTarball, makeClientSandbox, runInstalled } from '../../scripts/testing/rig/driver.ts';
import { claudeDriver as claude } from '../../scripts/testing/rig/drivers/claude.ts';
import { firstRequest, requestTokens, toolsOf } from '../../scripts/testing/rig/request-size.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';
import { findTranscripts } from '../shared/transcripts/find.ts';
import { DEFERRED_BY_CONSENT } from './deferrable.ts';

const AGENT_LIST = 'Available agent types';
const LOAD = { tool: 'ToolSearch', input: { query: 'select:Agent' } };
const args = ['--allowedTools', 'Agent'];
const general = claude.subagent('SUBTASK');
const explore = (more = {}) => ({ ...general, input: { ...general.input, subagent_type: 'Explore', ...more } });
const listsIn = ({ body }) => JSON.stringify(body.messages).split(AGENT_LIST).length - 1;
const mainOf = ({ requests }) => requests.filter(({ main }) => main);

function tersel(box, ...words) {
  const { status, stdout, stderr } = runInstalled(box, [...words, '--json']);
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Installs over the one real conversation and four older copies, which is the least history that `trim` goes by. */
function installWithHistory(box) {
  const [{ path, id }] = findTranscripts(box.machine);
  const time = new Date(Date.now() - 8 * DAY_MS);
  for (const copy of [1, 2, 3, 4]) utimesSync(box.write(path.replace(id, id + copy), readFileSync(path)), time, time);
  installFromTarball(box, ['--only', 'claude']);
}

async function firstAtTerminal(box) {
  const terminal = await openTerminal(claude, box);
  const [first] = await terminal.ask('hello', ['the answer']);
  await terminal.leave();
  return first;
}

const firstHeadless = async (box) => firstRequest(await converse(claude, box));

test.each([
  ['without a terminal', firstHeadless],
  ['at a terminal', firstAtTerminal],
])(
  '%s, the first request after a trim is at most 0.48 of a bare one, and an undo restores it',
  async (where, firstIn) => {
    const box = makeClientSandbox();
    box.write('.config/tersel/config.json', '{"memory":false}');
    const bare = await firstIn(box);
    for (const tool of toolsOf(bare).filter(({ name }) => name in DEFERRED_BY_CONSENT))
      expect(Math.abs(countTokens(JSON.stringify(tool)) / DEFERRED_BY_CONSENT[tool.name] - 1)).toBeLessThan(0.11);
    installWithHistory(box);
    const installed = await firstIn(box);
    const [{ proposals }] = tersel(box, 'trim', '--yes').clients;
    expect(proposals.find(({ name }) => name === 'Agent').dollars).toBeGreaterThan(0);

    const trimmed = await firstIn(box);
    const sizes = [bare, installed, trimmed].map(requestTokens);
    console.log(`${where}: ${sizes.join(', ')} tokens when bare, installed and trimmed`);
    expect(trimmed.text).toContain(RULES.trim());
    expect(sizes[2] / sizes[0]).toBeLessThanOrEqual(0.48);
    expect(tersel(box, 'stats').byLever.find(({ lever }) => lever === 'trim').dollarsSaved).toBeGreaterThan(0);

    tersel(box, 'trim', '--undo');
    const undone = await firstIn(box);
    expect([toolsOf(undone), listsIn(undone)]).toEqual([toolsOf(installed), 1]);
    expect(box.read('.config/tersel/config.json')).toBe('{"memory":false}');
  },
);

test('the list of agents comes with Agent: at once, after a resume, a compaction or a fork', async () => {
  const box = makeClientSandbox();
  box.write('.claude/agents/mine.md', '---\nname: mine\ndescription: Reviews the ledger\n---\nReview.');
  await converse(claude, box);
  installWithHistory(box);
  tersel(box, 'trim', '--yes', 'Agent');
  const load = async (turn = {}) => mainOf(await converse(claude, box, { steps: [LOAD], ...turn })).map(listsIn);

  expect(await load()).toEqual([0, 1]);
  await converse(claude, box, { resume: true, prompt: '/compact' });
  expect(listsIn(firstRequest(await converse(claude, box, { resume: true })))).toBe(1);

  await converse(claude, box);
  await converse(claude, box, { resume: true, prompt: '/compact' });
  expect(await load({ resume: true })).toEqual([0, 1]);
  await converse(claude, box);
  expect(await load({ resume: true, args: ['--fork-session'] })).toEqual([0, 1]);

  await converse(claude, box);
  const used = await converse(claude, box, { resume: true, steps: [LOAD, general, 'found it'], args });
  expect(mainOf(used)[1].text).toContain('mine: Reviews the ledger');
  expect(JSON.stringify(used.requests.at(-1).body.messages.at(-1))).toContain('found it');
  const next = await firstHeadless(box);
  expect([toolsOf(next).some(({ name }) => name === 'Agent'), listsIn(next)]).toEqual([true, 1]);
});

test('the list of agents still waits after a carry, and then comes once', async () => {
  const box = makeClientSandbox();
  await converse(claude, box);
  installWithHistory(box);
  tersel(box, 'trim', '--yes', 'Agent');
  box.write('app/long', 'plain words\n'.repeat(2000));
  await converse(claude, box, { steps: [claude.shell('cat long'), claude.shell('echo hi')] });
  await converse(claude, box, { resume: true, prompt: '/carry deep' });
  const after = mainOf(await converse(claude, box, { resume: true, steps: [LOAD] }));
  expect([after[0].results, after.map(listsIn)]).toEqual([[], [0, 1]]);
});

test('only a search for which nobody named a model runs on the cheaper one', async () => {
  const box = makeClientSandbox();
  const modelOf = async (step, env = {}) =>
    mainOf(await converse(claude, box, { steps: [step, 'found it'], args, env }))[1].body.model;
  const inherited = await modelOf(explore());
  installWithHistory(box);
  expect(await modelOf(explore())).toBe(inherited);
  const [{ proposals }] = tersel(box, 'trim', '--yes', 'search-model').clients;
  expect(proposals[0].dollars).toBeGreaterThan(0);

  expect(await modelOf(explore())).toBe('claude-haiku-5-5');
  expect(await modelOf(general)).toBe(inherited);
  expect(await modelOf(explore({ model: 'sonnet' }))).toMatch(/sonnet/);
  expect(await modelOf(explore(), { CLAUDE_CODE_SUBAGENT_MODEL: 'sonnet' })).not.toMatch(/haiku/);
  expect(await modelOf(explore(), { TERSEL_DEFAULT_MODE: 'off' })).toBe(inherited);
  box.write('.claude/agents/Explore.md', '---\nname: Explore\ndescription: Mine\n---\nSearch.');
  expect(await modelOf(explore())).toBe(inherited);
});
