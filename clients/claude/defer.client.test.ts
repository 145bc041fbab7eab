import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { NAME_TOKENS } from '../../hooks/levers/deferred-tools/decide.ts';
import { RULES } from '../../rules/text.ts';
import { converse, installFromTarball, makeClientSandbox, runInstalled } from '../../scripts/testing/rig/driver.ts';
import { claudeDriver as claude } from '../../scripts/testing/rig/drivers/claude.ts';
import { firstRequest, requestTokens, toolsOf } from '../../scripts/testing/rig/request-size.ts';
import { openTerminal } from '../../scripts/testing/rig/terminal.ts';
import { DEFERRABLE_TOOLS } from './deferrable.ts';

const ALL = Object.keys(DEFERRABLE_TOOLS);
const savedBy = (tools) => tools.reduce((sum, tool) => sum + DEFERRABLE_TOOLS[tool] - NAME_TOKENS, 0);
const OTHERS = ALL.filter((tool) => tool !== 'ListAgents');
const ECHO = claude.shell('echo hi');
const LOAD = { tool: 'ToolSearch', input: { query: 'select:ListAgents' } };
const CALL = { tool: 'ListAgents', input: {} };

function installed(box = makeClientSandbox()) {
  installFromTarball(box, ['--only', 'claude']);
  return box;
}

const mainOf = ({ requests }) => requests.filter(({ main }) => main);
const listedIn = (request) =>
  ALL.filter((tool) => toolsOf(request).some(({ name, defer_loading }) => name === tool && !defer_loading));
/** Also those that were loaded, or that the client added in the middle of the conversation. */
const definedIn = (request) => ALL.filter((tool) => toolsOf(request).some(({ name }) => name === tool));
const namedIn = ({ text }) => ALL.filter((tool) => text.split('\n').includes(tool));
const creditIn = (box) => JSON.parse(runInstalled(box, ['stats', '--json']).stdout).deferred;

/** The marks for the cache move on with each request, and a text that has one is sent as a block. */
function withoutCacheMarks(value) {
  return JSON.stringify(value, (key, part) => {
    if (key === 'cache_control') return undefined;
    return key === 'content' && typeof part === 'string' ? [{ type: 'text', text: part }] : part;
  });
}

function expectStable(requests) {
  for (const [at, { body }] of requests.slice(1).entries()) {
    const before = requests[at].body;
    expect(withoutCacheMarks(body.tools)).toBe(withoutCacheMarks(before.tools));
    expect(withoutCacheMarks(body.messages.slice(0, before.messages.length))).toBe(withoutCacheMarks(before.messages));
  }
}

test('the first request is at most 65% of a bare one, and names and is credited with what it leaves out', async () => {
  const box = makeClientSandbox();
  const bare = firstRequest(await converse(claude, box));
  for (const tool of toolsOf(bare).filter(({ name }) => ALL.includes(name)))
    expect(countTokens(JSON.stringify(tool)) / DEFERRABLE_TOOLS[tool.name], tool.name).toBeCloseTo(1, 1);
  expect(listedIn(bare)).toEqual(ALL);

  const first = firstRequest(await converse(claude, installed(box)));
  expect([listedIn(first), namedIn(first)]).toEqual([[], ALL]);
  expect(first.text).toContain(RULES.trim());
  expect(first.text).toContain('mcp__plugin_tersel_tersel__');
  expect(requestTokens(first) / requestTokens(bare)).toBeLessThanOrEqual(0.65);
  // The first block is a header that differs from one request to the next.
  expect(first.body.system.slice(1)).toEqual(bare.body.system.slice(1));
  expect(toolsOf(first)).toEqual(toolsOf(bare).filter(({ name }) => !ALL.includes(name)));
  expect(creditIn(box)).toMatchObject({ requests: 1, tokensSaved: savedBy(ALL) });

  const { each } = JSON.parse(runInstalled(box, ['replay', '--json']).stdout);
  expect(each.map(({ saved }) => saved.prefix > 0)).toEqual([false, true]);
});

