import { isErrorLine, isWarningLine } from './signals.ts';

const HYPERLINK = /\x1b\]8;[^;\x07\x1b\n]*;([^\x07\x1b\n]*)(?:\x07|\x1b\\)([^\x07\n]{0,300}?)\x1b\]8;;(?:\x07|\x1b\\)/g;
/** "Cursor to column one" overwrites a line just as a carriage return does. */
const COLUMN_ONE = /\x1b\[[01]?G/g;
const TERMINAL_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B]|[78=>M])/g;

export function stripCodes(text: string): string {
  if (!text.includes('\x1b')) return text;
  return text
    .replace(HYPERLINK, (_, url: string, name: string) =>
      /^https?:/.test(url) && url !== name ? `${name} (${url})` : name,
    )
    .replace(COLUMN_ONE, '\r')
    .replace(TERMINAL_CODE, '');
}

const PROGRESS = /\d ?%|\d\/\d|[⠀-⣿█▉▊▋▌▍▎▏░▒▓━]|[=#.]{3}|^\s*[-\\|/]\s|\d[kKMG]i?B?\b|\d:\d\d/;

/**
 * A carriage return overwrites, but only a frame that looks like progress is let go:
 * a file with old Mac line endings, or an error that a spinner drew over, keeps its text.
 */
function lastFrames(line: string): string[] {
  const frames = line.split('\r').filter((frame) => frame.trim() !== '');
  const stem = (frame = ''): string => /\p{L}+/u.exec(frame)?.[0] ?? '';
  const kept = frames.filter((frame, at) => {
    if (at === frames.length - 1) return true;
    const next = frames[at + 1] ?? '';
    const redrawn =
      PROGRESS.test(frame) || (stem(frame) === stem(next) && frame.replace(/\d+/g, '') === next.replace(/\d+/g, ''));
    return !redrawn || isErrorLine(frame) || isWarningLine(frame);
  });
  return kept.length > 0 ? kept : [''];
}

/** The lines as a terminal would show them. */
export function renderLines(lines: readonly string[]): string[] {
  const out: string[] = [];
  for (const line of lines) {
    if (line.includes('\r')) for (const frame of lastFrames(line)) out.push(frame.trimEnd());
    else out.push(line.trimEnd());
  }
  return out;
}

/** Blank runs become one blank line, and a run of one line becomes that line with its count. */
export function foldRuns(lines: readonly string[], least = 3): string[] {
  const out: string[] = [];
  for (let at = 0, end = 1; at < lines.length; at = end++) {
    const line = lines[at] ?? '';
    while (lines[end] === line) end++;
    const count = end - at;
    if (line === '') {
      if (at > 0 && end < lines.length) out.push(line);
    } else if (count >= least && line.length * (count - 1) > 30) out.push(`${line} [×${count}]`);
    else for (let copy = 0; copy < count; copy++) out.push(line);
  }
  return out;
}
