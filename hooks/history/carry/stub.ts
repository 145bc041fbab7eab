import { plural } from '../../compress/shape.ts';
import { isErrorLine, isVerdictLine } from '../../compress/signals.ts';
import { asFields, asRows, asText } from '../../values.ts';
import { isPassingLine } from '../digest/tallies.ts';
import { touchedBy } from '../digest/touched.ts';
import { type Entry, hasFailed } from '../model.ts';
import { clip, keepEnds, subjectOf } from '../text.ts';
import { gistOf } from './gist.ts';
import { namesByWeight, takeNames } from './names.ts';
import { bodyOf, tokensOf } from './records.ts';

/** What stands for a large call: what was done, how it ended, and which names it showed. */

/** A smaller record costs no more than its stub would. */
export const SMALL_TOKENS = 110;
/** The share of a record's size that its stub may spend on names, and the most that it may. */
const NAMES_SHARE = 0.08;
const MAX_NAMES_TOKENS = 200;

const COMMAND_CHARS = 200;
const MESSAGE_CHARS = 1200;
const EDIT_CHARS = 360;
const REPORT_CHARS = 3600;
const END_CHARS = 3000;

/** A commit, a pull request or an issue, whose message says why the work was done. */
export function writesMessage(entry: Entry): boolean {
  return /\bgit\b[^\n|;&]*\bcommit\b|\bgh (?:pr|issue) (?:create|edit|comment)\b/.test(asText(entry.command));
}

export const OLD_KEYS = ['old_string', 'oldString', 'oldText', 'old_str'];
const NEW_KEYS = ['new_string', 'newString', 'newText', 'new_str', 'content', 'file_text', 'new_source'];
export const PATCH_KEYS = ['patch', 'patchText', 'input'];

function linesAt(fields: Record<string, unknown>, keys: readonly string[]): string[] {
  const text = keys.map((key) => asText(fields[key])).find(Boolean) ?? '';
  return text.split('\n').flatMap((line) => line.trim() || []);
}

interface Change {
  added: string[];
  removed: string[];
}

function changeOf(entry: Entry): Change {
  const input = typeof entry.input === 'string' ? { patch: entry.input } : asFields(entry.input);
  const patch = linesAt(input, PATCH_KEYS);
  const signed = (sign: string): string[] => patch.flatMap((line) => (line[0] === sign && line.slice(1).trim()) || []);
  const edits = [input, ...asRows(input.edits)];
  const before = new Set([...edits.flatMap((edit) => linesAt(edit, OLD_KEYS)), ...signed('-')]);
  const after = new Set([...edits.flatMap((edit) => linesAt(edit, NEW_KEYS)), ...signed('+')]);
  return {
    added: [...after].filter((line) => !before.has(line)),
    removed: [...before].filter((line) => !after.has(line)),
  };
}

/** An edit of a line or two most often sets a value, and its stub then holds all of it. */
export function isSmallEdit(entry: Entry): boolean {
  const { added, removed } = changeOf(entry);
  return added.length <= 2 && removed.length <= 2;
}

function describeEdit(entry: Entry): string[] {
  const { added, removed } = changeOf(entry);
  const files = touchedBy({ ...entry, isError: false }).changed.join(' ') || clip(subjectOf(entry), COMMAND_CHARS);
  const side = (sign: string, lines: string[], chars: number): string[] =>
    lines.length > 0 ? [`${sign}${lines.length}: ${clip(lines.join(' ⏎ '), chars)}`] : [];
  const failure = hasFailed(entry) ? [`result: ${clip(asText(entry.output), COMMAND_CHARS)}`] : [];
  return [files, ...side('-', removed, EDIT_CHARS / 3), ...side('+', added, EDIT_CHARS), ...failure];
}

/** The first error, and the last lines that name a failed test. */
function findErrors(lines: string[]): string[] {
  const errors = lines.filter((line) => isErrorLine(line) && !isPassingLine(line) && !line.startsWith('Exit code'));
  const failedTests = errors.filter((line) => /^\W*(?:FAIL(?:ED)?:?|not ok|[✗✘✕✖×])\s+\S/.test(line));
  return [...new Set([...errors.slice(0, 1), ...failedTests.slice(-2)])];
}

/** What a command says of where something now is. */
const ADDRESS =
  /\b(?:listening|running|serving|available|deployed|created|written|wrote|saved)\b.*(?::\d{2,5}\b|\/\w)/i;

/** The size, the first errors of a failed call or else an address, and the tally or else the last line. */
function describeEnding(entry: Entry): string {
  const output = asText(entry.output).trim();
  if (output.length <= COMMAND_CHARS) return clip(output, COMMAND_CHARS);
  const size = plural(output.split('\n').length, 'line');
  if (entry.kind === 'read' || entry.kind === 'search' || touchedBy(entry).read.length > 0) return size;
  const lines = keepEnds(output, 2 * END_CHARS).split('\n');
  const verdict = lines.findLast(isVerdictLine);
  // Behind a pipe the exit status is that of `tail` or `grep`, so only the verdict tells of a failure.
  const isFailure = hasFailed(entry) || isErrorLine(verdict ?? '');
  const notable = isFailure ? findErrors(lines) : lines.filter((line) => ADDRESS.test(line.slice(0, 300))).slice(-1);
  const ending = verdict ?? `last line: ${lines.at(-1)}`;
  return [size, ...[...notable.filter((line) => !ending.includes(line)), ending].map((line) => clip(line, 140))].join(
    '; ',
  );
}

function summariseCall(entry: Entry): string[] {
  if (entry.kind === 'edit') return describeEdit(entry);
  const subject = clip(subjectOf(entry), writesMessage(entry) ? MESSAGE_CHARS : COMMAND_CHARS);
  const isReport = entry.kind === 'agent' || entry.kind === 'web';
  const result = isReport
    ? gistOf(asText(entry.output).trim(), REPORT_CHARS / (entry.kind === 'web' ? 4 : 1))
    : describeEnding(entry);
  return [`${entry.command ? '$ ' : ''}${subject}`, `result: ${result}`];
}

/** The stub names only what is not `known` from elsewhere in the carry. */
export function writeStub(entry: Entry, known: ReadonlySet<string>): string {
  const body = bodyOf(entry);
  const described = entry.role === 'tool' ? summariseCall(entry).join('\n') : gistOf(body, REPORT_CHARS);
  // Beside a failure, the names of the tests that passed would be taken for its cause.
  const named = hasFailed(entry)
    ? body
        .split('\n')
        .filter((line) => !isPassingLine(line))
        .join('\n')
    : body;
  const fresh = namesByWeight(named).filter((name) => !known.has(name) && !described.includes(name));
  const names = takeNames(fresh, Math.min(MAX_NAMES_TOKENS, NAMES_SHARE * tokensOf(entry)));
  return names.length > 0 ? `${described}\nnames: ${names.join(' ')}` : described;
}
