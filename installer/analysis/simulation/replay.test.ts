import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { verifyFilter } from '../../../hooks/compress/filters/verify.ts';
import { output as shrinking } from '../../../hooks/levers/output/lever.ts';
import { defaultSettings, loadSettings } from '../../../hooks/settings/load.ts';
import { loggedRequests, noisyLog, sourceFile } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { draftFilter } from '../advice/draft.ts';
import { recordingOf } from './recording.ts';
import { asRecorded, simulate, trialOf } from './simulate.ts';

const user = (text = 'go on') => ({ role: 'user', text });
const reply = (req, text = 'ok') => ({ role: 'assistant', text, req });
const shell = (req, command, output, more) => ({
  role: 'tool',
  tool: 'Bash',
  kind: 'shell',
  command,
  output,
  req,
  ...more,
});
const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const sized = (...contexts) => contexts.map((context) => [context, 100]);
const json = (box, ...args) => JSON.parse(box.tersel([...args, '--json']).stdout);
const LOGGED = [user(), shell(0, 'make', noisyLog(9000)), reply(1), user(), reply(2)];

test('the bill prices cached, new and output tokens, and a compaction makes the history new', () => {
  const entries = [reply(0), reply(1), { role: 'compact' }, reply(2)];
  const { bill } = asRecorded(recordingOf('t', entries, loggedRequests(sized(1000, 5000, 3000))));
  expect(bill).toBe(1250 + (100 + 1.25 * 4000) + (100 + 1.25 * 2000) + 3 * 500);
});

test('a saved token is spared one write and a read by each later request, and the rules cost likewise', () => {
  const recording = recordingOf('t', LOGGED, loggedRequests(sized(1000, 6000, 7000)));
  const saved = (changes) => {
    const lever = { isAvailable: () => true, decide: (_, { type }) => ({ change: { historyTokens: changes[type] } }) };
    return asRecorded(recording).bill - simulate(recording, { ...trialOf(), levers: [lever] }).bill;
  };
  expect(saved({ 'tool-result': -1000 })).toBeCloseTo(1250 + 100);
  expect(saved({ start: 500, prompt: 20 })).toBeCloseTo(-(520 * 1.45 + 20 * 1.25));
});

test('a dropped fact costs a request and the whole output, which makes the lever a loss', () => {
  const line = noisyLog(9000).split('\n')[40];
  const recording = recordingOf(
    't',
    [user(), shell(0, 'make', noisyLog(9000)), reply(1, line)],
    loggedRequests(sized(1000, 6000)),
  );
  const simulated = simulate(recording, { ...trialOf(), levers: [shrinking] });
  expect(simulated).toMatchObject({ outputsShrunk: 1, lookUps: 1 });
  expect(simulated.factsDropped).toBeGreaterThan(0);
  expect(simulated.bill).toBeGreaterThan(asRecorded(recording).bill);
});

test('a later-used fact first appeared in the output, and was written within five requests', () => {
  const output = 'parseHeader in wire.go at 4257, knownName, lateName, unusedName, plain words';
  const entries = [
    user('see knownName'),
    shell(0, 'make', output),
    reply(5, 'parseHeader wire.go:4257 knownName plain words'),
    reply(6, 'lateName'),
  ];
  expect(recordingOf('t', entries).steps[1].used.sort()).toEqual(['4257', 'parseHeader', 'wire.go']);
  entries[1].used = ['given'];
  expect(recordingOf('t', entries).steps[1].used).toEqual(['given']);
});

test('no pointer leads to output that a carry or a compaction removed', () => {
  const view = (req) => shell(req, 'cat a.ts', sourceFile(3000));
  const shrunk = (between, carryTokens = 1_000_000) => {
    const recording = recordingOf(
      't',
      [view(0), shell(0, 'cat b.ts', 'other words\n'.repeat(12_000)), reply(1), between, view(2)],
      loggedRequests(sized(1000, 39_000, 39_500)),
    );
    return simulate(recording, trialOf({ ...defaultSettings(), carryTokens })).outputsShrunk;
  };
  expect([shrunk(user()), shrunk(user(), 5000), shrunk({ role: 'compact' })]).toEqual([1, 0, 0]);
});

