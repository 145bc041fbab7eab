import { anyOf, groupBy, indentOf, isPrefixHeading, matchLine, type Reducer } from '../../reducer.ts';
import { countBy, OBJECT_ADDRESS } from '../../shape.ts';
import { isVerdictLine } from '../../signals.ts';

/** The first line of a failure's report, in the runners' several styles. */
const TITLE = anyOf(
  /^_{3,} .* _{3,}$|^\s*● (?!Console$)|^ ?FAIL {2}\S|^\s*--- FAIL: |^---- .* stdout ----$|^(?:FAIL|ERROR): \S+ \(/,
  /^\s*\d+\) \S|^\s*✖ (?!failing tests)|^\s*not ok \d|<<< (?:FAILURE|ERROR)!$|^\S.* > .* FAILED$|^An error occurred while loading /,
);
const END =
  /^=+ .* =+$|^(?:FAIL|PASS|ok)\b|^failures:$|^Finished in |^Failed examples:|^No examples found|^\s*Test (?:Files|Suites)/;
const PLACE = /[\w@./\\-]+\.\w+(?::\d+|", line \d+)/;
const FRAME = /^\s*(?:at |❯ |File "|# \S+:\d|from \S+:\d)|^\S+:\d+:(?: in \S+| \w+)?$|^\s*\S+\.(?:rb:\d+:in |php:\d+$)/;
/** The test's own source and arguments, which differ between tests that fail for one reason. */
const INCIDENTAL = /^\s*>? ?\d+ ?\||^> |^\w+ = |^\s*Failure\/Error: |^[-=]{20,}$|^\s*$/;

/** Whether the line starts another failure, or something that is none. */
export function endsFailure(line: string): boolean {
  return Boolean(matchLine(TITLE, line)) || closesReport(line);
}

function closesReport(line: string): boolean {
  return Boolean(matchLine(END, line)) || (indentOf(line) < 3 && isVerdictLine(line)) || isPrefixHeading(line);
}

interface Failure {
  start: number;
  /** The heading of the workspace or job that it is in. */
  section: string;
  title: string;
  titleLines: number;
  body: string[];
}

/** Mocha and Minitest spread a numbered title over lines, the last of which ends in a colon. */
function continuesTitle({ title, titleLines, body }: Failure, lines: readonly string[], at: number): boolean {
  if (body.length > 0 || !/^\s*\d+\) /.test(title) || (titleLines > 1 && title.endsWith(':'))) return false;
  const ahead = lines.slice(at, at + 3);
  const last = ahead.findIndex((line) => line.endsWith(':'));
  return last >= 0 && ahead.slice(0, last + 1).every((line) => line !== '' && !/Failure\/Error|: /.test(line));
}

function findFailures(lines: readonly string[]): Failure[] {
  const failures: Failure[] = [];
  let open: Failure | undefined;
  let section = '';
  for (const [start, line] of lines.entries()) {
    if (isPrefixHeading(line)) section = line;
    if (matchLine(TITLE, line)) {
      open = { start, section, title: line, titleLines: 1, body: [] };
      failures.push(open);
    } else if (closesReport(line)) open = undefined;
    else if (open && continuesTitle(open, lines, start)) {
      open.title += ` ${line.trim()}`;
      open.titleLines++;
    } else open?.body.push(line);
  }
  return failures;
}

/** Everything that the failure says, exactly: other expected or actual values are another cause. */
function causeOf({ body, start, section }: Failure): string {
  const said = body.filter(
    (line, at) => !matchLine(FRAME, line) && !INCIDENTAL.test(line) && !/^\s*File "/.test(body[at - 1] ?? ''),
  );
  return said.length > 0 ? [section, ...said].join('\n').replace(OBJECT_ADDRESS, '') : `alone ${start}`;
}

/** The failing line of the test, and the arguments that its title does not show. */
function particulars({ title, body }: Failure): string[] {
  const failing = body.find(
    (line, at) => /^\s*(?:> |Failure\/Error: )/.test(line) || /^\s*File "/.test(body[at - 1] ?? ''),
  );
  const isUnnamed = (line: string): boolean => {
    const value = /^\w+ = ['"]?(.*?)['"]?$/.exec(line)?.[1];
    return value !== undefined && !title.includes(value) && !line.includes(' at 0x');
  };
  const ownFrame = body.slice(0, body.indexOf(failing ?? ''));
  return [...ownFrame.filter(isUnnamed), ...(failing ? [failing] : [])];
}

/** The title, and what the first report did not have: places, arguments and the failing line. */
function mention(failure: Failure, known: ReadonlySet<string>): string {
  const { title, body } = failure;
  const places = body.flatMap((line) => (known.has(line) ? [] : (matchLine(PLACE, line)?.[0] ?? [])));
  const name = title.trim().replace(/^(?:_{3,}|\d+\)(?: Error:| Failure:)?) | _{3,}$|:$/g, '');
  const own = particulars(failure).filter((line) => !known.has(line));
  const named = [name, ...new Set(places.map((place) => place.replace('", line ', ':')))].join(' ');
  return [named, ...own.map((line) => line.trim().replace(/^> +/, ''))].join(' | ');
}

/** Cases of one parametrised test share a line. */
function joinCases(mentions: string[]): string[] {
  const CASE = /(?<=\w)\[([^\]]*)\]/;
  return [...groupBy(mentions, (line) => line.replace(CASE, '[]')).values()].map((group) => {
    const cases = group.map((line) => CASE.exec(line)?.[0] ?? '').join('');
    return (group[0] ?? '').replace(CASE, () => cases);
  });
}

/** Failures with one cause are shown once, then counted and named. */
export const groupCauses: Reducer = (lines, { tests }) => {
  // Failures with one cause say the same, so some line must be there three times.
  const counts = tests ? countBy(lines.map((line) => (line.includes('0x') ? '0x' : line.trim())).filter(Boolean)) : [];
  if (![...counts].some(([, count]) => count >= 3)) return undefined;
  const out: (string | string[])[] = [...lines];
  let grouped = false;
  for (const [first, ...others] of groupBy(findFailures(lines), causeOf).values()) {
    if (!first || others.length < 2) continue;
    grouped = true;
    const known = new Set(first.body);
    for (const { start, titleLines, body } of others) out.fill([], start, start + titleLines + body.length);
    const end = first.start + first.titleLines - 1 + first.body.length;
    out[end] = [
      lines[end] ?? '',
      `[the same error in ${others.length} more:]`,
      ...joinCases(others.map((one) => mention(one, known))),
    ];
  }
  return grouped ? { lines: out.flat(), dropped: 'repeated failures' } : undefined;
};
