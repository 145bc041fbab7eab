import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { contextKey, ledgerPath } from '../../../hooks/ledger/ledger.ts';
import { postToolUse } from '../../../hooks/levers/output/apply.ts';
import { pausesPath } from '../../../hooks/levers/pauses.ts';
import { dollarsSavedIn } from '../../../hooks/levers/totals.ts';
import { defaultSettings } from '../../../hooks/settings/load.ts';
import { noisyLog, savedPath } from '../../../scripts/testing/rig/samples.ts';
import { makeSandbox } from '../../../scripts/testing/rig/sandbox.ts';
import { claudeReply, claudeTalk } from '../../../scripts/testing/rig/usage.ts';
import { firstDay } from '../spend/days.ts';

const NOON = Date.UTC(2030, 0, 2, 12);
const entry = (event, second, tokensBefore, tokensAfter, more) => ({
  ...{ version: 1, time: NOON + second * 1000, client: 'pi', project: 'app', context: 'a', event },
  ...{ charsBefore: 4 * tokensBefore, charsAfter: 4 * tokensAfter, tokensBefore, tokensAfter, ...more },
});
const lines = (entries) => entries.map((one) => `${JSON.stringify(one)}\n`).join('');
const statsOf = (box, ...args) => JSON.parse(box.tersel(['stats', '--json', ...args]).stdout);
const nets = (rows) => Object.fromEntries(rows.map(({ name, netTokensSaved }) => [name, netTokensSaved]));

function withLedger(...entries) {
  const box = makeSandbox();
  box.write(ledgerPath(box.machine), lines(entries));
  return box;
}

test('the saving is net of every cost, and a re-read is charged to its command and its reducer', () => {
  const box = withLedger(
    entry('rules', 0, 0, 500),
    entry('memory', 0, 0, 90),
    entry('reminder', 5, 0, 20),
    entry('replace', 10, 3000, 200, { label: 'make', steps: ['scrub', 'log'], original: '1' }),
    entry('replace', 20, 100, 150, { label: 'tsc', steps: ['budget'], original: '2', client: 'codex', project: 'web' }),
    entry('reread', 30, 0, 700, { original: '1' }),
    entry('nudge', 40, 0, 30),
  );
  const report = statsOf(box);
  expect(report).toMatchObject({ calls: 2, charsSaved: 11_000, tokensSaved: 2750, netTokensSaved: 1410 });
  expect(report.tokensSpent).toEqual({ rules: 500, tools: 0, reminder: 20, reread: 700, nudge: 30, memory: 90 });
  expect(nets(report.byClient)).toEqual({ pi: 1460, codex: -50 });
  expect(nets(report.byProject)).toEqual({ app: 1460, web: -50 });
  expect(nets(report.byCommand)).toMatchObject({ make: 2100, tsc: -50, '(rules)': -500 });
  expect(report.rereads).toEqual([{ reducer: 'log', originals: 1, rereads: 1, tokens: 700 }]);
  const { stdout } = box.tersel(['--stats', '--verbose']);
  expect(stdout).toMatch(/net +1,410 [\s\S]*make +1 +1 +2,100\n/);
  expect(stdout).not.toMatch(/scrub|budget|\blog\b|reducer/);
  expect(JSON.parse(box.tersel(['--stats', '--project', 'web', '--json']).stdout).netTokensSaved).toBe(-50);
  expect(statsOf(box, '--client', 'pi').netTokensSaved).toBe(1460);
});

test('a token is priced for one cache write, and one read by each later request until a compaction', () => {
  const box = withLedger(
    entry('rules', 0, 0, 500),
    entry('reminder', 5, 0, 20),
    entry('replace', 10, 1100, 100),
    entry('replace', 10.2, 1100, 100),
    entry('replace', 15, 400, 100, { context: 'subagent' }),
    entry('reminder', 20, 0, 20),
    entry('rules', 30, 0, 500),
    entry('reminder', 40, 0, 20),
  );
  const written = 2300 - 1060;
  const read = -520 + (2000 - 520);
  expect(statsOf(box).estimate).toMatchObject({ cacheWriteTokens: written, cacheReadTokens: read, dollars: 0.004938 });
  box.write('.config/tersel/config.json', '{"prices":{"input":10,"cacheWrite":1,"cacheRead":0.5}}');
  expect(statsOf(box).estimate.dollars).toBe(((written + read / 2) * 10) / 1e6);
});

