/** The arithmetic and the formats that all reports share. */

export function sumOf<T>(items: readonly T[], pick: (item: T) => number): number {
  return items.reduce((sum, item) => sum + pick(item), 0);
}

export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: (key: Key) => Value): Value {
  const known = map.get(key);
  if (known !== undefined) return known;
  const value = make(key);
  map.set(key, value);
  return value;
}

/** A filter that names nothing allows all. */
export function allows(wanted: readonly string[], name: string): boolean {
  return wanted.length === 0 || wanted.includes(name);
}

export function shareOf(part: number, whole: number): number {
  return whole > 0 ? Math.round((part / whole) * 1e4) / 1e4 : 0;
}

export function medianOf(shares: readonly number[]): number {
  const middle = [...shares].sort((a, b) => a - b).slice((shares.length - 1) >> 1, (shares.length >> 1) + 1);
  return shareOf(sumOf(middle, Number), middle.length);
}

export const roundDollars = (dollars: number): number => Math.round(dollars * 1e4) / 1e4;

export const toMicroDollars = (dollars: number): number => Math.round(dollars * 1e6) / 1e6;

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

export { dollars } from '../../hooks/billing/dollars.ts';
