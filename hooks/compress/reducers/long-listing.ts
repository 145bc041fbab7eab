import { groupBy, matchLine, type Reducer, rewriteRuns } from './reducer.ts';

const ROW =
  /^([-dlbcps][-rwxsStT]{9}[@+.]?) +(\d+) +(\S+) +(\S+) +([\d.,]+[BKMGT]?) +(\w{3} +\d+ +[\d:]+|\d+ \w{3} +[\d:]+|[\d-]{10} [\d:]{5}) (.+)$/;

interface Entry {
  owner: string;
  date: string;
  text: string;
}

function readEntry(line: string): Entry | undefined {
  const [whole, mode = '', links, user, group, size, date = '', name] = matchLine(ROW, line) ?? [];
  return whole === undefined
    ? undefined
    : {
        owner: `${mode} ${user} ${group}`,
        date: date.replace(/ +/g, ' '),
        text: `${name} ${size}${links === '1' || mode[0] === 'd' ? '' : ` (${links} links)`}`,
      };
}

function describe(entries: Entry[], ordered: boolean): string[] {
  let run = 0;
  const keyOf = (entry: Entry, at: number): string =>
    ordered && entry.owner !== entries[at - 1]?.owner ? `${++run}` : ordered ? `${run}` : entry.owner;
  const keys = new Map(entries.map((entry, at) => [entry, keyOf(entry, at)]));
  return [...groupBy(entries, (entry) => keys.get(entry) ?? '').values()].flatMap((alike) => {
    const dates = ordered ? alike.map((entry) => [entry]) : [...groupBy(alike, ({ date }) => date).values()];
    const rows = dates.map((group) => `${group[0]?.date}: ${group.map(({ text }) => text).join(', ')}`);
    return rows.length === 1
      ? `${alike[0]?.owner} ${rows[0]}`
      : [alike[0]?.owner ?? '', ...rows.map((row) => ` ${row}`)];
  });
}

/** `ls -l`: the mode, owner and date are stated once for the entries that share them, as "name size". */
export const groupLongListing: Reducer = (lines, { command }) => {
  // When it is sorted by time or size, the order is the answer.
  const ordered = command.pipelines
    .flat()
    .some(({ program, args }) => program === 'sort' || args.some((arg) => /^-\w*[tS]|^--sort/.test(arg)));
  const grouped = rewriteRuns(lines, 4, readEntry, (entries) => describe(entries, ordered));
  return grouped && { lines: grouped.filter((line) => !/^total \d+$/.test(line)) };
};
