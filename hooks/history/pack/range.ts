/** `12`, `12-20`, or `12-` for the rest. */
export function parseRange(text: string, count: number): [first: number, last: number] {
  const match = /^#?(\d+)(?:(-|–|\.\.)#?(\d*))?$/.exec(text.trim());
  const first = Number(match?.[1]);
  const last = match?.[2] ? Number(match[3] || Number.POSITIVE_INFINITY) : first;
  if (!match || last < first) throw new RangeError(`"${text}" is not a range. Write it as 12 or 12-20.`);
  if (first >= count) throw new RangeError(`there is no record ${first}. Choose from 0-${count - 1}.`);
  return [first, Math.min(last, count - 1)];
}
