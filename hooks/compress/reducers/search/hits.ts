export interface Hit {
  file: string;
  /** `12:` for a match, `12-` for context, nothing without line numbers. */
  number: string;
  text: string;
}

/** With a revision, `git grep` puts that before the path. */
const MATCH =
  /^((?:[\w./~^@-]{1,60}:(?=[^\s:]{1,300}\.\w{1,8}:\d+:))?(?:[A-Za-z]:)?(?!\d+[-=])[^\s:=]{0,300}?[./][^\s:=]{0,200}|[A-Z]\w*file):(\d+:)?/;
/** Some search tools give the context lines an absolute path, and the matches a relative one. */
const ABSOLUTE_CONTEXT = /^(\/[^\s:=]{1,300}?\.\w{1,8})-(\d+-)/;

/** The line that a search prints between two stretches of context. */
export const SEPARATOR: Hit = { file: '', number: '', text: '--' };

const isContext = ({ number }: Hit): boolean => /[-=]$/.test(number);

export const isMatch = (hit: Hit): boolean => hit !== SEPARATOR && !isContext(hit);

function readWith(pattern: RegExp, line: string): Hit | undefined {
  const [whole, file, number = ''] = pattern.exec(line.slice(0, 700)) ?? [];
  return whole && file ? { file, number, text: line.slice(whole.length) } : undefined;
}

/** A file's name can hold `-12-` too, so a context line is known by starting with a file that has a match. */
function readContext(line: string, files: ReadonlySet<string>): Hit | undefined {
  for (const { index } of line.slice(0, 400).matchAll(/[-=]/g)) {
    const file = line.slice(0, index);
    const number = files.has(file) && /^(?:-\d+-|=\d+=)/.exec(line.slice(index, index + 12))?.[0].slice(1);
    if (number) return { file, number, text: line.slice(index + 1 + number.length) };
  }
  return undefined;
}

/** Reads the lines of one search. */
export function hitReader(lines: readonly string[]): (line: string) => Hit | undefined {
  const files = new Set(lines.flatMap((line) => readWith(MATCH, line)?.file ?? []));
  const isKnown = ({ file }: Hit): boolean =>
    [...file.matchAll(/\//g)].some(({ index }) => files.has(file.slice(index + 1)));
  return (line) => {
    if (line === '--') return SEPARATOR;
    const absolute = readWith(ABSOLUTE_CONTEXT, line);
    return readContext(line, files) ?? (absolute && isKnown(absolute) ? absolute : readWith(MATCH, line));
  };
}

/** The line as the search printed it. */
export function writeHit(hit: Hit): string {
  if (hit === SEPARATOR) return hit.text;
  return `${hit.file}${isContext(hit) ? hit.number.at(-1) : ':'}${hit.number}${hit.text}`;
}