test("replay finds a client's transcripts, passes over a broken one, and changes nothing", () => {
  const box = makeSandbox();
  box.write('.claude/projects/-app/a.jsonl', readFileSync('clients/claude/fixtures/transcript.jsonl'));
  box.write('.claude/projects/-app/b.jsonl', jsonl(LOGGED));
  box.write('.claude/projects/-app/c.jsonl', 'not JSON');
  const before = box.snapshot(box.root);
  const { stdout, stderr } = box.tersel(['replay', '--json']);
  const { conversations, levers, spending } = JSON.parse(stdout);
  expect([conversations, stderr.includes('c.jsonl')]).toEqual([2, true]);
  expect(levers.output.saved).toBeGreaterThan(0);
  expect(levers.rules.saved).toBeLessThan(0);
  expect(spending.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1, 2);
  expect(json(box, 'replay', '--limit', '1').conversations).toBe(1);
  for (const command of ['replay', 'discover', 'calibrate']) expect(box.tersel([command]).status).toBe(0);
  expect(box.snapshot(box.root)).toEqual(before);
});

test('usage.json beside a file gives its sizes, and a wrong one is refused by name', () => {
  const box = makeSandbox();
  box.write('app/t.jsonl', jsonl([reply(0)]));
  expect(json(box, 'replay', 't.jsonl').each).toMatchObject([{ usageLogged: false }]);
  box.write('app/usage.json', JSON.stringify({ 't.jsonl': { usage: [[4000, 10]] } }));
  expect(json(box, 'replay', '.').each).toMatchObject([{ usageLogged: true, bill: 5050 }]);
  box.write('app/usage.json', '{"t.jsonl":{"usage":[["many"]]}}');
  expect(box.tersel(['replay', 't.jsonl'])).toMatchObject({ status: 1, stderr: expect.stringContaining('usage.json') });
});

test('a record of an unknown role is left out with a warning', () => {
  const box = makeSandbox();
  box.write('app/t.jsonl', jsonl([reply(0), { role: 'Assistant', text: 'ok' }]));
  expect(box.tersel(['replay', 't.jsonl'])).toMatchObject({ status: 0, stderr: expect.stringContaining('record 2') });
});

test.each([
  [['replay'], 'no conversation was found'],
  [['replay', 'gone.jsonl'], 'gone.jsonl is missing'],
  [['replay', '.'], 'has no .jsonl file'],
  [['replay', '--by', 'year'], 'Give one of: day, week'],
  [['replay', '--client', 'codx'], 'Did you mean "codex"'],
  [['replay', '--project', 'shop'], 'no conversation matches --project shop'],
  [['replay', '--prices', 'flatt'], 'Did you mean "flat"'],
  [['calibrate', '--write', 'agressive'], 'Did you mean "aggressive"'],
  [['discover', '--draft', 'gone.txt', '--command', 'make'], 'gone.txt is neither'],
  [['discover', '--draft', 'gone.txt'], '--command'],
  [['benchmark', '--scenario', 'logs'], 'Did you mean "log"'],
  [['benchmark', '--iterations', '0'], 'from 1'],
])('%s says what is wrong', (args, cause) => {
  const { status, stderr } = makeSandbox().tersel(args);
  expect([status > 0, stderr]).toEqual([true, expect.stringContaining(cause)]);
});

const NAMES = 'oak elm ash fir yew pine larch birch cedar maple alder hazel'.split(' ');
const ODD = NAMES.map((name, at) => `Polishing ${name}wood ${NAMES.at(-at)}berry ${name.toUpperCase()}`).join('\n');

test('discover lists what no reducer changed, without arguments, until a drafted filter handles it', () => {
  const box = makeSandbox();
  const calls = [
    shell(0, 'buff --key fake456', ODD),
    shell(1, 'make', noisyLog(9000)),
    shell(2, 'cat a.ts', sourceFile(3000)),
  ];
  box.write('app/t.jsonl', jsonl([user(), ...calls, reply(3)]));
  expect(json(box, 'discover', 't.jsonl').commands).toMatchObject([{ command: 'buff', calls: 1 }]);
  const { stdout } = box.tersel(['discover', '--draft', box.write('out.txt', ODD), '--command', 'buff --key fake456']);
  expect(stdout).not.toContain('fake456');
  box.write('.config/tersel/filters/my-buff.json', stdout);
  box.env.TERSEL_COMPRESS_SPILL = 'off';
  expect(json(box, 'discover', 't.jsonl').commands).toEqual([]);
});

test('a draft passes its own example, keeps lines that name trouble, and needs lines alike', () => {
  const filter = draftFilter('out.txt', `Polishing pine FAILED (twice)\r\n${ODD}\r\nDone`, 'buff');
  expect(verifyFilter(filter)).toEqual([]);
  expect(filter.examples[0].output).toEqual(['Polishing pine FAILED (twice)', 'Polishing … … … (3 lines)', 'Done']);
  expect(() => draftFilter('out.txt', 'one line', 'buff')).toThrow('out.txt has no 5 lines alike');
});

