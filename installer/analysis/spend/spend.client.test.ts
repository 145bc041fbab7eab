import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { converse, installFromTarball, makeClientSandbox } from '../../../scripts/testing/rig/driver.ts';
import { claudeDriver } from '../../../scripts/testing/rig/drivers/claude.ts';
import { clineTerminal } from '../../../scripts/testing/rig/drivers/cline.ts';
import { codexDirectDriver } from '../../../scripts/testing/rig/drivers/codex.ts';
import { geminiDriver } from '../../../scripts/testing/rig/drivers/gemini.ts';
import { kiloDriver } from '../../../scripts/testing/rig/drivers/kilo.ts';
import { opencodeDriver } from '../../../scripts/testing/rig/drivers/opencode.ts';
import { opencode2Driver } from '../../../scripts/testing/rig/drivers/opencode-2.ts';
import { openTerminal } from '../../../scripts/testing/rig/terminal.ts';
import { readTotals } from './totals-file.ts';

const replayIn = (box) => JSON.parse(box.tersel(['replay', '--json']).stdout);

const counts = (input, written, read, output) => ({
  input_tokens: input,
  cache_creation_input_tokens: written,
  cache_creation: { ephemeral_5m_input_tokens: written / 4, ephemeral_1h_input_tokens: (3 * written) / 4 },
  cache_read_input_tokens: read,
  output_tokens: output,
});
const PLAIN = counts(1000, 8000, 52_000, 1000);
const ADVICE = { type: 'advisor_message', model: 'claude-fable-5-2', ...counts(70_000, 0, 0, 2000) };
/** The first pass is below Haiku's long-context tier, and the second is above it. */
const ADVISED = {
  ...counts(300, 24_000, 180_000, 900),
  iterations: [
    { type: 'message', ...counts(100, 8000, 86_000, 200) },
    ADVICE,
    { type: 'message', ...counts(200, 16_000, 94_000, 700) },
  ],
};

/** Claude Code, against a model that reports this usage for every request. */
function claudeWith(usage) {
  const answer = (...request) => {
    const reply = claudeDriver.protocol.answer(...request);
    return { ...reply, body: reply.body.replace(/"usage":\{[^}]*\}/g, `"usage":${JSON.stringify(usage)}`) };
  };
  return { ...claudeDriver, protocol: { ...claudeDriver.protocol, answer } };
}

test.each([
  ['a plain request', 'claude-opus-5-6', PLAIN],
  ['an advisor', 'claude-opus-5-6', ADVISED],
  ['an advisor after one pass', 'claude-opus-5-6', { ...PLAIN, iterations: [{ type: 'message', ...PLAIN }, ADVICE] }],
  ['a long context', 'claude-haiku-5-5', counts(1000, 8000, 152_000, 1000)],
  ['a short context', 'claude-haiku-5-5', PLAIN],
  ['passes in two tiers', 'claude-haiku-5-5', { ...ADVISED, iterations: ADVISED.iterations.toSpliced(1, 1) }],
  ['fast mode', 'claude-opus-5-6', { ...PLAIN, speed: 'fast' }],
  ['fast mode', 'claude-opus-4-6', { ...PLAIN, speed: 'fast' }],
  ['fast mode', 'claude-opus-5', { ...PLAIN, speed: 'fast' }],
  ['fast mode', 'claude-fable-5-2', { ...PLAIN, speed: 'fast' }],
  ['a region', 'claude-opus-5-6', { ...PLAIN, inference_geo: 'us' }],
  ['an advisor, fast and in a region', 'claude-opus-5-6', { ...ADVISED, speed: 'fast', inference_geo: 'us' }],
])("the spend is within 1 in 100 of Claude Code's own total for %s on %s", async (_kind, model, usage) => {
  const box = makeClientSandbox();
  const { stdout } = await converse(claudeWith(usage), box, { args: ['--model', model, '--output-format', 'json'] });
  const { spend } = replayIn(box);
  expect(Math.abs(spend.dollars / JSON.parse(stdout).total_cost_usd - 1)).toBeLessThan(0.01);
});

test("Codex's priority tier costs twice as much", async () => {
  const dollarsWith = async (...args) => {
    const box = makeClientSandbox();
    await converse(codexDirectDriver, box, { args: ['--model', 'gpt-6-sol', ...args] });
    return replayIn(box).spend.dollars;
  };
  expect((await dollarsWith('-c', 'service_tier="priority"')) / (await dollarsWith())).toBeCloseTo(2, 2);
});

test.each([
  ['OpenCode', opencodeDriver],
  ['OpenCode 2', opencode2Driver],
  ['Kilo', kiloDriver],
])("%s's subagent and compaction are in the spend", async (_name, driver) => {
  const box = makeClientSandbox();
  driver.configure(box);
  const steps = [driver.subagent('look'), 'Nothing found.', { ...driver.shell('echo hi'), inputTokens: 900_000 }];
  const { requests } = await converse(driver, box, { steps });
  const { spend } = replayIn(box);
  const compactions = 1;
  expect(spend).toMatchObject({ conversations: 1, requests: requests.filter(({ main }) => main).length + compactions });
  expect(spend.subagentDollars).toBeCloseTo((1000 * 3 + 10 * 15) / 1e6, 6);
});

test("with a subagent, the tokens are Gemini CLI's own total", async () => {
  const box = makeClientSandbox();
  geminiDriver.configure(box);
  const steps = [{ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'look' } }];
  const { stdout } = await converse(geminiDriver, box, { steps, args: ['--yolo', '--output-format', 'json'] });
  const [{ api, tokens }] = Object.values(JSON.parse(stdout).stats.models);
  const { spend } = replayIn(box);
  expect(spend).toMatchObject({ conversations: 1, requests: api.totalRequests });
  expect(spend.tokens).toMatchObject({ input: tokens.input, output: tokens.candidates });
  expect(spend.subagentDollars).toBeGreaterThan(0);
});

test("Cline's subagent is in the spend", async () => {
  const box = makeClientSandbox();
  const { ask } = await openTerminal(clineTerminal, box);
  const delegate = { tool: 'spawn_agent', input: { systemPrompt: 'Help.', task: 'Look.' } };
  await ask('Look at the job', [delegate, 'Nothing found.', 'First answer.']);
  await expect.poll(() => replayIn(box).spend).toMatchObject({ conversations: 1, requests: 3 });
  expect(replayIn(box).spend.subagentDollars).toBeGreaterThan(0);
});

test.each([
  ['claude', claudeDriver, '.claude/projects'],
  ['codex', codexDirectDriver, '.codex/sessions'],
])("%s's hooks keep the spend of a conversation, with no command from the user", async (id, driver, transcripts) => {
  const box = makeClientSandbox();
  installFromTarball(box, ['--only', id]);
  await converse(driver, box, { steps: [driver.shell('echo hello')] });
  const { spend } = replayIn(box);
  const folder = join(box.home, '.local/state/tersel/spend');
  const kept = () => readdirSync(folder).flatMap((name) => readTotals(join(folder, name)).requests());
  await vi.waitFor(() => expect(kept()).toHaveLength(2), { timeout: 60_000 });
  rmSync(join(box.home, transcripts), { recursive: true });
  expect(replayIn(box).spend).toEqual(spend);
});
