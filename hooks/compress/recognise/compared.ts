import type { Range } from '../kind.ts';
import { indentOf, matchLine } from '../reducer.ts';
import { isGutterLine } from '../reducers/excerpts.ts';
import { isFrameLine } from '../reducers/frames.ts';
import { endsFailure } from '../reducers/tests/causes.ts';
import { isPassingLine } from '../reducers/tests/passing.ts';

/** One side of a comparison. A place or a comment sign may stand before it. */
const SIDE =
  /^[\s#]*(?:\S+:\d+: (?:.*[ ,])?)?(?:got|want(?:ed)?|have|expected|actual|received|left|right|diff(?:erence)?|but (?:was|got)|with expansion)(?: \w+)? *[:=]/i;
/** The heading of a difference, whose lines start with a sign or with a space in its place. */
const DIFFERENCE = /^[\s#]*(?:-+|\++) (?:expected|actual|received|snapshot)\b|\(-(?:want|got) \+(?:got|want)\)/i;
/** In a test run, a failed assertion may go on to print its values in any form. */
const ASSERTION =
  /\bAssertion(?:Failed)?Error\b(?!$)|\bassertion\b.* failed|\b[Ee]xpected\b|\bNot equal\b|\bFailed asserting\b/;
/** pytest marks every line of its explanation. */
const EXPLANATION = /^E(?: |$)/;
/** Each of the patterns above needs one of these, which are far quicker to look for. */
const CUE =
  /(?:got|want|wanted|have|left|right|diff|difference|was|expansion)(?: \w{1,20})? {0,20}[:=]|expected|actual|received|snapshot|assert|equal|-want|-got|^E(?: |$)/i;

/** What a runner prints about the place and the flow of a failure, and not about its values. */
const AFTERWARD = /^\s*(?:stack(?: ?trace| backtrace)?:|note: run with|operator: |\.\.\.$|⎯)/i;

const opensValues = (line: string): boolean => Boolean(matchLine(SIDE, line) ?? matchLine(DIFFERENCE, line));

function isOtherMatter(line: string): boolean {
  return isFrameLine(line) || isGutterLine(line) || isPassingLine(line) || Boolean(matchLine(AFTERWARD, line));
}

/** Whether a line is a value by where it stands, even if it looks like a stack frame or a test's result. */
function isQuoted(lines: readonly string[], at: number, opener: string): boolean {
  const line = lines[at] ?? '';
  const depth = indentOf(line) - indentOf(opener);
  if (!matchLine(DIFFERENCE, opener)) return depth > 0 && /:(?: [|>][-+]?)?\s*$/.test(opener) && opensValues(opener);
  if (depth === 0) return /^\s*[-+](?!--)/.test(line);
  // A frame or an excerpt after a blank line is what follows the difference, unless a changed line comes right after it.
  const isChanged = (next: number): boolean => /^\s*[-+] /.test(lines[next] ?? '');
  const follows = lines[at - 1]?.trim() === '' && (isFrameLine(line) || isGutterLine(line)) && !isChanged(at + 1);
  return depth > 0 && !follows;
}

function endOfValues(lines: readonly string[], start: number): number {
  let opener = lines[start] ?? '';
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (line === '') continue;
    const quoted = isQuoted(lines, at, opener);
    if (!quoted && (isOtherMatter(line) || endsFailure(line))) break;
    if (!quoted && opensValues(line)) opener = line;
    end = at + 1;
  }
  return end;
}

/** The stretches in which a failure shows the values that it compared. They err on the long side. */
export function findCompared(lines: readonly string[], tests: boolean): Range[] {
  const ranges: Range[] = [];
  for (let start = 0; start < lines.length; start++) {
    const line = lines[start] ?? '';
    if (!CUE.test(line)) continue;
    let end = start;
    if (tests) while (EXPLANATION.test(lines[end] ?? '')) end++;
    const head = line.slice(0, 300);
    const opens = opensValues(head) || (tests && matchLine(ASSERTION, head) && !endsFailure(line));
    if (end === start && opens && !isOtherMatter(line) && !/^(?:>| {4}.*\bassert)/.test(head)) {
      end = endOfValues(lines, start);
    }
    if (end === start) continue;
    ranges.push({ start, end });
    start = end - 1;
  }
  return ranges;
}
