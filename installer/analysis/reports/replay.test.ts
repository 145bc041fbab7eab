import { readFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../../hooks/platform/time.ts';
import { loggedRequests, noisyLog, sourceFile } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { claudeReply, claudeTalk, jsonl } from '../../../scripts/testing/rig/usage.ts';
import { estimateByClient } from '../advice/estimate.ts';
import { sampleOf } from '../advice/sample.ts';
import { spendingOf, totalOf } from '../advice/spending.ts';
import { trimProposals } from '../context/proposals.ts';
import { recordingOf } from '../simulation/recording.ts';
import { asRecorded } from '../simulation/simulate.ts';

const answerIn = (box, ...args) => JSON.parse(box.tersel(['replay', '--json', ...args]).stdout);

/** One long turn, in which every request runs a command that prints a long log, or views a long file. */
function longTurn(name, requests, daysAgo = 0) {
  const rows = Array.from({ length: requests }, (_, at) => {
    const reply = claudeReply(`${name}${at}`, { write5m: 9000, read: 20_000 + 9000 * at, output: 60 });
    const call = {
      type: 'tool_use',
      id: `t${at}`,
      name: 'Bash',
      input: { command: at % 2 ? `cat part${at}.ts` : `make part${at}` },
    };
    const result = {
      type: 'tool_result',
      tool_use_id: `t${at}`,
      content: at % 2 ? sourceFile(25_000).replaceAll('e', `e${at}`) : noisyLog(6000, 1000 * at),
    };
    return [
      { ...reply, message: { ...reply.message, content: [call] } },
      { type: 'user', message: { content: [result] } },
    ];
  });
  const timestamp = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
  return claudeTalk(...rows.flat().map((row) => ({ ...row, timestamp })));
}

function homeWithSteps() {
  const box = makeSandbox();
  box.write(
    '.claude/skills/idle/SKILL.md',
    `---\nname: idle\ndescription: ${'Use this for releases. '.repeat(40)}\n---\n`,
  );
  box.write('.claude/projects/shop/long.jsonl', longTurn('long', 60));
  for (const days of [1, 2, 3, 10]) {
    const time = new Date(Date.now() - days * DAY_MS);
    utimesSync(box.write(`.claude/projects/shop/${days}.jsonl`, longTurn(`short${days}-`, 2, days)), time, time);
  }
  return box;
}

const argsOf = ({ command }) => command.replace(/\S+ \S+tersel\.js /g, '');

test('the steps are ranked by dollars, and printed', () => {
  const box = homeWithSteps();
  const { nextSteps, spend, spending, defaultInstall } = answerIn(box);
  const amounts = nextSteps.map(({ dollars }) => dollars);
  expect(amounts).toEqual([...amounts].sort((a, b) => b - a));
  expect(amounts).toContain(defaultInstall.dollarsSaved);
  expect(spending.reduce((sum, { dollars }) => sum + dollars, 0)).toBeCloseTo(spend.dollars, 4);
  expect(nextSteps.map(argsOf).sort()).toEqual(['--only claude', '--only claude && trim --only claude']);

  const { stdout } = box.tersel(['replay']);
  expect(stdout).toMatch(/\n {2}files read .*% .* whole files, sent again/);
  for (const { command } of nextSteps) expect(stdout).toContain(`\n     ${command}\n`);
});

test('each step works as it is printed, and one that is done is not offered again', () => {
  const box = homeWithSteps();
  // Every step starts with the install, which is the slow part.
  const commands = new Set(answerIn(box).nextSteps.flatMap(({ command }) => command.split(' && ')));
  expect(box.run(['/bin/sh', '-c', [...commands].join(' && ')])).toMatchObject({ status: 0 });
  expect(answerIn(box).nextSteps.map(argsOf)).toEqual(['trim --only claude']);
});

test('once tersel is installed, the verdict points to what it has saved', () => {
  const box = makeSandbox();
  box.write('.claude/projects/shop/a.jsonl', longTurn('short', 4));
  box.tersel(['--only', 'claude']);
  expect(box.tersel(['replay']).stdout).toContain('tersel is installed. For what it has saved');
});

test('the estimate for trim can be held to the newest transcripts, while trim itself reads them all', () => {
  const box = makeSandbox();
  const used = jsonl([{ type: 'user', message: { content: '/dataviz' } }]);
  for (const days of [1, 2, 3, 4, 10]) {
    const time = new Date(Date.now() - days * DAY_MS);
    const text = longTurn(`${days}-`, 1, days) + (days === 10 ? used : '');
    utimesSync(box.write(`.claude/projects/shop/${days}.jsonl`, text), time, time);
  }
  const proposed = (maxBytes) => trimProposals(box.machine, ['claude'], maxBytes).map(({ name }) => name);
  expect(proposed(1)).toContain('dataviz');
  expect(proposed()).toEqual(proposed(1).filter((name) => name !== 'dataviz'));
});

test('where the default install saves nothing, the verdict says so, and no step is made up', () => {
  const box = makeSandbox();
  box.write('.claude/projects/shop/a.jsonl', claudeTalk(claudeReply('m', { write5m: 200_000 })));
  const lines = box.tersel(['replay', '--timezone', 'UTC']).stdout.split('\n');
  expect(lines[0]).toBe('On 2026-03-04 you spent $1.25 at list prices, in 1 conversation.');
  expect(lines[1]).toMatch(/^The default install would have saved nothing, and added about \$0\.00\d\d \(0\.\d%\)\.$/);
  for (const words of ['old thinking', 'cache misses', 'subagents', 'stand for quota', 'No change is worth making'])
    expect(lines.join('\n')).toContain(words);
  expect(lines.join('\n')).not.toMatch(/Next steps|look-ups/);
});

test('many clients, unknown models and damaged files still fit in 40 lines', () => {
  const box = makeSandbox();
  const agents = ['Claude Code', 'Pi', 'Codex CLI', 'Gemini CLI', 'OpenCode', 'Copilot CLI', 'some agent'];
  const kinds = ['shell', 'read', 'search', 'web', 'mcp', 'agent', 'other'];
  const calls = Array.from({ length: 14 }, (_, req) => {
    return {
      role: 'tool',
      tool: 'Bash',
      kind: kinds[req % 7],
      command: 'make',
      output: noisyLog(9000, req * 1000),
      req,
    };
  });
  for (const at of agents.keys())
    box.write(`app/${at}.jsonl`, `${jsonl([{ role: 'user', text: 'go' }, ...calls])}{"ro`);
  box.write(
    'app/usage.json',
    JSON.stringify(Object.fromEntries(agents.map((agent, at) => [`${at}.jsonl`, { agent }]))),
  );
  const { stdout, stderr } = box.tersel(['replay', '.']);
  expect(stdout).toMatch(
    /everything else[\s\S]*4 others[\s\S]*Next steps[\s\S]*got the flat prices[\s\S]*is an estimate/,
  );
  expect(`${stderr}${stdout}`.trimEnd().split('\n').length).toBeLessThanOrEqual(40);
}, 60_000);

test('--by adds a table, and --html writes a page in which names stay text', () => {
  const box = makeSandbox();
  box.write('.claude/projects/shop/a.jsonl', claudeTalk(claudeReply('m', { input: 1e6 }, { model: '<script>' })));
  box.write('.pi/agent/sessions/app/1_b.jsonl', readFileSync('clients/pi/fixtures/transcript.jsonl'));
  expect(box.tersel(['replay', '--by', 'project']).stdout).toMatch(
    /By project.*\n {2}shop +1,000,000 +0 +0 +0 +\$3\.00/,
  );
  expect(box.tersel(['replay', '--html', 'spend.html', '--client', 'claude']).status).toBe(0);
  expect(box.read('app/spend.html')).toMatch(/you spent \$3\.00[\s\S]*By model[\s\S]*&#60;script&#62;/);
  expect(box.read('app/spend.html')).not.toMatch(/<script|https?:|src=|href=/);
});

test('with no transcript it says where it looked, and what can be run instead', () => {
  const box = makeSandbox();
  const { stderr } = box.tersel(['replay']);
  const commands = [...stderr.matchAll(/: +(node .* (?:benchmark|--dry-run))$/gm)].map(([, command]) => command);
  box.write('.claude/settings.json', '{}');
  expect(stderr).toContain('Claude Code');
  expect(commands.map((command) => box.run(['/bin/sh', '-c', command]).status)).toEqual([0, 0]);
}, 60_000);

test('output that the records do not show is old thinking only if the context grew by it', () => {
  const replies = [0, 1, 2].map((req) => ({ role: 'assistant', text: '', req }));
  const recordingWith = (...contexts) =>
    recordingOf('t', replies, loggedRequests(contexts.map((context) => [context, 1000])));
  const kept = recordingWith(5000, 6000, 7300);
  const atInputPrice = (recording) =>
    Object.fromEntries([...spendingOf(recording)].map(([name, cost]) => [name, (cost * 1e6) / 3]));
  expect(atInputPrice(kept)).toEqual({
    'system prompt and tools': expect.closeTo(5000 * (1.25 + 0.2)),
    'old thinking': expect.closeTo(1000 * (1.25 + 0.1) + 1000 * 1.25),
    'reminders and framing': expect.closeTo(300 * 1.25),
    'new thinking': 3000 * 5,
  });
  expect(totalOf(spendingOf(kept))).toBeCloseTo(asRecorded(kept).dollars, 6);
  expect(atInputPrice(recordingWith(5000, 5000, 5000))).not.toHaveProperty('old thinking');
});

test('a sample keeps to its budget, has every client and the most expensive conversation, and stands for all', () => {
  const spend = (id, dollars) => ({
    conversation: { client: { id }, main: { bytes: 10 }, subagents: [] },
    dollars,
    subagentDollars: 0,
  });
  const all = [spend('a', 500), ...Array.from({ length: 1000 }, (_, at) => spend('a', 1 + (at % 3))), spend('b', 0.01)];
  const sample = sampleOf(all, 300);
  expect(sample.length).toBeLessThanOrEqual(30);
  expect(sample.map((one) => one.spend)).toEqual(expect.arrayContaining([all[0], all.at(-1)]));
  expect(sample.reduce((sum, { standsFor }) => sum + standsFor, 0) / 2499).toBeCloseTo(1, 1);
  expect(sampleOf(all, 20_000)).toHaveLength(all.length);
});

test("a client's whole folder can be named, and prices that the user set are not called list prices", () => {
  const box = makeSandbox();
  box.write('copy/shop/a.jsonl', claudeTalk(claudeReply('m', { write5m: 200_000 })));
  box.write('copy/shop/empty.jsonl', '');
  box.write('.config/tersel/config.json', '{"prices":{"input":1}}');
  expect(box.tersel(['replay', `${box.home}/copy`]).stdout).toContain('you spent $0.25 at your own prices');
});

test('the estimate from a sample finds the carries of a conversation that the sample lacks', () => {
  const client = { id: 'claude' };
  const spend = (dollars) => ({ conversation: { client }, dollars, subagentDollars: 0 });
  const sampled = spend(10);
  const carried = spend(30);
  const shares = (defaults) => ({ defaults, rereading: 0, optIn: 0 });
  const outcomes = [{ spend: sampled, standsFor: 20, saved: shares(0.02) }];
  const forecasts = new Map([
    [sampled, shares(-0.01)],
    [carried, shares(0.4)],
  ]);
  // Shorter output, which no forecast has, saves 3% of all 40 dollars.
  expect(estimateByClient([sampled, carried], outcomes, forecasts)[0].saved.defaults).toBeCloseTo(-0.1 + 12 + 1.2);
});
