import { matchLine, neighbours, type Reducer, rewriteRuns } from '../reducer.ts';

const ROW =
  /^([-dlbcps][-rwxsStT]{9}[@+.]?) +(\d+) +(\S+) +(\S+) +([\d.,]+[BKMGT]?) +(\w{3} +\d+ +[\d:]+|\d+ \w{3} +[\d:]+|[\d-]{10} [\d:]{5}) (.+)$/;

interface Entry {
  /** The mode, the owner and the date. */
  shared: string;
  text: string;
}

function readEntry(line: string): Entry | undefined {
  const [whole, mode = '', links, user, group, size, date = '', name = ''] = matchLine(ROW, line) ?? [];
  // A comma parts the entries of a line, so a name with one could not be told from two.
  if (whole === undefined || name.includes(',')) return undefined;
  const linked = links === '1' || mode[0] === 'd' ? '' : ` (${links} links)`;
  return { shared: `${mode} ${user} ${group} ${date.replace(/ +/g, ' ')}`, text: `${name} ${size}${linked}` };
}

export function isLongListingRow(line: string): boolean {
  return readEntry(line) !== undefined;
}

function describe(entries: Entry[]): string[] {
  return neighbours(entries, ({ shared }) => shared).map(
    (group) => `${group[0]?.shared}: ${group.map(({ text }) => text).join(', ')}`,
  );
}

/** `ls -l`: neighbours with the same mode, owner and date share a line, as "name size". */
export const groupLongListing: Reducer = (lines) => {
  const grouped = rewriteRuns(lines, 4, readEntry, describe);
  return grouped && { lines: grouped, dropped: 'layout' };
};
