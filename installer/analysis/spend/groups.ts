import { weekOf } from './days.ts';

/** The groups that `--by` takes. */

const PERIODS = ['day', 'week', 'month', 'window'] as const;
export const GROUPINGS = [...PERIODS, 'model', 'project', 'conversation', 'client'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const UNDATED = '(undated)';

/** The rows of a period are in the order of time. */
export const isPeriod = (grouping: Grouping): boolean => PERIODS.some((period) => period === grouping);

export const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1);

export function byGrouping<T>(make: (grouping: Grouping) => T): Record<Grouping, T> {
  return Object.fromEntries(GROUPINGS.map((grouping) => [grouping, make(grouping)])) as Record<Grouping, T>;
}

/** Where an amount belongs. It has a window only if those were asked for. */
export type Place = Record<Exclude<Grouping, 'week' | 'month' | 'window'>, string> & { window?: string };

export function namesOf({ day, window, model, project, conversation, client }: Place): [Grouping, string][] {
  const isDated = day !== UNDATED;
  const names: [Grouping, string][] = [
    ['day', day],
    ['week', isDated ? weekOf(day) : day],
    ['month', isDated ? day.slice(0, 7) : day],
    ['model', model],
    ['project', project],
    ['conversation', conversation],
    ['client', client],
  ];
  return window === undefined ? names : [...names, ['window', window]];
}