test('calibrate compares three profiles, and writes one beside what the user has set', () => {
  const box = makeSandbox();
  box.write('app/t.jsonl', jsonl(LOGGED));
  box.write('.config/tersel/config.json', '{\n  // mine\n  "prices": { "input": 5 }\n}\n');
  const { profiles } = json(box, 'calibrate', 't.jsonl');
  expect(profiles.map(({ name }) => name)).toEqual(['conservative', 'balanced', 'aggressive']);
  expect(profiles[0].saved).toBeLessThan(profiles[1].saved);
  box.env.TERSEL_CARRY_TOKENS = '5';
  expect(json(box, 'calibrate', '--write', 'aggressive').overridden).toEqual(['carryTokens']);
  expect(loadSettings(box.machine)).toMatchObject({ 'compress.maxChars': 4000, 'prices.input': 5 });
  expect(box.read('.config/tersel/config.json')).toContain('// mine');
});

test('the benchmark keeps every fact of every scenario, and leaves source alone', () => {
  const box = makeSandbox();
  const { scenarios } = json(box, 'benchmark', '--iterations', '1');
  expect(scenarios.filter(({ passed }) => passed).map(({ name }) => name)).toEqual(
    json(box, 'benchmark', '--list').scenarios.map(({ name }) => name),
  );
  const unchanged = scenarios.filter(({ tokensBefore, tokensAfter }) => tokensAfter >= tokensBefore);
  expect(unchanged.map(({ name }) => name)).toEqual(['source', 'small']);
  expect(json(box, 'benchmark', '--scenario', 'log').scenarios).toMatchObject([{ name: 'log' }]);
});

/** A conversation of Copilot CLI in which one tool printed a long log. */
function copilotTranscript(name) {
  return jsonl([
    { type: 'user.message', data: { content: 'go' } },
    { type: 'assistant.message', data: { toolRequests: [{ toolCallId: 'c', name, arguments: {} }] } },
    { type: 'tool.execution_complete', data: { toolCallId: 'c', result: { content: noisyLog(9000) } } },
    { type: 'assistant.message', data: { content: 'ok' } },
  ]);
}

test.each([
  ['bash', 1],
  ['read_bash', 0],
  ['ci-log', 1],
  ['view', 0],
  ['unheard_of', 0],
])("replay shrinks the result of Copilot CLI's %s only if the hook does", (toolName, shrunk) => {
  const box = makeSandbox();
  const textResultForLlm = `${noisyLog(9000)}\n<shellId: 1 completed with exit code 0>`;
  const input = JSON.stringify({ sessionId: 's', cwd: box.project, toolName, toolResult: { textResultForLlm } });
  const { stdout } = box.run([process.execPath, resolve('dist/hook-copilot-cli.js'), 'postToolUse'], { input });
  expect(Number('modifiedResult' in JSON.parse(stdout))).toBe(shrunk);
  box.write('app/t.jsonl', copilotTranscript(toolName));
  expect(json(box, 'replay', 't.jsonl').levers.output.outputsShrunk).toBe(shrunk);
});

test('a tool that its client leaves alone earns nothing in a neutral transcript either', () => {
  const shrunk = (tool) => {
    const recording = recordingOf('t', [shell(0, '', noisyLog(9000), { tool }), reply(1)]);
    return simulate(recording, { ...trialOf(), levers: [shrinking] }).outputsShrunk;
  };
  expect([shrunk('bash'), shrunk('read_bash')]).toEqual([1, 0]);
});

test('replay and calibrate use the prices in the settings, and say so', () => {
  const box = makeSandbox();
  box.write('app/t.jsonl', jsonl([reply(0), reply(1)]));
  box.write('app/usage.json', JSON.stringify({ 't.jsonl': { usage: sized(1000, 3000) } }));
  box.write('.config/tersel/config.json', '{ "prices": { "cacheWrite": 2, "cacheRead": 0.5 } }');
  expect(json(box, 'replay', 't.jsonl').bill).toBe(2 * 1000 + (0.5 * 1000 + 2 * 2000) + 5 * 200);
  for (const command of [['replay', '--verbose'], ['calibrate']])
    expect(box.tersel([...command, 't.jsonl']).stdout).toContain('A cached token costs 0.5, a new one 2 ');
});
