import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type Case, casesFor } from './commands/cases.ts';
import { type Home, layOutHome, writeFile } from './commands/home.ts';
import { median } from './median.ts';
import { inTemporaryFolder, runMain, TERSEL } from './spend/run.ts';

/** Times each command on a small home and on one ten times the size: [command...] [--keep <folder>] */

const SCALES = [1, 10];
const TIMEOUT_MS = 600_000;
/** A command that takes less, and changes nothing, is given as the median of three runs. */
const SHORT_SECONDS = 1;
const HOOK = '.local/share/tersel/program/hook-claude.js';
const KEPT = ['code', '.claude', '.codex', '.claude/projects', '.codex/sessions'];
const METER = `process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  require('fs').writeSync(3, String((user + system) / 1e6));
});`;

interface Timing {
  seconds: number;
  cpu: number;
  failure?: string;
}

const beside = ({ home }: Home, name: string): string => join(home, '..', name);

function runNode(place: Home, args: string[], { input, env }: Partial<Case> = {}): Timing {
  const start = performance.now();
  const { status, signal, output } = spawnSync(process.execPath, ['--require', beside(place, 'meter.cjs'), ...args], {
    cwd: place.cwd,
    env: { HOME: place.home, TZ: 'UTC', PATH: '', ...env },
    input,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
    timeout: TIMEOUT_MS,
  });
  const seconds = (performance.now() - start) / 1000;
  const [, stdout, stderr, cpu] = output;
  if (status === 0) return { seconds, cpu: Number(cpu) };
  const said = String(stderr?.length ? stderr : stdout).trim();
  return { seconds, cpu: 0, failure: `${signal ?? `exit ${status}`}: ${said.split('\n').at(-1)}` };
}

function runCase(place: Home, one: Partial<Case>): Timing {
  if (!one.event) return runNode(place, [TERSEL, ...(one.args ?? one.name?.split(' ') ?? [])], one);
  const timing = runNode(place, [join(place.home, HOOK)], { input: JSON.stringify(one.event) });
  // A hook exits with 0 whatever goes wrong.
  const log = join(place.home, '.local/state/tersel/errors.jsonl');
  return existsSync(log) ? { ...timing, failure: readFileSync(log, 'utf8').slice(0, 200) } : timing;
}

/** Takes the home back to what was laid out, and installs this build there. */
function restore(place: Home): void {
  const { home } = place;
  for (const folder of ['', '.claude', '.codex'])
    for (const name of readdirSync(join(home, folder)).map((one) => join(folder, one)))
      if (!KEPT.includes(name)) rmSync(join(home, name), { recursive: true });
  cpSync(beside(place, 'stored'), join(home, '.local'), { recursive: true, preserveTimestamps: true });
  const { failure } = runCase(place, { args: ['install', '--only', 'claude', '--only', 'codex'] });
  if (failure) throw new Error(`tersel could not be installed in ${home}: ${failure}`);
}

function openHome(folder: string, scale: number): Home {
  const description = join(folder, 'home.json');
  if (existsSync(description)) return JSON.parse(readFileSync(description, 'utf8'));
  if (existsSync(folder)) throw new Error(`${folder} is not a finished home. Delete it, or name another folder.`);
  console.error(`Laying out ${folder}`);
  const place = layOutHome(folder, scale);
  renameSync(join(place.home, '.local'), beside(place, 'stored'));
  writeFile(beside(place, 'meter.cjs'), METER);
  writeFile(description, JSON.stringify(place));
  return place;
}

function measure(place: Home, one: Case): string[] {
  const earlier = (one.after ?? []).map((step) => runCase(place, step));
  one.prepare?.();
  const bare = median([1, 2, 3].map(() => runNode(place, ['-e', '0']).seconds));
  const runs = [runCase(place, one)];
  if (!one.writes && (runs[0]?.seconds ?? 0) < SHORT_SECONDS) runs.push(runCase(place, one), runCase(place, one));
  const failure = [...earlier, ...runs].find((run) => run.failure)?.failure;
  if (failure) {
    console.error(`${one.name} failed with ${failure}`);
    return ['failed', '', ''];
  }
  const seconds = median(runs.map((run) => run.seconds));
  return [seconds.toFixed(2), median(runs.map((run) => run.cpu)).toFixed(2), (seconds / bare).toFixed(1)];
}

function printRow(name: string, cells: string[]): void {
  console.log(name.padEnd(30) + cells.map((cell) => cell.padStart(9)).join(''));
}

const commandOf = ({ name }: Case): string => name.split(/[ ,]/)[0] ?? '';

function timeCommands(folder: string, commands: string[]): void {
  const homes = SCALES.map((scale) => openHome(join(folder, `x${scale}`), scale));
  const isWanted = (one: Case): boolean => commands.length === 0 || commands.includes(commandOf(one));
  const cases = homes.map((place) => casesFor(place).filter(isWanted));
  const [listed = []] = cases;
  const unknown = commands.find((command) => !listed.some((one) => commandOf(one) === command));
  if (unknown) throw new Error(`"${unknown}" is not timed. The commands are in benchmarks/commands/cases.ts.`);
  printRow(
    'COMMAND',
    SCALES.flatMap((scale) => [`x${scale} S`, 'CPU S', 'RATIO']),
  );
  for (const [at, { name, writes }] of listed.entries()) {
    if (at === 0 || writes) homes.forEach(restore);
    printRow(
      name,
      homes.flatMap((place, size) => measure(place, cases[size]?.[at] as Case)),
    );
    if (writes && listed[at + 1] && !listed[at + 1]?.writes) homes.forEach(restore);
  }
}

runMain((args) => {
  const { values, positionals } = parseArgs({ args, options: { keep: { type: 'string' } }, allowPositionals: true });
  if (values.keep) timeCommands(resolve(values.keep), positionals);
  else inTemporaryFolder((folder) => timeCommands(folder, positionals));
});
