import { matchLine, type Reducer } from '../../reducer.ts';
import { countBy } from '../../shape.ts';

const COMMIT = /^commit ([0-9a-f]{40,64})( .*)?$/;
const AUTHOR = /^Author: +(.*?)( <.*>)?$/;
const DATE = /^Date: +(?:\w{3} (\w{3} \d+ \d\d:\d\d):\d\d (\d{4}) ([+-]\d{4})|(.*))$/;
const STAT = /^ (\S.*?) +\| +(\d+ ?[+-]*|Bin.*)$/;
const SHORT_HASH = 9;

interface Header {
  hash: string;
  refs: string;
  author: RegExpExecArray;
  date: RegExpExecArray;
  length: number;
}

function readHeader(lines: readonly string[], at: number): Header | undefined {
  const [, hash, refs = ''] = matchLine(COMMIT, lines[at]) ?? [];
  if (!hash) return undefined;
  const merge = lines[at + 1]?.startsWith('Merge: ') ? 1 : 0;
  const author = matchLine(AUTHOR, lines[at + merge + 1]);
  const date = matchLine(DATE, lines[at + merge + 2]);
  return author && date && { hash, refs: merge ? `${refs} (${lines[at + 1]})` : refs, author, date, length: merge + 3 };
}

/** One line for each commit, then its body. A year and a time zone are given when new, and a name's only address once. */
export const reduceLog: Reducer = (lines) => {
  if (lines.filter((line) => line.startsWith('commit ')).length < 3) return undefined;
  const out: string[] = [];
  const authors = new Set<string>();
  const identities = [...new Set(lines.filter((line) => line.startsWith('Author: ')))];
  const addresses = countBy(identities.map((line) => matchLine(AUTHOR, line)?.[1]));
  let era = '';
  let inLog = false;
  for (let at = 0; at < lines.length; at++) {
    const header = readHeader(lines, at);
    const line = lines[at] ?? '';
    if (header) {
      const { hash, refs, author, date, length } = header;
      const [, time, year, zone, other] = date;
      const when = other ?? (era === `${year} ${zone}` ? time : `${time} ${year} ${zone}`);
      const subject = lines[at + length + 1]?.startsWith('    ') ? lines[at + length + 1]?.trim() : undefined;
      const isKnown = authors.has(author[0]) && addresses.get(author[1]) === 1;
      out.push(
        `${hash.slice(0, SHORT_HASH)}${refs} ${when} ${author[1]}${isKnown ? '' : (author[2] ?? '')}: ${subject ?? ''}`,
      );
      authors.add(author[0]);
      era = `${year} ${zone}`;
      at += subject === undefined ? length - 1 : length + 1;
      inLog = true;
    } else if (!inLog || /^\S/.test(line)) {
      // A line at the margin is no part of a message, and neither is what follows it.
      inLog = false;
      out.push(line);
    } else if (line.trim() !== '' && !line.startsWith(' 1 file changed, '))
      out.push(line.replace(/^ {4}/, ' ').replace(STAT, ' $1 | $2'));
  }
  return authors.size > 0 ? { lines: out, dropped: 'long hashes, seconds, repeated addresses' } : undefined;
};
