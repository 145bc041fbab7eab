import { anyOf, groupBy, matchLine, type Reducer, thinned } from '../../reducer.ts';
import { isErrorLine, isVerdictLine, isWarningLine } from '../../signals.ts';

/** A word or a sign for the outcome, a test's name, and how long it took. */
const TIMED = /^\s*([^\s\d]{1,20}) +\S.* (?:[[(](?:< ?)?[\d.,]+ ?[mµ]?s[\])]|[\d.,]+ ?m?s(?: \(.*\))?)(?: \[L#\d+\])?$/;
/** Skipped tests, and Go's packages, in forms that only a runner prints. */
const KNOWN = anyOf(
  /^test \S+ \.\.\. (ignored.*)$|^\S+::.* (SKIPPED(?: \(.*\))?) +\[ *\d+%\]$/,
  /^(?:ok|\?) +\t.*\[(no tests to run|no test files)\]$|^(ok) +\t\S+\t(?:\(cached\)|[\d.]+s)$/,
);
/** The signs by which runners mark a failure without a word. */
const FAILURE_SIGN = /^\W*[-!xX×✕✖✗✘❯●]\W*$/;
const TEST_NAME = /[Tt]est|[Ss]pec| \w+\.[A-Z]\w+/;
const LEAST = 8;

function outcomeOf(line: string | undefined): string {
  const found = matchLine(KNOWN, line) ?? matchLine(TIMED, line);
  return found?.slice(1).find(Boolean) ?? '';
}

/** A program under test may print timed lines too. Results name a test, or add up to a number in the closing tally. */
function namesTests(lines: readonly string[], members: readonly number[]): boolean {
  const after = lines.slice((members.at(-1) ?? 0) + 1).join(' ');
  const isTest = (at: number): boolean => TEST_NAME.test(lines[at] ?? '') || KNOWN.test(lines[at] ?? '');
  return members.every(isTest) || after.split(/\D+/).includes(`${members.length}`);
}

/**
 * Folds the commonest outcome of a run, in whatever language the runner speaks. The fold repeats the runner's own word
 * and does not say what it means. A result with details under it stays, as a failure's would have.
 */
export const foldResults: Reducer = (lines, { tests }) => {
  if (!tests) return undefined;
  const outcomes = lines.map(outcomeOf);
  const groups = groupBy(lines.keys(), (at) => outcomes[at] ?? '');
  groups.delete('');
  const [outcome = '', members = []] = [...groups].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (members.length < LEAST || FAILURE_SIGN.test(outcome) || isErrorLine(outcome) || isWarningLine(outcome)) {
    return undefined;
  }
  // A tick that is still there did not agree with the tally.
  if (/[✓✔√]/.test(outcome) || !namesTests(lines, members)) return undefined;
  const hasDetails = (at: number): boolean =>
    KNOWN.test(lines[at] ?? '') ? /^\s+\S/.test(lines[at + 1] ?? '') : outcomes[at + 1] === '' && lines[at + 1] !== '';
  // Under -v, a package's line is all that says whose the lines above it are.
  const isBare = (at: number): boolean =>
    !hasDetails(at) && lines[at - 1] !== 'PASS' && !isVerdictLine(lines[at] ?? '');
  const [first, ...others] = members.filter(isBare);
  const gone = new Set(others);
  const note = ` [+${gone.size} more "${outcome}" in this run]`;
  const kept = lines.flatMap((line, at) => {
    if (gone.has(at)) return [];
    return at === first ? line + note : line;
  });
  return thinned(lines, kept, `${gone.size} "${outcome}" lines`);
};