const CARRIED = [
  entry('carry', 50, 150_000, 50_000, { tokensKept: 10_000, model: 'claude-opus-4-6', cacheLifetime: '1h' }),
  entry('carried', 50, 30 * 150_000, 30 * 50_000, { requests: 30, model: 'claude-opus-4-6' }),
  entry('reread', 60, 0, 1000, { original: 'history-a', requestTokens: 150_000, model: 'claude-opus-4-6' }),
];

test("a carry is credited for the requests after it at its model's prices, less the rewrite and the look-ups", () => {
  const box = withLedger(...CARRIED);
  const report = statsOf(box);
  const dollars = (3_000_000 * 0.5 - 40_000 * (10 - 0.5) - 150_000 * 0.5) / 1e6;
  expect(report.carries).toMatchObject({ count: 1, requests: 30, lookUps: 1, dollars, unknownModels: [] });
  expect(report.netTokensSaved).toBe(3_000_000 - 40_000 - 150_000 - 1000);
  expect(report.estimate.dollars).toBeCloseTo(dollars - (1000 * 3.75) / 1e6, 6);
  expect(nets(report.byCommand)).toEqual({ '(carries)': report.netTokensSaved });
  expect(dollarsSavedIn(box.machine, 'a', defaultSettings())).toBeCloseTo(report.estimate.dollars, 6);
  expect(box.tersel(['stats', '--verbose']).stdout).toMatch(
    /not sent after carries +3,000,000\n.*rewrites after carries +-40,000\n/,
  );
});

test('a carry that no request has earned back is a loss, unless the cache was cold', () => {
  const dollars = (more) => statsOf(withLedger(entry('carry', 0, 150_000, 50_000, more))).estimate.dollars;
  expect([dollars(), dollars({ wasCold: true })]).toEqual([-0.1725, 0.345]);
});

test('stats names a model that got the flat prices', () => {
  const { stdout } = withLedger({ ...CARRIED[1], model: 'new-model' }).tersel(['stats']);
  expect(stdout).toContain('got the flat prices: new-model.');
});

test('a shrunk output is no longer credited once a carry has removed it', () => {
  const reads = (...between) => {
    const before = [entry('rules', 0, 0, 500), entry('replace', 10, 9100, 100)];
    return statsOf(withLedger(...before, ...between, entry('reminder', 70, 0, 20))).estimate.cacheReadTokens;
  };
  expect([reads(), reads(CARRIED[0], CARRIED[1])]).toEqual([8500, -500]);
});

test('a loss is shown as a loss', () => {
  const { stdout } = withLedger(entry('rules', 0, 0, 400_000)).tersel(['stats']);
  expect(stdout).toMatch(/has saved nothing so far, and added about \$1\.50\.\n[\s\S]*-400,000 +-\$1\.50 +░{20}\n/);
});