test('the credit for a later request is within 1% of what it really lacks', async () => {
  const box = installed();
  const listed = await converse(claude, box, { steps: [ECHO], env: { TERSEL_DEFER_TOOLS: '0', TERSEL_MEMORY: '0' } });
  const deferred = await converse(claude, box, { steps: [ECHO], env: { TERSEL_MEMORY: '0' } });
  const lacking = requestTokens(mainOf(listed)[1]) - requestTokens(mainOf(deferred)[1]);
  const { requests, tokensSaved } = creditIn(box);
  expect(Math.abs(tokensSaved / requests - lacking) / lacking).toBeLessThan(0.01);
});

test('a deferred tool loads and runs, is charged for, and stays in the next conversation', async () => {
  const box = installed();
  const { results, requests } = await converse(claude, box, { steps: [LOAD, CALL] });
  expect(results.map(({ isError }) => isError)).toEqual([false, false]);
  expect(requests.map(definedIn)).toEqual([[], ['ListAgents'], ['ListAgents']]);
  expect(listedIn(firstRequest(await converse(claude, box, { resume: true })))).toEqual([]);
  const tokensNotSent = 3 * savedBy(ALL) - 2 * DEFERRABLE_TOOLS.ListAgents;
  expect(creditIn(box)).toMatchObject({ requests: 3, tokensNotSent, loads: 1, loadTokens: 3000 });
  expect(listedIn(firstRequest(await converse(claude, box)))).toEqual(['ListAgents']);
});

test('a tool that was called before the install stays, and a conversation from then changes only when it is compacted', async () => {
  const box = makeClientSandbox();
  await converse(claude, box, { steps: [CALL] });
  const resumed = firstRequest(await converse(claude, installed(box), { resume: true }));
  expect([listedIn(resumed), creditIn(box).requests]).toEqual([ALL, 0]);
  await converse(claude, box, { resume: true, prompt: '/compact' });
  const compacted = firstRequest(await converse(claude, box, { resume: true }));
  expect([definedIn(compacted), namedIn(compacted)]).toEqual([['ListAgents'], OTHERS]);
  expect(creditIn(box).tokensSaved).toBe(savedBy(OTHERS));
  const first = firstRequest(await converse(claude, box));
  expect([listedIn(first), namedIn(first)]).toEqual([['ListAgents'], OTHERS]);
});

test('the choice holds across --continue, the switch, the setting, a lost state, a fork, a carry and /compact', async () => {
  const box = installed();
  const goOn = (turn) => converse(claude, box, { resume: true, ...turn });
  box.write('app/long', 'plain words\n'.repeat(2000));
  const turns = [await converse(claude, box), await goOn({ steps: [claude.shell('cat long'), ECHO] })];
  await goOn({ prompt: '/toggle off' });
  turns.push(await goOn({ steps: [ECHO], env: { TERSEL_DEFER_TOOLS: '0' } }));
  expect(creditIn(box).requests).toBe(6);
  await goOn({ prompt: '/toggle on' });
  turns.push(await goOn({ args: ['--fork-session'] }));
  rmSync(join(box.home, '.local/state'), { recursive: true });
  turns.push(await goOn());
  expectStable(turns.flatMap(mainOf));

  await converse(claude, box, { steps: [claude.shell('cat long'), ECHO] });
  for (const prompt of ['/carry deep', '/compact']) {
    await goOn({ prompt });
    const after = firstRequest(await goOn());
    expect([after.results, definedIn(after), namedIn(after)], prompt).toEqual([[], [], ALL]);
  }
});

