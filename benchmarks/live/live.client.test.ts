import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RULES_TITLE } from '../../rules/text.ts';
import { clientProgram } from '../../scripts/testing/rig/driver.ts';
import { makeSandbox } from '../../scripts/testing/rig/sandbox.ts';
import { startScriptedModel } from './scripted.ts';
import { sum } from './statistics.ts';
import { SUITES } from './suites/index.ts';

const KEY = 'not-a-real-key';
/** What the rig's fixed usage comes to at the list prices of the model named below. */
const REQUEST_USD = (1000 * 3 + 2000 * 0.3 + 10 * 15) / 1e6;

async function prepare(script) {
  const box = makeSandbox();
  const model = await startScriptedModel(script);
  onTestFinished(model.close);
  const out = join(box.home, 'out.json');
  const saved = () => JSON.parse(box.read(out));
  const bench = async (line) => {
    const [suite, ...flags] = line.split(' ');
    const entry = [process.execPath, resolve('node_modules/tsx/dist/cli.mjs'), resolve('benchmarks/live/main.ts')];
    const fixed = ['--model', 'claude-sonnet-4-5', '--client', clientProgram('claude'), '--out', out, '--repeats', '1'];
    const env = { BENCH_API_KEY: KEY, BENCH_BASE_URL: model.url };
    const finished = await box.start([...entry, suite, ...fixed, ...flags], { env });
    expect(finished.stderr).not.toMatch(/^error/m);
    return { ...finished, ...saved() };
  };
  return { box, model, bench, saved };
}

const verdicts = (runs) => runs.map(({ task, arm, verdict }) => `${task} ${arm} ${verdict.passed}`).sort();

test('prompts: each arm gets its own rules and none of the user’s, and cost is what the client billed', async () => {
  const { box, model, bench } = await prepare(() => true);
  box.write('.claude/CLAUDE.md', 'THE_USERS_OWN');
  box.write('app/peer.md', 'PEER_RULES');
  const before = box.snapshot('.claude');
  const { status, runs, summary } = await bench('prompts --cap 1 --only git-undo --rules peer.md');
  expect(status).toBe(0);
  const marks = [RULES_TITLE, 'PEER_RULES', 'THE_USERS_OWN'];
  const seen = model.requests.map(({ text }) => marks.filter((mark) => text.includes(mark)));
  expect(seen).toEqual([[], [RULES_TITLE], ['PEER_RULES']]);
  const usage = { costUsd: expect.closeTo(REQUEST_USD, 8), inputTokens: 1000, cacheReadTokens: 2000, outputTokens: 10 };
  expect(runs).toMatchObject(['bare', 'tersel', 'peer'].map((arm) => ({ arm, ...usage })));
  expect(summary.map(({ arm }) => arm)).toEqual(['tersel', 'peer']);
  expect(box.snapshot('.claude')).toEqual(before);
  expect(readdirSync(box.env.TMPDIR).filter((name) => name.startsWith('work-'))).toEqual([]);
});

test('problems: right and wrong are told apart, the cap stops the run, and a resume pays for nothing twice', async () => {
  const { model, bench } = await prepare((task, ours) => (task === 'collatz') === ours);
  const line = 'problems --only collatz,addMonths --cap';
  const capped = await bench(`${line} ${REQUEST_USD * 2}`);
  expect([capped.status, model.requests.length]).toEqual([3, 2]);
  expect(capped.stdout).toContain('higher --cap');
  const { status, runs, lost, summary } = await bench(`${line} 1`);
  expect([status, model.requests.length]).toEqual([0, 4 + lost.length]);
  expect(runs[0]).toEqual(capped.runs[0]);
  expect(verdicts(runs)).toEqual([
    'addMonths bare true',
    'addMonths tersel false',
    'collatz bare false',
    'collatz tersel true',
  ]);
  expect(summary.map(({ group, passRate }) => `${group} ${passRate.difference.value}`)).toEqual([
    'exact 1',
    'coding -1',
  ]);
});

test('repos: a run that the cap cuts short is paid for and redone, and hidden tests grade the edits', async () => {
  const { model, bench } = await prepare((_, ours) => !ours);
  const capped = await bench(`repos --only invoices --cap ${REQUEST_USD / 2}`);
  expect(capped).toMatchObject({
    status: 3,
    runs: [],
    lost: [{ cause: expect.stringMatching(/cap/), assumed: false }],
  });
  const { status, runs, spentUsd } = await bench('repos --only invoices --cap 1');
  expect([status, ...verdicts(runs)]).toEqual([0, 'invoices bare true', 'invoices tersel false']);
  expect(model.requests.at(-1).results[0].text).toContain('10 notebooks');
  expect(spentUsd).toBeCloseTo(model.requests.length * REQUEST_USD, 8);
});

test('conversations: only one arm is carried, its carries are counted, and each fix and answer is graded', async () => {
  const { steps } = SUITES.get('conversations')().find(({ id }) => id === 'from-feed');
  // This model answers a question rightly only while the answer is in its context, and never fixes `settings`.
  const { model, bench } = await prepare((task, _, context) => {
    const { answer } = steps.find(({ id }) => id === task);
    return answer ? context.includes(answer) : task !== 'settings';
  });
  const { status, stdout, runs, summary } = await bench('conversations --only from-feed --cap 20 --run-cap 5');
  expect([status, model.requests.filter(({ main }) => !main)]).toEqual([0, []]);
  const failed = ({ verdict }) => verdict.steps.filter(({ passed }) => !passed).map(({ id }) => id);
  expect(runs.map((run) => [run.arm, run.replies.length, run.carries > 0, failed(run)])).toEqual([
    ['bare', 9, false, ['settings']],
    ['tersel', 9, true, ['settings', 'feed-call', 'invoices-call']],
    ['no-carry', 9, false, ['settings']],
  ]);
  expect(stdout).toContain(
    `tersel: 4 of 5 fixes and 2 of 4 answers are right. Carries in each run: ${runs[1].carries}`,
  );
  expect(summary.at(-1)).toMatchObject({ against: 'no-carry', arm: 'tersel', pairs: 1 });
  expect(sum(runs.map(({ cacheReadTokens }) => cacheReadTokens))).toBe(2000 * model.requests.length);
});

test('conversations: one that reaches its cost limit ends there, and is graded as it stands', async () => {
  const { bench } = await prepare(() => true);
  const { status, runs } = await bench('conversations --only from-feed --cap 20 --run-cap 0.2');
  expect([status, runs.length]).toEqual([0, 3]);
  for (const { ending, verdict } of runs)
    expect([ending, verdict.steps[0].passed, verdict.steps.at(-1).passed]).toEqual(['cost-limit', true, false]);
});

test('a run is reserved before it starts, and API errors are no results and stop the suite', async () => {
  const reserved = [];
  const { box, bench, saved } = await prepare(() => {
    reserved.push(saved().lost.at(-1));
    throw new Error(`refused ${KEY}`);
  });
  const { status, runs, lost } = await bench('problems --cap 1');
  expect(reserved[0]).toMatchObject({ cause: 'interrupted', costUsd: 1, assumed: true });
  expect([status, runs.length, lost.length]).toEqual([1, 0, 3]);
  expect(lost[0]).toMatchObject({ cause: expect.stringContaining('refused [key]'), costUsd: 0 });
  expect(box.read('out.json')).not.toContain(KEY);
});
