import { matchLine, type Reducer, thinned } from '../reducer.ts';

/** A numbered line of a source excerpt, a line of a suggested change, or the gutter without a number. */
const GUTTER = /^ {0,12}(?:(>) {0,8})?(\d+(?: {1,6}\d+)?)? {0,6}([|│┃·]|(?<=\d )[+~-](?= |$)|(?<=^ +)-(?= ))(.*)$/;
const UNDERLINE = /^[\s|│/\\_]*(?:[\^~]+|-+(?=\s|$|\^)|\++(?=\s|$)|[─┬╰╭▲]+)[\s^~+|│─┬╰╭_-]*/;
const BARE_UNDERLINE = /^\s+[~-]*\^[\^~-]*$|^\^[\^~]*$|^\s+~+$/;
const BORDER = /^\s*(?:─*╯|╰─+|`-+)$/;

interface Row {
  marked: boolean;
  number?: string;
  sign: string;
  text: string;
}

function readRow(line: string | undefined): Row | undefined {
  const [whole, mark, number, sign = '', text = ''] = matchLine(GUTTER, line) ?? [];
  return whole === undefined ? undefined : { marked: mark !== undefined, number, sign, text };
}

export function isGutterLine(line: string): boolean {
  return /^\s*>? *\d+ ?[|│┃]/.test(line.slice(0, 40));
}

const underlines = (row: Row | undefined): boolean => row !== undefined && !row.number && UNDERLINE.test(row.text);

/** The lines that are pointed at, what the pointers say, and what a suggestion adds. */
function keepPointed(rows: Row[]): string[] {
  return rows.flatMap(({ marked, number, sign, text }, at) => {
    if (sign === '-') return [];
    if (sign === '+' || sign === '~') return `${number} ${sign} ${text.trim()}`;
    if (number) return marked || underlines(rows[at + 1]) || /^ ?[+/|]/.test(text) ? `${number}| ${text.trim()}` : [];
    const label = text.replace(UNDERLINE, '').replace(/^[\s|│]+/, '');
    return label === '' ? [] : `${underlines(rows[at]) ? '^' : ' '} ${label}`;
  });
}

function isExcerpt(rows: Row[]): boolean {
  const numbered = rows.filter(({ number }) => number);
  const pointed = rows.some((row, at) => row.marked || (underlines(row) && rows[at - 1]?.number !== undefined));
  const suggests =
    rows.some(({ sign }) => sign === '+' || sign === '-') && rows[0]?.sign === '|' && rows[0].text === '';
  const fixes = numbered.some(({ sign, text }) => sign === '│' && /^ [+-] /.test(text));
  return (numbered.length > 0 && pointed) || suggests || fixes;
}

/** Cuts the source excerpts of compilers and test runners down to the lines that they point at. */
export const trimExcerpts: Reducer = (lines) => {
  const out: string[] = [];
  let changed = false;
  for (let at = 0; at < lines.length; ) {
    const rows: Row[] = [];
    for (let row = readRow(lines[at]); row; row = readRow(lines[at + rows.length])) rows.push(row);
    const end = at + Math.max(1, rows.length);
    const excerpt = isExcerpt(rows);
    changed ||= excerpt;
    for (const line of excerpt ? keepPointed(rows) : lines.slice(at, end)) out.push(line);
    at = excerpt && matchLine(BORDER, lines[end]) ? end + 1 : end;
  }
  return changed ? { lines: out, dropped: 'quoted code' } : undefined;
};

/** A row of carets costs tokens, and a model cannot count columns by it. After a syntax error it is the only clue. */
export const dropUnderlines: Reducer = (lines) => {
  const kept = lines.filter((line, at) => !isUnderline(line) || /SyntaxError/.test(lines.slice(at, at + 3).join()));
  return thinned(lines, kept, 'quoted code');
};

export function isUnderline(line: string | undefined): boolean {
  return matchLine(BARE_UNDERLINE, line) !== undefined;
}

export function isExcerptLine(line: string): boolean {
  return /^\d+(?: +\d+)?(?:\| | [+~] )/.test(line);
}
