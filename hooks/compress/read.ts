import { runs } from './command/parse.ts';
import { adopt, type Draft } from './draft.ts';
import { type Part, shareOf } from './kind.ts';
import type { Options } from './options.ts';
import { isAskedFor } from './recognise/asked.ts';
import { splitAt, splitParts } from './recognise/parts.ts';
import { isSource, recogniseText } from './recognise/text.ts';
import { CLEAR_SCREEN, dropRedrawnLines, findScreenStarts, keepLastScreen } from './reducers/screens.ts';
import { findReread } from './reread.ts';
import { dropOverwritten, mendCurlBody, stripCodes } from './scrub.ts';
import type { Context, Origin } from './types.ts';

export interface Reading {
  parts: Part[];
  newline: string;
}

function splitLines(text: string, newline: string): string[] {
  const lines = text.split(newline);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The lines as a terminal would show them in the end. */
function renderLines(output: string, newline: string, { command }: Origin, draft: Draft): string[] {
  const mended = runs(command, 'curl') && !draft.lossless ? mendCurlBody(output) : output;
  if (mended !== output) draft.dropped.set('layout', 0);
  const drawn = splitLines(mended, newline);
  const hasCodes = mended.includes('\x1b');
  const coded = hasCodes ? adopt(draft, 'screens', drawn, dropRedrawnLines(drawn)) : drawn;
  const lines = hasCodes ? adopt(draft, 'scrub', coded, { lines: coded.map(stripCodes) }) : coded;
  const cleared = hasCodes ? coded.flatMap((line, at) => (CLEAR_SCREEN.test(line) ? at : [])) : [];
  const starts = cleared.length > 0 ? cleared : findScreenStarts(lines, command);
  return adopt(draft, 'screens', lines, keepLastScreen(lines, starts));
}

/** A script may hold terminal codes as text. A highlighted file has them on nearly every line. */
function quotesCodes(output: string, newline: string, origin: Origin): boolean {
  if (!output.includes('\x1b')) return false;
  const lines = splitLines(output, newline);
  const redraws = lines.filter((line) => CLEAR_SCREEN.test(line) || /^\x1b\[\d*[AF]/.test(line)).length >= 3;
  return !redraws && shareOf(lines, (line) => line.includes('\x1b')) < 0.25 && isSource(lines, origin);
}

/** Splits an output into parts, and decides what each of them is. */
export function readOutput(output: string, origin: Origin, options: Options & Context, draft: Draft): Reading {
  const newline = output.includes('\r\n') && !/(?<!\r)\n/.test(output) ? '\r\n' : '\n';
  if (quotesCodes(output, newline, origin))
    return { parts: [{ kind: 'source', lines: splitLines(output, newline) }], newline };
  const lines = options.scrub ? renderLines(output, newline, origin, draft) : splitLines(output, newline);
  const recognise = (part: Part): Part => {
    if (part.kind !== 'unknown') return part;
    const overwrites = options.scrub && !origin.searches && part.lines.some((line) => line.includes('\r'));
    const text = adopt(draft, 'scrub', part.lines, overwrites ? dropOverwritten(part.lines) : undefined);
    return recogniseText(text, origin);
  };
  // What the command read from a saved original is never shortened a second time.
  const pieces = splitAt(lines, options.reread ? findReread(lines, options.reread) : [], 'source');
  const parts = pieces.flatMap((piece) => (piece.kind === 'source' ? piece : splitParts(piece.lines, origin)));
  return { parts: parts.map(recognise).map((part) => ({ ...part, asked: isAskedFor(part, origin) })), newline };
}