test('a subagent gets the names and is credited, unless it has no tool search', async () => {
  const box = installed();
  box.write('.claude/agents/narrow.md', '---\nname: narrow\ndescription: d\ntools: Read, ReportFindings\n---\nReview.');
  const general = claude.subagent('SUBTASK');
  const narrow = { ...general, input: { ...general.input, subagent_type: 'narrow' } };
  const steps = [general, 'found it', narrow, 'found it'];
  const [, inGeneral, , inNarrow] = mainOf(await converse(claude, box, { steps, args: ['--allowedTools', 'Agent'] }));
  expect([listedIn(inGeneral), namedIn(inGeneral)]).toEqual([[], ['ReportFindings', 'ListAgents']]);
  expect([listedIn(inNarrow), namedIn(inNarrow)]).toEqual([['ReportFindings'], []]);
  const tokensSaved = 3 * savedBy(ALL) + savedBy(namedIn(inGeneral));
  expect(creditIn(box)).toMatchObject({ requests: 4, tokensSaved });
});

test('a tool that the user has denied is neither named nor credited', async () => {
  const box = installed();
  const first = firstRequest(await converse(claude, box, { args: ['--disallowedTools', 'ListAgents'] }));
  expect(namedIn(first)).toEqual(OTHERS);
  expect(creditIn(box).tokensSaved).toBe(savedBy(OTHERS));
});

test('with the setting, tersel, the tool search or the module off, every tool stays and nothing is credited', async () => {
  const box = installed();
  const turns = [
    { env: { TERSEL_DEFER_TOOLS: 'false' } },
    { env: { TERSEL_DEFAULT_MODE: 'off' } },
    { env: { ENABLE_TOOL_SEARCH: 'false' } },
    { env: { ENABLE_TOOL_SEARCH: 'auto' } },
    { env: { CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1' } },
    { args: ['--disallowedTools', 'ToolSearch'] },
    { args: ['--model', 'claude-3-5-haiku-20241022'] },
  ];
  for (const turn of turns) {
    const last = mainOf(await converse(claude, box, { ...turn, steps: [ECHO] })).at(-1);
    expect([listedIn(last), namedIn(last)], JSON.stringify(turn)).toEqual([ALL, []]);
  }
  const hooks = '.claude/skills/tersel/hooks/hooks.json';
  box.write(hooks, JSON.stringify({ ...JSON.parse(box.read(hooks)), modules: undefined }));
  const scriptsOnly = firstRequest(await converse(claude, box));
  expect([listedIn(scriptsOnly), scriptsOnly.text.includes(RULES.trim())]).toEqual([ALL, true]);
  expect(creditIn(box).requests).toBe(0);
});

test('at a terminal it is at most 65% too, and holds through a carry, /clear and a resume', async () => {
  const box = makeClientSandbox();
  box.write('.config/tersel/config.json', '{"memory":false}');
  const without = await openTerminal(claude, box);
  const [bare] = await without.ask('hello', ['answer one']);
  await without.leave();

  const terminal = await openTerminal(claude, installed(box));
  // A carry is declined unless it is clearly smaller than the history.
  box.write('app/long', 'plain words\n'.repeat(2000));
  const [first] = await terminal.ask('hello', [claude.shell('cat long'), ECHO, 'answer two']);
  expect([listedIn(first), namedIn(first)]).toEqual([[], ALL]);
  expect(requestTokens(first) / requestTokens(bare)).toBeLessThanOrEqual(0.65);
  await terminal.type('/carry deep');
  await terminal.until(/carried/i);
  const [carried] = await terminal.ask('go on', ['answer three']);
  expect([definedIn(carried), namedIn(carried)]).toEqual([[], ALL]);

  await terminal.ask('who is there', [LOAD, CALL, 'answer four']);
  await terminal.until(() => creditIn(box).loads === 1);
  await terminal.type('/clear');
  await terminal.until(() => !terminal.screen().includes('answer four'));
  const [cleared] = await terminal.ask('hello again', ['answer five']);
  expect([definedIn(cleared), namedIn(cleared)]).toEqual([['ListAgents'], OTHERS]);
  await terminal.leave();

  const resumed = await openTerminal(claude, box, { resume: true });
  expectStable([cleared, ...(await resumed.ask('once more', ['answer six']))]);
  await resumed.leave();
  expect(creditIn(box).requests).toBe(8);
});