test('one small re-read is no large bar, on the page or in the terminal', () => {
  const box = withLedger(entry('reread', 0, 0, 9));
  box.tersel(['stats', '--html']);
  const widths = [...box.read('app/tersel-stats.html').matchAll(/class="bar.*?width: ([\d.]+)%/g)];
  expect(widths.map(([, width]) => Number(width))).toEqual([0, 0]);
  expect(box.tersel(['stats']).stdout).not.toMatch(/░|\$0\.0000/);
});

test("the saving is out of the spend of the ledger's conversations, at their prices and over their requests", () => {
  const context = contextKey('claude', 'talk-1');
  const own = { client: 'claude', project: 'shop', context };
  const box = withLedger(
    entry('rules', 0, 0, 500, own),
    entry('replace', 15, 9000, 1000, { ...own, label: 'make' }),
    entry('replace', 16, 1100, 100, { ...own, context: 'subagent', conversation: context }),
    entry('replace', 20, 2100, 100, { ...own, context: contextKey('claude', 'gone') }),
  );
  const request = (second, counts) => claudeReply(`m${second}`, counts, { time: NOON + second * 1000 });
  // The history is compacted before the last request.
  const requests = [10, 20, 30, 40].map((second) => request(second, { read: 100_000, write1h: 1000 }));
  box.write('.claude/projects/shop/talk-1.jsonl', claudeTalk(...requests, request(50, { write1h: 20_000 })));
  box.write('.claude/projects/shop/other.jsonl', claudeTalk(claudeReply('before', { input: 1e6 })));

  const spent = (400_000 * 0.5 + 24_000 * 10) / 1e6;
  const rules = (-500 * (10 + 3 * 0.5)) / 1e6;
  const output = (8000 * (10 + 2 * 0.5) + 1000 * 10) / 1e6;
  const elsewhere = (2000 * 3.75) / 1e6;
  const report = statsOf(box);
  expect(report.spend).toMatchObject({ conversations: 1, dollars: spent });
  expect(report.ofSpend.dollarsSaved).toBeCloseTo(output + rules, 6);
  expect(report.byLever.map(({ dollarsSaved }) => dollarsSaved)).toEqual([
    expect.closeTo(output + elsewhere, 6),
    0,
    0,
    0,
    0,
    0,
    0,
    rules,
    0,
  ]);
  expect(box.tersel(['stats']).stdout).toMatch(
    /you spent \$0\.44 .*\ntersel saved about \$0\.0922: 17\.3% of the \$0\.53 /,
  );
  expect(['talk', 'gone', 'other'].map((id) => statsOf(box, '--session', id).netTokensSaved)).toEqual([8500, 2000, 0]);
  expect(box.tersel(['stats', '--csv', '--by', 'model']).stdout).toContain(
    'model,claude-opus-4-6,2,9000,500,8500,0.09225,0.44\n',
  );
});

test('days begin in the zone that is asked for', () => {
  const box = withLedger(entry('replace', 6 * 3600, 30, 20), entry('replace', 6.25 * 3600, 300, 200));
  expect(nets(statsOf(box, '--timezone', 'UTC').byDay)).toEqual({ '2030-01-02': 110 });
  expect(nets(statsOf(box, '--timezone', 'Asia/Kathmandu').byDay)).toEqual({ '2030-01-02': 10, '2030-01-03': 100 });
  expect(statsOf(box, '--timezone', 'Asia/Kathmandu', '--since', '2030-01-03').netTokensSaved).toBe(100);
  expect(['today', '2d', '1w'].map((since) => firstDay(since, '2030-03-01'))).toEqual([
    '2030-03-01',
    '2030-02-28',
    '2030-02-23',
  ]);
});

test.each([
  [['--since', '2030-02-30'], 'YYYY-MM-DD'],
  [['--since', '01/02/2030'], 'YYYY-MM-DD'],
  [['--timezone', 'Mars/Olympus'], 'Europe/Paris'],
  [['--csv', '--json'], 'cannot be combined'],
  [['page.html'], 'goes with --html'],
])('%s is refused with the fix', (args, fix) => {
  expect(makeSandbox().tersel(['stats', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(fix) });
});

test('names stay text in the terminal, the CSV and the page', () => {
  const names = ['\x1b[2J\x9b\u202eevil', '=1+1', 'a;@b,"c"', '<script>alert(1)</script>', '__proto__'];
  const box = withLedger(...names.map((name) => entry('replace', 0, 30, 20, { project: name, label: name })));
  const csv = box.tersel(['stats', '--csv']).stdout;
  expect(box.tersel(['stats', '--html']).status).toBe(0);
  const page = box.read('app/tersel-stats.html');
  for (const text of [box.tersel(['stats']).stdout, csv, page]) expect(text).not.toMatch(/[\x1b\x9b\u202e]/);
  expect(csv).toContain(`project,'=1+1,1,10,0,10\nproject,"a;'@b,""c""",1,10,0,10\n`);
  expect(csv).toContain('total,all,5,50,0,50\n');
  expect(page).toContain('&#60;script&#62;');
  expect(page).not.toMatch(/<script|https?:|src=|href=/);
});

test("the page replaces an earlier page, and never a file of the user's", () => {
  const box = makeSandbox();
  box.write('app/index.html', 'mine');
  const write = (name) => box.tersel(['stats', '--html', name]);
  expect([write('a.html').status, write('a.html').status]).toEqual([0, 0]);
  expect([write('index.html').status, box.read('app/index.html')]).toEqual([1, 'mine']);
  expect(write('no/a.html').stderr).toContain('no/a.html cannot be written');
});

test('damaged lines are counted, and hide no other', () => {
  const good = entry('replace', 0, 30, 20);
  const box = withLedger(good, { ...good, tokensAfter: '20' }, { ...good, time: 1e18 }, { ...good, project: null });
  appendFileSync(ledgerPath(box.machine), `${lines(Array(1000).fill(good))}{"version":1,"ti`);
  expect(statsOf(box)).toMatchObject({ calls: 1001, netTokensSaved: 10_010, damagedLines: 4 });
  expect(box.tersel(['stats', '--csv']).stderr).toContain('ledger.jsonl: left out 4');
});

test('a long ledger of ever new names is added up in a small heap', () => {
  const names = (at) => ({ context: `c${at}`, project: `p${at}`, label: `l${at}`, original: `${at}`, steps: ['log'] });
  const box = makeSandbox();
  box.write(
    ledgerPath(box.machine),
    lines(Array.from({ length: 100_000 }, (_, at) => entry('replace', at, 3, 2, names(at)))),
  );
  const { stdout } = box.tersel(['stats', '--csv'], { env: { NODE_OPTIONS: '--max-old-space-size=32' } });
  expect(stdout).toContain('total,all,100000,100000,0,100000\n');
  expect(stdout).toContain('project,(others),90000,');
});

const shell = (box, command, output, more) =>
  postToolUse(
    { machine: box.machine, client: 'pi', id: 'secret-id' },
    { result: { kind: 'shell', toolName: 'bash', command, output, exitCode: 0, ...more } },
  );

test("only the client's own cut is credited, a rejected replacement counts nothing, and a re-read is deducted", async () => {
  const box = makeSandbox();
  await shell(box, 'make', noisyLog(20_000, 9), { limit: 10 });
  expect(statsOf(box)).toMatchObject({ calls: 0, netTokensSaved: 0 });
  const huge = noisyLog(5_000_000);
  const { text } = await shell(box, 'make', huge, { baseline: huge.slice(0, 2240) });
  expect(statsOf(box)).toMatchObject({ calls: 1, charsBefore: 2240, charsAfter: text.length });
  await shell(box, `head -c 9000 ${savedPath(text)}`, huge.slice(0, 9000));
  const { tokensSaved, tokensSpent, netTokensSaved } = statsOf(box);
  expect(netTokensSaved).toBe(tokensSaved - tokensSpent.reread);
  expect(netTokensSaved).toBeLessThan(0);
});

test('no argument, variable or id reaches the ledger, and with spilling off no output reaches the disk', async () => {
  const box = makeSandbox();
  box.env.TERSEL_COMPRESS_SPILL = 'off';
  await shell(box, 'API_TOKEN=fake123 deploy --password fake456', noisyLog(9000));
  expect(statsOf(box).byCommand).toMatchObject([{ name: 'deploy', calls: 1 }]);
  expect(box.read(ledgerPath(box.machine))).not.toContain('secret-id');
  expect(JSON.stringify(box.snapshot())).not.toMatch(/fake123|fake456|processed batch/);
});

test.skipIf(process.platform === 'win32')(
  '32 parallel hooks are all counted, in private files under umask 000',
  async () => {
    const box = makeSandbox();
    const payload = JSON.parse(readFileSync('clients/claude/fixtures/PostToolUse.Bash.json', 'utf8'));
    const hook = ['/bin/sh', '-c', 'umask 000; exec node "$0"', resolve('dist/hook-claude.js')];
    const total = () => dollarsSavedIn(box.machine, contextKey('claude', payload.session_id), defaultSettings());
    const calls = Array.from({ length: 32 }, async (_, at) => {
      const tool_response = { stdout: noisyLog(9000, at * 1000), stderr: '' };
      const own = { cwd: box.project, transcript_path: join(box.home, 's.jsonl'), tool_use_id: `t${at}` };
      await box.start(hook, {
        input: JSON.stringify({ ...payload, ...own, tool_input: { command: 'make' }, tool_response }),
      });
      total();
    });
    await Promise.all(calls);
    const { estimate, ...report } = statsOf(box);
    expect(report).toMatchObject({ calls: 32, damagedLines: 0 });
    expect(total()).toBeCloseTo(estimate.dollars, 5);
    const modes = Object.values(box.snapshot('.local/state')).map((file) => file.slice(0, 3));
    expect(new Set(modes)).toEqual(new Set(['700', '600']));
    expect(statSync(ledgerPath(box.machine)).mode & 0o777).toBe(0o600);
  },
);

test('a lever that has paused itself is named with its client', () => {
  const box = withLedger(entry('replace', 0, 30, 20));
  const pause = { client: 'pi', lever: 'carry', title: 'carrying', setting: 'carry', dollarsLost: 2, until: 2 * NOON };
  box.write(pausesPath(box.machine), JSON.stringify({ version: 1, pauses: [pause] }));
  expect(box.tersel(['stats']).stdout).toContain('Paused: carrying in Pi, which lost about $2.00');
  expect(statsOf(box, '--client', 'codex').paused).toEqual([]);
});
