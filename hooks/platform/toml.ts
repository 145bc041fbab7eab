import { matchAt } from '../compress/command/split.ts';
import { cutParagraph } from './paragraph.ts';

/** Finds the statements of a TOML text, so that a key can be looked up or edited by offset. Values are not parsed. */

export interface Statement {
  /** A table's header, or else a key with its value. */
  header: boolean;
  /** From the document's root. */
  path: string[];
  /** How many of those keys come from the header that it stands under. */
  depth: number;
  start: number;
  /** Before any comment and the line break. */
  end: number;
}

const GAP = /[ \t\n]+|\r\n|#[^\r\n]*/y;
/** What may stand in a value outside its strings and comments. */
const UNQUOTED = /[\w+.:,=[\]{} \t\r\n#"'-]/;
const KEY = /[ \t]*(?:([\w-]+)|"([^"\\\n]*(?:\\.[^"\\\n]*)*)"|'([^'\n]*)')[ \t]*/y;
const STRING =
  /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"{3,5}|'{3}[\s\S]*?'{3,5}|"(?!"")[^"\\\n]*(?:\\.[^"\\\n]*)*"|'(?!'')[^'\n]*'/y;
const LINE_END = /[ \t]*(?:#[^\r\n]*)?(?:\r?\n|$)/y;

function fault(text: string, at: number, cause: string): SyntaxError {
  // A non-breaking space, as pasted from a web page, looks like any other, so it is named.
  const odd = /^[ \t]*([^\t-~]|\r(?!\n))/u.exec(text.slice(at, at + 80))?.[1]?.codePointAt(0);
  const found = odd === undefined ? '' : `, but U+${odd.toString(16).toUpperCase().padStart(4, '0')} stands there`;
  return new SyntaxError(`line ${text.slice(0, at).split('\n').length}: ${cause}${found}`);
}

function unescapeKey(raw: string): string {
  return raw.replace(
    /\\u([\da-f]{4})|\\(.)/gi,
    (_, code, char) => char ?? String.fromCharCode(Number.parseInt(code, 16)),
  );
}

function readKeys(text: string, from: number, closer: string): { keys: string[]; end: number } {
  const keys: string[] = [];
  for (let at = from; ; at++) {
    const match = matchAt(KEY, text, at);
    if (!match) throw fault(text, at, 'a key is expected');
    keys.push(match[1] ?? match[3] ?? unescapeKey(match[2] ?? ''));
    at += match[0].length;
    if (text.startsWith(closer, at)) return { keys, end: at + closer.length };
    if (text[at] !== '.') throw fault(text, at, `"${closer}" is expected`);
  }
}

function valueEnd(text: string, from: number): number {
  let end = from;
  let depth = 0;
  for (let at = from; at < text.length && (depth > 0 || !'#\n'.includes(text.charAt(at))); ) {
    const char = text.charAt(at);
    if (!UNQUOTED.test(char)) throw fault(text, at, 'a value is expected');
    const gap = char === '#' || (depth > 0 && /\s/.test(char)) ? matchAt(GAP, text, at) : null;
    const length = gap?.[0].length ?? (`"'`.includes(char) ? matchAt(STRING, text, at)?.[0].length : 1);
    if (length === undefined) throw fault(text, at, 'a string is not closed');
    if ('[{'.includes(char)) depth++;
    if (']}'.includes(char)) depth--;
    if (depth < 0) throw fault(text, at, `"${char}" closes nothing`);
    at += length;
    if (!gap && !/\s/.test(char)) end = at;
  }
  if (depth > 0 || end === from) throw fault(text, from, depth > 0 ? 'a bracket is not closed' : 'a value is expected');
  return end;
}

/** Throws a SyntaxError with the line for a text whose structure is not TOML. */
export function scanToml(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  for (let start = 0; start < text.length; ) {
    const gap = matchAt(GAP, text, start);
    if (gap) {
      start += gap[0].length;
      continue;
    }
    const brackets = ['[[', '['].find((opener) => text.startsWith(opener, start))?.length ?? 0;
    const { keys, end: keysEnd } = readKeys(text, start + brackets, ']'.repeat(brackets) || '=');
    const header = brackets > 0;
    const end = header ? keysEnd : valueEnd(text, keysEnd);
    if (!matchAt(LINE_END, text, end)) throw fault(text, end, 'the line should end here');
    if (header) table = keys;
    statements.push({ header, path: header ? keys : [...table, ...keys], depth: table.length, start, end });
    start = end;
  }
  return statements;
}

interface Definition {
  children: Map<string, Definition>;
  as?: 'value' | 'table' | 'list';
}

/** Also throws for a key or a table that is defined twice, which a scan lets pass and a client does not. */
export function checkToml(text: string): void {
  const root: Definition = { children: new Map() };
  for (const { header, path, start } of scanToml(text)) {
    const twice = (): SyntaxError => fault(text, start, `${path.join('.')} is defined twice`);
    let node = root;
    for (const key of path) {
      if (node.as === 'value') throw twice();
      const child = node.children.get(key) ?? { children: new Map() };
      node.children.set(key, child);
      node = child;
    }
    const table = text.startsWith('[[', start) ? 'list' : 'table';
    const as = header ? table : 'value';
    if (as === 'list' && node.as === 'list') node.children.clear();
    else if (node.as || (as !== 'table' && node.children.size > 0)) throw twice();
    node.as = as;
  }
}

export function startsWithPath(path: readonly string[], prefix: readonly string[]): boolean {
  return prefix.every((key, at) => path[at] === key);
}

/** Where the line ends, before its line break. */
export function endOfLine(text: string, from: number): number {
  return from + text.slice(from).search(/\r?\n|$/);
}

/** Takes out a table and those below it, each from its header to its last statement. */
export function removeTable(text: string, table: string[]): string {
  const statements = scanToml(text);
  const at = statements.findLastIndex(({ header, path }) => header && startsWithPath(path, table));
  const next = statements.findIndex(({ header }, index) => header && index > at);
  const first = statements[at];
  const last = statements.at(next < 0 ? -1 : next - 1);
  return first && last ? removeTable(cutParagraph(text, first.start, endOfLine(text, last.end)), table) : text;
}
