import { compress } from '../../hooks/compress/compress.ts';
import { BUILT_IN_FILTERS } from '../../hooks/compress/filters/built-in.ts';
import { estimateTokens } from '../../hooks/compress/tokens.ts';
import { SCENARIOS, type Scenario } from '../analysis/benchmark-scenarios.ts';
import { percent } from '../analysis/figures.ts';
import { table } from '../analysis/reports/table.ts';
import { SAVED_AT } from '../analysis/simulation/output.ts';
import { countFlag, type Invocation, type Subcommand } from '../cli/command.ts';
import { UsageError, unknown } from '../cli/errors.ts';
import { columns, grouped } from '../cli/terminal.ts';

interface Measured {
  name: string;
  tokensBefore: number;
  tokensAfter: number;
  facts: number;
  factsKept: number;
  /** Every fact was kept, and what must stay exact did. */
  passed: boolean;
  medianMs: number;
}

const ITERATIONS = 5;
const MAX_ITERATIONS = 10_000;

function measure({ name, command, exitCode, lines, facts, exact }: Scenario, iterations: number): Measured {
  const output = lines().join('\n');
  let shown = output;
  const times = Array.from({ length: iterations }, () => {
    const start = performance.now();
    const result = { kind: 'shell', toolName: 'shell', command, exitCode, output } as const;
    const outcome = compress(result, { filters: BUILT_IN_FILTERS, savedAt: SAVED_AT });
    if (outcome.action === 'replace') shown = outcome.text;
    return performance.now() - start;
  }).sort((a, b) => a - b);
  const factsKept = facts.filter((fact) => shown.includes(fact)).length;
  return {
    name,
    tokensBefore: estimateTokens(output),
    tokensAfter: estimateTokens(shown),
    facts: facts.length,
    factsKept,
    passed: factsKept === facts.length && (!exact || shown === output),
    medianMs: Number(times[iterations >> 1]?.toFixed(2)),
  };
}

function describe(scenarios: Measured[], program: string): string[] {
  const rows = scenarios.map(({ name, tokensBefore, tokensAfter, facts, factsKept, passed, medianMs }) => [
    passed ? name : `${name} (FAILED)`,
    grouped(tokensBefore),
    grouped(tokensAfter),
    percent(1 - tokensAfter / tokensBefore),
    `${factsKept} of ${facts}`,
    medianMs.toFixed(1),
  ]);
  return [
    ...table(['Scenario', 'tokens', 'after', 'cut', 'facts kept', 'median ms'], rows),
    '',
    'These are invented outputs under the default settings. Tokens are estimates, markers included.',
    `Tool output is only a part of a bill: "${program} replay" simulates yours.`,
  ];
}

function run(invocation: Invocation): number {
  const { terminal, has, values } = invocation;
  const names = SCENARIOS.map(({ name }) => name);
  const asked = values('scenario').flatMap((value) => value.split(','));
  for (const name of asked) if (!names.includes(name)) throw unknown('scenario', name, names);
  const chosen = SCENARIOS.filter(({ name }) => asked.length === 0 || asked.includes(name));
  if (has('list')) {
    const scenarios = chosen.map(({ name, about, command }) => ({ name, about, command }));
    terminal.report({ scenarios }, () => columns(scenarios.map(({ name, about }) => [name, about])));
    return 0;
  }
  const iterations = countFlag(invocation, 'iterations', ITERATIONS);
  if (iterations > MAX_ITERATIONS)
    throw new UsageError(`--iterations is ${iterations}. Give at most ${MAX_ITERATIONS}.`);
  const scenarios = chosen.map((scenario) => measure(scenario, iterations));
  terminal.report({ iterations, scenarios }, () => describe(scenarios, invocation.program));
  return scenarios.every(({ passed }) => passed) ? 0 : 1;
}

export const benchmark: Subcommand = {
  name: 'benchmark',
  about: 'Run the compressor on a few built-in samples, offline',
  flags: {
    list: { about: 'List the scenarios' },
    scenario: { about: 'Run only these, separated by commas', value: '<name>' },
    iterations: { about: `How often each is timed (${ITERATIONS})`, value: '<n>' },
  },
  example: 'tersel benchmark --scenario tests --iterations 20',
  run,
};
