import { shapeOf } from './shape.ts';
import { isErrorLine, isWarningLine } from './signals.ts';
import { isStandIn } from './stand-ins.ts';
import type { Reduction } from './types.ts';

const HYPERLINK = /\x1b\]8;[^;\x07\x1b\n]*;([^\x07\x1b\n]*)(?:\x07|\x1b\\)([^\x07\n]{0,300}?)\x1b\]8;;(?:\x07|\x1b\\)/g;
/** "Cursor to column one" overwrites a line just as a carriage return does. */
const COLUMN_ONE = /\x1b\[[01]?G/g;
const TERMINAL_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B]|[78=>Mc])/g;

export function stripCodes(text: string): string {
  if (!text.includes('\x1b')) return text;
  return text
    .replace(HYPERLINK, (_, url: string, name: string) =>
      /^https?:/.test(url) && url !== name ? `${name} (${url})` : name,
    )
    .replace(COLUMN_ONE, '\r')
    .replace(TERMINAL_CODE, '');
}

const SPELLED_CODE = /\^\[\[[\d;]*[mK]/g;
const LEAST_SPELLED = 8;

/** Some log viewers write the escape character as `^[`. On a few lines that is more likely a value than a colour. */
export function stripSpelledCodes(lines: readonly string[]): Reduction | undefined {
  if (lines.filter((line) => line.includes('^[[')).length < LEAST_SPELLED) return undefined;
  return { lines: lines.map((line) => line.replace(SPELLED_CODE, '')), dropped: 'colour codes' };
}

/** curl draws its meter, and under -v its last words, into the middle of the body. They are moved behind it. */
export function mendCurlBody(output: string): string {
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

const BAR = /[⠀-⣿█▉▊▋▌▍▎▏░▒▓━]|[=#]{3}[ >.-]*[\]|]/;

const framesOf = (line: string): string[] => line.split('\r').filter((frame) => frame.trim() !== '');

/** The words of a frame. Numbers and their units are what a redraw changes. */
function wordsOf(frame: string): string {
  return (shapeOf(frame).match(/\p{L}{4,}/gu) ?? []).join(' ');
}

/**
 * A carriage return overwrites, but a frame is let go only if the next one draws its bar, its spinner or its
 * words again. Records that a carriage return parts, and an error that a spinner drew over, keep their text.
 */
function lastFrames(line: string): string {
  const frames = framesOf(line);
  const kept = frames.filter((frame, at) => {
    const next = frames[at + 1];
    if (next === undefined) return true;
    const counts = /\d/.test(frame) && /\d/.test(next) && wordsOf(next).startsWith(wordsOf(frame));
    const redrawn = counts || (BAR.test(frame) && BAR.test(next));
    return !redrawn || isErrorLine(frame) || isWarningLine(frame);
  });
  return kept.length < frames.length ? kept.join('\r') : line;
}

export function dropOverwritten(lines: readonly string[]): Reduction {
  return {
    lines: lines.map((line) => (line.includes('\r') ? lastFrames(line) : line)),
    dropped: 'overwritten progress',
  };
}

/** Each frame that is left becomes a line. */
export function splitAtReturns(lines: readonly string[]): Reduction {
  return { lines: lines.flatMap((line) => (line.includes('\r') ? framesOf(line) : line)), dropped: 'layout' };
}

const COUNTED = / \[×\d+\]$/;
const LEAST_COPIES = 3;
const LEAST_SAVED_CHARS = 30;

/** A run of one line becomes that line with its count. */
export function foldRuns(lines: readonly string[]): Reduction | undefined {
  // A line that ends in a count already could not be told from a folded one.
  if (lines.some((line) => line.endsWith(']') && COUNTED.test(line))) return undefined;
  const out: string[] = [];
  for (let at = 0, end = 1; at < lines.length; at = end++) {
    const line = lines[at] ?? '';
    while (lines[end] === line) end++;
    const count = end - at;
    const pays = count >= LEAST_COPIES && (line.length + 1) * (count - 1) > LEAST_SAVED_CHARS;
    if (pays && !isStandIn(line)) out.push(`${line} [×${count}]`);
    else for (let copy = 0; copy < count; copy++) out.push(line);
  }
  return { lines: out };
}

/** Each run of blank lines, named by its length and by the lines around it. */
function blankRuns(lines: readonly string[]): Map<number, string> {
  const runs = new Map<number, string>();
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    if (lines[start] !== '') continue;
    while (lines[end] === '') end++;
    runs.set(start, `${lines[start - 1]}\n${end - start}\n${lines[end]}`);
  }
  return runs;
}

/** Dropped lines leave their blank neighbours together. Those runs close up, and the ones that `before` had stay. */
export function closeGaps(before: readonly string[], lines: readonly string[]): string[] {
  const original = new Set(blankRuns(before).values());
  const runs = blankRuns(lines);
  let intact = true;
  return lines.filter((line, at) => {
    const run = runs.get(at);
    if (run !== undefined) intact = original.has(run);
    return line !== '' || intact || (run !== undefined && at > 0);
  });
}
