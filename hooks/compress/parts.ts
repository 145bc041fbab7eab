import { type Command, runs } from './command/parse.ts';
import { findJsonSpans } from './json/find.ts';
import { endOfDiff } from './reducers/git/diff.ts';
import { renderLines, stripCodes } from './scrub.ts';
import { sizeOf } from './shape.ts';

/** A stretch of the output. Reducers work on text; a diff and JSON each have rules of their own. */
export interface Part {
  kind: 'text' | 'diff' | 'json';
  lines: string[];
}

/** Smaller JSON inside other output is likely to be a value in a message, where it reads best as printed. */
const MIN_JSON_CHARS = 300;

function splitJson(lines: string[], whole: boolean): Part[] {
  const parts: Part[] = [];
  let copied = 0;
  for (const { start, end } of lines.some((line) => line[0] === '{' || line[0] === '[' || whole)
    ? findJsonSpans(lines)
    : []) {
    const json = lines.slice(start, end);
    // Indented JSON belongs to a report, as the expected value of a test does.
    if (!whole && (sizeOf(json) < MIN_JSON_CHARS || /^\s/.test(json[0] ?? ''))) continue;
    parts.push({ kind: 'text', lines: lines.slice(copied, start) }, { kind: 'json', lines: json });
    copied = end;
  }
  return [...parts, { kind: 'text', lines: lines.slice(copied) }];
}

/** `head` or `grep` may have taken the headers off a diff, and other formats have none. Its lines are source still. */
function isBareDiff(command: Command, lines: readonly string[]): boolean {
  if (!runs(command, 'git diff', 'git show', 'diff', 'git log -p', 'gh pr diff')) return false;
  const firstDiff = lines.findIndex((_, at) => endOfDiff(lines, at) !== undefined);
  return lines
    .slice(0, firstDiff < 0 ? undefined : firstDiff)
    .some((line) => /^[+!<>]|^-(?!--)|\[-.*-\]|\{\+/.test(line.slice(0, 200)));
}

/** curl draws its meter, and under -v its last words, into the middle of the body. They are moved behind it. */
function mendBody(output: string): string {
  const moved: string[] = [];
  const body = output.replace(
    /(?<=[^\s\d])\r((?: *[\d.]+[kMG]? ){8}[ \d:-]{26,28} *[\d.]+[kMG]?\n(?:\* .*\n)*)(?=.)/g,
    (_, meter: string) => {
      moved.push(meter);
      return '';
    },
  );
  return moved.length > 0 ? `${body.trimEnd()}\n${moved.join('')}` : output;
}

/** Diffs are found before the scrub, which must not touch them. */
export function splitParts(output: string, command: Command, scrub: boolean): Part[] {
  const raw = (scrub ? stripCodes(runs(command, 'curl') ? mendBody(output) : output) : output).split('\n');
  if (raw.at(-1) === '') raw.pop();
  if (isBareDiff(command, raw)) return [{ kind: 'diff', lines: raw }];
  const parts: Part[][] = [];
  let copied = 0;
  const addText = (end: number): void => {
    const lines = raw.slice(copied, end);
    if (lines.length > 0)
      parts.push(
        splitJson(
          scrub ? renderLines(lines) : lines,
          lines.length === raw.length && '[{'.includes(output.trimStart()[0] ?? ' '),
        ),
      );
  };
  const mayHoldDiff = ['@@ ', 'diff -', '\n< ', '\n> '].some((cue) => output.includes(cue));
  for (let at = 0; mayHoldDiff && at < raw.length; ) {
    const end = endOfDiff(raw, at);
    if (end !== undefined) {
      addText(at);
      parts.push([{ kind: 'diff', lines: raw.slice(at, end) }]);
      copied = end;
    }
    at = end ?? at + 1;
  }
  addText(raw.length);
  return parts.flat().filter(({ lines }) => lines.length > 0);
}
