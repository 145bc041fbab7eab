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

export function isSamePlace(a: Place, b: Place): boolean {
  const isSameTime = a.day === b.day && a.window === b.window;
  const isSameTalk = a.conversation === b.conversation && a.client === b.client && a.project === b.project;
  return isSameTime && isSameTalk && a.model === b.model;
}

export function namesOf(place: Place): [Grouping, string][] {
  const { day } = place;
  const longer = day === UNDATED ? { week: day, month: day } : { week: weekOf(day), month: day.slice(0, 7) };
  return Object.entries({ ...place, ...longer }).filter(([, name]) => name !== undefined) as [Grouping, string][];
}
