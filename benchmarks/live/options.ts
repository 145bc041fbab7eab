import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { UsageError, unknown } from '../../installer/cli/errors.ts';
import { SUITES } from './suites/index.ts';
import type { Task } from './types.ts';

type Environment = Record<string, string | undefined>;

export interface Options {
  suite: string;
  /** The whole suite, and the part of it to run now. */
  tasks: Task[];
  chosen: Task[];
  model: string;
  cap: number;
  runCap: number;
  repeats: number;
  maxTurns: number;
  timeout: number;
  rules: string[];
  out: string;
  client: string;
  key: string;
  baseUrl?: string;
}

export const USAGE = `Usage: BENCH_API_KEY=... tsx benchmarks/live/main.ts prompts|problems|repos|conversations --model ID --cap USD
  [--rules [NAME=]FILE]... [--repeats 3] [--only ID,ID] [--out FILE] [--client PATH]
  [--run-cap 2] [--max-turns 40] [--timeout 900]
See benchmarks/README.md.`;

const text = { type: 'string' } as const;
const FLAGS = {
  model: text,
  cap: text,
  'run-cap': text,
  repeats: text,
  'max-turns': text,
  timeout: text,
  only: text,
  out: text,
  client: text,
  rules: { type: 'string', multiple: true },
} as const;

function readFlags(args: string[]) {
  try {
    return parseArgs({ args, options: FLAGS }).values;
  } catch (error) {
    throw new UsageError(`${(error as Error).message}\n${USAGE}`);
  }
}

function positive(flag: string, given: string, kind: 'number' | 'whole number'): number {
  const value = Number(given);
  if (value > 0 && value <= 10_000 && (kind === 'number' || Number.isInteger(value))) return value;
  throw new UsageError(`--${flag} is "${given}". Give a ${kind} above 0, up to 10000.`);
}

function choose(tasks: Task[], only: string | undefined): Task[] {
  const known = tasks.map(({ id }) => id);
  const ids = only?.split(',') ?? known;
  const stray = ids.find((id) => !known.includes(id));
  if (stray !== undefined) throw unknown('task', stray, known);
  return tasks.filter(({ id }) => ids.includes(id));
}

function findClient(env: Environment): string {
  const found = (env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'claude'))
    .find(existsSync);
  if (!found) throw new UsageError('claude is not on the PATH. Install Claude Code, or give its path with --client.');
  return found;
}

export function readOptions([suite = '', ...args]: string[], env: Environment): Options {
  const tasks = SUITES.get(suite)?.();
  if (!tasks) throw suite ? unknown('suite', suite, [...SUITES.keys()]) : new UsageError(`name a suite.\n${USAGE}`);
  const flags = readFlags(args);
  if (!flags.model) throw new UsageError('--model is missing. Give the full id of the model to measure.');
  if (!flags.cap) throw new UsageError('--cap is missing. Give the most to spend in US dollars, such as --cap 10.');
  // The variable has a name of its own, so that a key exported for other work is never spent by accident.
  const key = env.BENCH_API_KEY;
  if (!key) throw new UsageError('BENCH_API_KEY is not set. Set it to an Anthropic API key; your login is never used.');
  return {
    suite,
    tasks,
    chosen: choose(tasks, flags.only),
    model: flags.model,
    cap: positive('cap', flags.cap, 'number'),
    runCap: positive('run-cap', flags['run-cap'] ?? '2', 'number'),
    repeats: positive('repeats', flags.repeats ?? '3', 'whole number'),
    maxTurns: positive('max-turns', flags['max-turns'] ?? '40', 'whole number'),
    timeout: positive('timeout', flags.timeout ?? '900', 'number'),
    rules: flags.rules ?? [],
    out: resolve(flags.out ?? `.cache/live/${suite}.json`),
    client: resolve(flags.client ?? findClient(env)),
    key,
    baseUrl: env.BENCH_BASE_URL,
  };
}
