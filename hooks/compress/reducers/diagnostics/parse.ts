import { indentOf, matchLine } from '../../reducer.ts';
import { isExcerptLine, isUnderline } from '../excerpts.ts';

export interface Diagnostic {
  file: string;
  /** Line and column as printed: `:5:7`, `(5,7)`. */
  position: string;
  message: string;
  /** What else it says. */
  notes: string[];
  /** The notes among the source lines that it quotes, in their order. */
  details: string[];
}

/** Diagnostics, and the lines from `start` up to `end` that they were read from. */
export interface Found {
  end: number;
  diagnostics: Diagnostic[];
}

type Format = (lines: readonly string[], start: number) => Found | undefined;

const FILE = String.raw`((?:[A-Za-z]:)?[^\s:()[\]'"]*(?:\.[A-Za-z]\w*|file))`;
const INLINE = new RegExp(
  String.raw`^(\[\w+\] |[ew]: )?${FILE}(:\d+(?::\d+)?(?:-\d+)?|\(\d+,\d+\)|:\[\d+,\d+\])(?::| -|(?= )) +(\S.*)$`,
);
const INDENTED = new RegExp(String.raw`^ {2}()${FILE}(:\d+:\d+) - ((?:error|warning|information): .*)$`);
const ARROW = new RegExp(String.raw`^\s*(?:-->|[╭,┌][─-]\[?) ?${FILE}(:\d+:\d+) ?\]?$`);
const HEADING = new RegExp(`^${FILE}$`);
const ROW = /^ +(\d+:\d+) +(\S.*)$/;
const IN_FILE = /^In (.+) line (\d+):$/;
/** These say how the compiler got to another message, and must stay beside it. */
const CONTEXT = /^(?:note: |(?:recursively )?required (?:from|by|for) |in (?:‘?constexpr’? )?expansion of )/;
const MARK = /^\s*\^-+\^? (\S.*)$/;

/** Notes that only restate the place, or the language's own definitions. */
const EMPTY_NOTE =
  /^\s*(?:location: class |where \w+(?:,\w+)* (?:is a|are) type-variables?:|\w+ extends \w+ declared in |= note: `#\[\w+\(.*on by default|= help: for further information visit )/;

/** Reads what follows a diagnostic's first line. Some tools leave a blank line before each piece of it. */
function readDetails(
  lines: readonly string[],
  from: number,
  diagnostic: Diagnostic,
  isNote: (line: string) => boolean,
): Found {
  const isSource = (at: number): boolean =>
    isExcerptLine(lines[at] ?? '') || (Boolean(lines[at]) && isUnderline(lines[at + 1]));
  const goesOn = (at: number): boolean =>
    isSource(at) || /^ {2}(?:[!×i⚠] |\S+:\d+:\d+(?:$| - (?!error|warning|information)))/.test(lines[at] ?? '');
  let end = from;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? '';
    if (isSource(end)) diagnostic.details.push(line);
    else if (line === '' ? !goesOn(end + 1) : !isUnderline(line) && !isNote(line)) break;
    else if (line !== '' && !isUnderline(line) && !EMPTY_NOTE.test(line)) {
      diagnostic.notes.push(line);
      diagnostic.details.push(line);
    }
  }
  return { end, diagnostics: [diagnostic] };
}

function make(file = '', position = '', message = ''): Diagnostic {
  return { file, position, message: message.replace(/ *━+$/, ''), notes: [], details: [] };
}

/** `file:5:7: message` and `file(5,7): message`. A note with a place of its own belongs to what it follows. */
const inline: Format = (lines, start) => {
  const [whole, level = '', file, position, message] =
    matchLine(INLINE, lines[start]) ?? matchLine(INDENTED, lines[start]) ?? [];
  if (whole === undefined || CONTEXT.test(message ?? '')) return undefined;
  const belongs = (line: string): boolean =>
    indentOf(line) > indentOf(whole) || /^\^ |^\S+:\d+(?::\d+)?: note: /.test(line);
  return readDetails(lines, start + 1, make(file, position, level + message), belongs);
};

/** The message, then `--> file:5:7`. */
const arrow: Format = (lines, start) => {
  const [whole, file, position] = matchLine(ARROW, lines[start + 1]) ?? [];
  if (whole === undefined || !lines[start]) return undefined;
  const belongs = (line: string): boolean => /^(?:\s+\S|\^ |help: |note: |\.\.\.)/.test(line);
  return readDetails(lines, start + 2, make(file, position, lines[start]?.trim()), belongs);
};

/** The file as a heading, then `5:7  message` for each. */
const stylish: Format = (lines, start) => {
  const file = matchLine(HEADING, lines[start])?.[1];
  const diagnostics: Diagnostic[] = [];
  for (
    let row = file && matchLine(ROW, lines[start + 1]);
    row;
    row = matchLine(ROW, lines[start + 1 + diagnostics.length])
  ) {
    diagnostics.push(make(file, `:${row[1]}`, row[2]?.replace(/ {2,}/g, ' ')));
  }
  return diagnostics.length > 0 ? { end: start + 1 + diagnostics.length, diagnostics } : undefined;
};

/** `In file line 5:`, the source, and a marked message for each finding. */
const annotated: Format = (lines, start) => {
  const [whole, file, number] = matchLine(IN_FILE, lines[start]) ?? [];
  if (whole === undefined) return undefined;
  const diagnostics: Diagnostic[] = [];
  let end = start + 2;
  for (let mark = matchLine(MARK, lines[end]); mark; mark = matchLine(MARK, lines[++end])) {
    diagnostics.push({ ...make(file, `:${number}`, mark[1]), details: [`${number}| ${lines[start + 1]?.trim()}`] });
  }
  if (lines[end + 1]?.startsWith('Did you mean:')) end += 3;
  return diagnostics.length > 0 ? { end, diagnostics } : undefined;
};

export function readDiagnostics(lines: readonly string[], start: number): Found | undefined {
  return arrow(lines, start) ?? inline(lines, start) ?? stylish(lines, start) ?? annotated(lines, start);
}
