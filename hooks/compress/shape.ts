/** UUIDs, hex ids and numbers: the parts by which two lines of one log statement differ. */
export const VARIABLE =
  /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+|\b(?=[a-f]{0,12}\d)[0-9a-f]{7,}\b|\d+/gi;

/** Where an object is in memory, which differs between two failures that say the same. */
export const OBJECT_ADDRESS = / at 0x[0-9a-f]{6,}/g;

/** The line with its variable parts masked. Only the start of a long line is looked at. */
export function shapeOf(line: string): string {
  return line.slice(0, 400).replace(VARIABLE, '0');
}

/** The same for many lines, in one pass, and over as much of each as a fold may take. */
export function shapesOf(lines: readonly string[]): string[] {
  const text = lines.map((line) => line.slice(0, 1000)).join('\n');
  // Without a run of hex digits that has a letter in it, numbers are all there is to mask.
  return text.replace(/\d[a-f]|[a-f]\d|0x/i.test(text) ? VARIABLE : /\d+/g, '0').split('\n');
}

export function countBy<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

export function sizeOf(lines: readonly string[]): number {
  return lines.reduce((total, line) => total + line.length + 1, 0);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The lines that `others` has no copy of, or fewer copies. */
export function linesNotIn(
  lines: readonly string[],
  others: readonly string[],
  keyOf = (line: string) => line,
): string[] {
  const left = countBy(others.map(keyOf));
  return lines.filter((line) => {
    const copies = left.get(keyOf(line)) ?? 0;
    left.set(keyOf(line), copies - 1);
    return copies <= 0 && line.trim() !== '';
  });
}
