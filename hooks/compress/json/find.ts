import { readDocument } from './parse.ts';
import type { Cursor } from './scan.ts';

const OPENS = /^[ \t]*[[{]/;

/** The runs of whole lines that are one JSON document, or several in a row. `end` is exclusive. */
export function findJsonSpans(lines: readonly string[]): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = [];
  let cursor: Cursor | undefined;
  let line = 0;
  let offset = 0;
  const endOfLine = (): number => offset + (lines[line] as string).length;
  const nextLine = (): void => {
    offset = endOfLine() + 1;
    line++;
  };
  while (line < lines.length) {
    if (!OPENS.test(lines[line] as string)) {
      nextLine();
      continue;
    }
    const start = line;
    cursor ??= { text: lines.join('\n'), at: 0 };
    cursor.at = offset;
    const document = readDocument(cursor);
    // After a failure the search resumes on the line of the fault, not after `start`, which keeps it linear.
    while (endOfLine() < cursor.at) nextLine();
    if (document || line === start) nextLine();
    if (!document) continue;
    const last = spans.at(-1);
    if (last?.end === start) last.end = line;
    else spans.push({ start, end: line });
  }
  return spans;
}
