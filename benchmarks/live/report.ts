import { type Results, spent } from './results.ts';
import type { Estimate } from './statistics.ts';
import { type Comparison, type Measure, summarise } from './summary.ts';

const dollars = (value: number): string => `$${value.toFixed(4)}`;
const percent = (value: number): string => `${(value * 100).toFixed(1)}%`;
const signed = (value: number, unit = '%'): string => `${value < 0 ? '' : '+'}${(value * 100).toFixed(1)}${unit}`;

function estimate({ value, interval }: Estimate, unit?: string): string {
  const range = interval ? `95% CI ${interval.map((end) => signed(end, '')).join(' to ')}` : 'too few tasks for a CI';
  return `${signed(value, unit)} (${range})`;
}

function measured({ total, totalChange, meanChange, worst, dearer }: Measure, show: (value: number) => string): string {
  const totals = `total ${show(total.base)} -> ${show(total.arm)}`;
  if (!totalChange || meanChange === null || !worst) return totals;
  return `${totals}, ${estimate(totalChange)}; mean ${signed(meanChange)}; worst ${signed(worst.change)} (${worst.task}); higher on ${dearer}`;
}

function compared({ group, against, arm, tasks, pairs, cost, outputTokens, passRate }: Comparison): string[] {
  const passed =
    passRate && `${percent(passRate.base)} -> ${percent(passRate.arm)}, ${estimate(passRate.difference, ' points')}`;
  return [
    `${group}: ${against} -> ${arm} (tasks: ${tasks}, pairs: ${pairs})`,
    `  cost    ${measured(cost, dollars)}`,
    `  output  ${measured(outputTokens, (tokens) => tokens.toFixed(0))}`,
    ...(passed ? [`  passed  ${passed}`] : []),
    '',
  ];
}

/** For each arm that held conversations: the steps that passed, and the carries of each run. */
function conversationsOf({ setup, runs }: Results): string[] {
  return Object.keys(setup.arms).flatMap((name) => {
    const own = runs.filter(({ arm, carries }) => arm === name && carries !== undefined);
    if (own.length === 0) return [];
    const score = (wanted: string): string => {
      const steps = own.flatMap(({ verdict }) => verdict?.steps ?? []).filter(({ group }) => group === wanted);
      return `${steps.filter(({ passed }) => passed).length} of ${steps.length}`;
    };
    const counts = own.map(({ carries }) => carries).join(' ');
    return `${name}: ${score('repos')} fixes and ${score('questions')} answers are right. Carries in each run: ${counts}`;
  });
}

/** Whatever makes the figures mean less than they seem to. */
function caveats({ setup, runs, lost }: Results): string[] {
  const byArm = (what: string, list: readonly { arm: string }[]): string[] => {
    const counts = Object.keys(setup.arms).map((name) => `${name} ${list.filter(({ arm }) => arm === name).length}`);
    return list.length > 0 ? [`${what}: ${counts.join(', ')}.`] : [];
  };
  const models = [...new Set(runs.flatMap((run) => run.models))];
  const limited = runs.filter(({ ending }) => ending !== 'completed');
  const unreported = lost.filter(({ assumed }) => assumed);
  return [
    ...(setup.endpoint === 'custom' ? ['The model was reached through BENCH_BASE_URL.'] : []),
    ...(models.length > 1 ? [`More than one model was billed: ${models.join(', ')}.`] : []),
    ...byArm('Runs stopped by --max-turns or --run-cap', limited),
    ...byArm('Attempts without a result, left out of the comparison', lost),
    ...byArm('Of those, counted at their whole allowance', unreported),
  ];
}

export function report(results: Results): string {
  const { setup, runs } = results;
  const comparisons = summarise(runs, Object.keys(setup.arms));
  return [
    `${setup.suite} on ${setup.model}, ${setup.client}`,
    '',
    ...(comparisons.length > 0 ? comparisons.flatMap(compared) : ['No pair of runs is complete yet.']),
    ...conversationsOf(results),
    ...caveats(results),
    `Spent ${dollars(spent(results))} on ${runs.length} runs.`,
  ].join('\n');
}
