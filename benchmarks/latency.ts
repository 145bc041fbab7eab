import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { columns } from '../installer/cli/terminal.ts';
import { BURIED_ERROR, noisyLog } from '../scripts/testing/rig/samples.ts';
import { median } from './median.ts';

/** Times the installed Claude Code hook as a whole process, each run beside one of `node -e 0`. */

const CORPUS = 'benchmarks/corpus';
const RESULT = '.cache/bench/latency.json';
const FINAL_ERROR = 'FATAL: the very last line';

interface Scenario {
  name: string;
  limit: string;
  runs: number;
  payload: object;
  /** What the answer must hold, so that a hook which does nothing cannot pass for a fast one. */
  expect: string;
  /** The input comes late in a conversation, when the hooks' memory of earlier output is full. */
  late?: true;
  /** An event that the conversation has had before the input. */
  after?: object;
}

function shell(command: string, stdout: string): object {
  const tool_response = { stdout, stderr: '', interrupted: false };
  return { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command }, tool_response };
}

function scenarios(): Scenario[] {
  const tests = readFileSync(join(CORPUS, 'vitest-verbose-fail.txt'), 'utf8');
  const testLog = tests.slice(0, tests.indexOf('\n', 30_000 - tests.length) + 1) + tests;
  const start = { hook_event_name: 'SessionStart', source: 'startup' };
  const small = { name: 'small output', limit: '1.15', runs: 201, payload: shell('ls', 'a.ts\nb.ts'), expect: '' };
  const payload = shell('npm test', testLog.slice(-29_900));
  const failing = { name: '30 KB test log', limit: '1.6', runs: 101, payload, expect: '3 failed' };
  const prompt = { runs: 201, payload: { hook_event_name: 'UserPromptSubmit', prompt: 'go' }, expect: 'terse' };
  return [
    { name: 'start', limit: '1.15', runs: 201, payload: start, expect: 'tersel rules' },
    { name: 'prompt', limit: '1.15', ...prompt, after: start },
    { name: 'first prompt of a fork', limit: '-', ...prompt },
    small,
    failing,
    ...[small, failing].map((one): Scenario => ({ ...one, name: `late ${one.name}`, limit: '-', late: true })),
    { name: '1 MB log', limit: '4', runs: 21, payload: shell('./serve', noisyLog(1e6)), expect: BURIED_ERROR },
    {
      name: '50 MB log',
      limit: '2 s, 300 MB',
      runs: 3,
      payload: shell('./serve', `${noisyLog(52e6)}\n${FINAL_ERROR}`),
      expect: FINAL_ERROR,
    },
    {
      name: '10 MB line',
      limit: '2 s, 300 MB',
      runs: 3,
      payload: shell('./serve', `${'lorem ipsum '.repeat(85e4)}${FINAL_ERROR}`),
      expect: FINAL_ERROR,
    },
  ];
}

const home = mkdtempSync(join(tmpdir(), 'latency-'));
const env = { HOME: home };

function time([program = '', ...args]: string[], input: Buffer): { ms: number; stdout: string } {
  const start = performance.now();
  const { stdout } = spawnSync(program, args, { input, env, cwd: home, maxBuffer: 2 ** 28 });
  return { ms: performance.now() - start, stdout: stdout.toString() };
}

/** The process reports its own peak as it exits. The hook's launcher would drop NODE_OPTIONS, so Node is started here. */
function peakMegabytes(input: Buffer): number {
  const probe = join(home, 'peak.js');
  writeFileSync(
    probe,
    "process.on('exit', () => console.error(/VmHWM:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1]));",
  );
  const args = ['-r', probe, join(home, '.local/share/tersel/program/hook-claude.js')];
  return Math.round(Number(spawnSync(process.execPath, args, { input, env, cwd: home }).stderr) / 1024);
}

const stateOf = (id: string): string => join(home, '.local/state/tersel/conversations', `claude-${id}`);

function inputFor(id: string, payload: object): Buffer {
  return Buffer.from(
    JSON.stringify({ session_id: id, cwd: home, transcript_path: join(home, `${id}.jsonl`), ...payload }),
  );
}

/** The state after 200 outputs from the corpus, which is more than any of its windows holds. */
function longConversation(hook: string[]): string {
  if (existsSync(stateOf('long'))) return stateOf('long');
  const names = readdirSync(CORPUS).filter((name) => name.endsWith('.txt') && !name.includes('vitest'));
  for (let call = 0; call < 200; call++) {
    const output = readFileSync(join(CORPUS, names[call % names.length] ?? ''), 'utf8').slice(0, 25_000);
    time(hook, inputFor('long', shell(`./job ${call}`, `job ${call}\n${output}`)));
  }
  return stateOf('long');
}

function measure(
  hook: string[],
  { name, limit, runs, payload, expect, late, after }: Scenario,
): Record<string, string | number> {
  // Each run is a conversation of its own, or it would be answered as a repeat.
  const inputOf = (run: number): Buffer => {
    const id = `${name.replaceAll(' ', '-')}-${run}`;
    if (late) cpSync(longConversation(hook), stateOf(id), { recursive: true });
    if (after) time(hook, inputFor(id, after));
    return inputFor(id, payload);
  };
  const pairs = Array.from({ length: runs + 2 }, (_, run) => {
    const bare = time([process.execPath, '-e', '0'], Buffer.alloc(0));
    const ours = time(hook, inputOf(run));
    if (!ours.stdout.includes(expect))
      throw new Error(`${name}: the answer lacks "${expect}": ${ours.stdout.slice(0, 200)}`);
    return { bare: bare.ms, ours: ours.ms };
  }).slice(2);
  const nodeMs = median(pairs.map(({ bare }) => bare));
  const hookMs = median(pairs.map(({ ours }) => ours));
  const ratio = Number((hookMs / nodeMs).toFixed(2));
  return {
    name,
    nodeMs: Number(nodeMs.toFixed(1)),
    hookMs: Number(hookMs.toFixed(1)),
    ratio,
    peakMb: peakMegabytes(inputOf(-1)),
    limit,
  };
}

try {
  execFileSync(process.execPath, [resolve('dist/tersel.js'), '--only', 'claude'], { env, cwd: home });
  const { hooks } = JSON.parse(readFileSync(join(home, '.claude/skills/tersel/hooks/hooks.json'), 'utf8'));
  const { command, args } = hooks.PostToolUse[0].hooks[0];
  const wanted = scenarios().filter(({ name }) => name.includes(process.argv[2] ?? ''));
  const rows = wanted.map((scenario) => measure([command, ...args], scenario));
  mkdirSync('.cache/bench', { recursive: true });
  writeFileSync(RESULT, JSON.stringify({ node: process.version, rows }, null, 2));
  const header = ['INPUT', 'NODE MS', 'HOOK MS', 'RATIO', 'PEAK MB', 'LIMIT'];
  console.log(
    [...columns([header, ...rows.map((row) => Object.values(row).map(String))]), '', `Raw results: ${RESULT}`].join(
      '\n',
    ),
  );
} finally {
  rmSync(home, { recursive: true, force: true });
}
