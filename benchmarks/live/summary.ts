import { BASELINE, PRODUCT, UNCARRIED } from './arms.ts';
import { type Estimate, mean, type Pair, rateDifference, sum, totalChange } from './statistics.ts';
import type { Run } from './types.ts';

interface TaskPair extends Pair {
  task: string;
}

export interface Measure {
  /** For one pass over the tasks: each task's repeats are averaged. */
  total: Pair;
  totalChange: Estimate | null;
  meanChange: number | null;
  worst: { task: string; change: number } | null;
  /** The number of tasks on which the arm used more than the baseline. */
  dearer: number;
}

export interface Comparison {
  group: string;
  against: string;
  arm: string;
  tasks: number;
  pairs: number;
  cost: Measure;
  outputTokens: Measure;
  passRate?: Pair & { difference: Estimate };
}

function measure(pairs: readonly TaskPair[]): Measure {
  const changes = pairs.filter(({ base }) => base > 0).map(({ task, base, arm }) => ({ task, change: arm / base - 1 }));
  return {
    total: { base: sum(pairs.map(({ base }) => base)), arm: sum(pairs.map(({ arm }) => arm)) },
    totalChange: totalChange(pairs),
    meanChange: changes.length > 0 ? mean(changes.map(({ change }) => change)) : null,
    worst: changes.toSorted((a, b) => b.change - a.change)[0] ?? null,
    // The same charges added in another order differ in the last bit.
    dearer: pairs.filter(({ base, arm }) => arm - base > 1e-9).length,
  };
}

function compare(runs: readonly Run[], group: string, against: string, arm: string): Comparison[] {
  const of = (name: string): Run[] => runs.filter((run) => run.group === group && run.arm === name);
  const baseline = of(against);
  const matched = of(arm).flatMap((run) => {
    const base = baseline.find(({ task, repeat }) => task === run.task && repeat === run.repeat);
    return base ? [{ base, run }] : [];
  });
  if (matched.length === 0) return [];
  const tasks = [...new Set(matched.map(({ run }) => run.task))];
  // Repeats of a task are not independent evidence, so each task becomes one pair.
  const byTask = (read: (run: Run) => number): TaskPair[] =>
    tasks.map((task) => {
      const own = matched.filter(({ run }) => run.task === task);
      return { task, base: mean(own.map(({ base }) => read(base))), arm: mean(own.map(({ run }) => read(run))) };
    });
  const passes = byTask(({ verdict }) => (verdict?.passed ? 1 : 0));
  const passRate = {
    base: mean(passes.map((pair) => pair.base)),
    arm: mean(passes.map((pair) => pair.arm)),
    difference: rateDifference(passes),
  };
  return [
    {
      group,
      against,
      arm,
      tasks: tasks.length,
      pairs: matched.length,
      cost: measure(byTask((run) => run.costUsd)),
      outputTokens: measure(byTask((run) => run.outputTokens)),
      ...(matched.some(({ run }) => run.verdict) ? { passRate } : {}),
    },
  ];
}

/** Each arm against the baseline, and the product against itself without the carry, over the runs that have a partner. */
export function summarise(runs: readonly Run[], arms: readonly string[]): Comparison[] {
  const groups = [...new Set(runs.map(({ group }) => group))];
  return groups.flatMap((group) => [
    ...arms.filter((arm) => arm !== BASELINE).flatMap((arm) => compare(runs, group, BASELINE, arm)),
    ...compare(runs, group, UNCARRIED, PRODUCT),
  ]);
}
