import type { TomlEntry } from '../../../clients/types.ts';
import { lineEnding, sameValue, splice } from '../../../hooks/platform/jsonc/edit.ts';
import { appendParagraph, cutParagraph } from '../../../hooks/platform/paragraph.ts';
import { endOfLine, removeTable, type Statement, scanToml, startsWithPath } from '../../../hooks/platform/toml.ts';
import type { RecordedToml } from '../record/record.ts';
import { namesHook } from './marks.ts';

export function lineOf({ key, value, bare }: TomlEntry): string {
  if (bare) return `${key} = ${value}`;
  if (typeof value === 'string') return `${key} = ${JSON.stringify(value)}`;
  return `${key} = [${value.map((item) => JSON.stringify(item)).join(', ')}]`;
}

/** A table that is a value, or that dotted keys define, may not get a header too. */
function blocksHeader({ header, path, depth }: Statement, table: string[]): boolean {
  return !header && (startsWithPath(table, path) || (startsWithPath(path, table) && depth < table.length));
}

/** A key in no table goes before the first header. It follows the other such keys, or a `#:schema` line. */
function addTopKey(text: string, statements: Statement[], entry: TomlEntry): string {
  const eol = lineEnding(text);
  const last = statements.findLast(({ header, depth }) => !header && depth === 0);
  if (!last && !text.startsWith('#:')) return lineOf(entry) + eol + text;
  const at = endOfLine(text, last?.end ?? 0);
  return splice(text, at, at, eol + lineOf(entry));
}

/** The new text and what to record, or `undefined` when the user has set the key, or left no place for an optional one. */
export function addKey(text: string, entry: TomlEntry): [string, RecordedToml] | undefined {
  const { table, key } = entry;
  const statements = scanToml(text);
  if (statements.some(({ path }) => startsWithPath(path, [...table, key]))) return undefined;
  if (table.length === 0) return [addTopKey(text, statements, entry), { ...entry, madeTable: false }];
  const list = statements.find(({ path, start }) => startsWithPath(table, path) && text.startsWith('[[', start));
  const obstacle = list ?? statements.find((one) => blocksHeader(one, table));
  if (obstacle && entry.optional) return undefined;
  if (obstacle) {
    const line = text.slice(0, obstacle.start).split('\n').length;
    throw new SyntaxError(`line ${line}: to take ${key}, this must be written as a [${table.join('.')}] table`);
  }
  const header = statements.find((one) => one.header && sameValue(one.path, table));
  const line = lineEnding(text) + lineOf(entry);
  if (!header) return [appendParagraph(text, `[${table.join('.')}]${line}`), { ...entry, madeTable: true }];
  const at = endOfLine(text, header.end);
  return [splice(text, at, at, line), { ...entry, madeTable: false }];
}

/** The key's line, without its line break. */
export function readLine(text: string, { table, key }: TomlEntry): { start: number; line: string } | undefined {
  const own = scanToml(text).find(({ path }) => sameValue(path, [...table, key]));
  return own && { start: own.start, line: text.slice(own.start, endOfLine(text, own.end)) };
}

/** A line that the user has changed is theirs, unless it still starts the hook. */
export function holdsKey(text: string, entry: TomlEntry): boolean {
  const line = readLine(text, entry)?.line ?? '';
  return line === lineOf(entry) || (entry.vital === true && namesHook(line));
}

/** Gives a key that tersel wrote another value, where it stands. */
export function replaceKey(text: string, entry: TomlEntry): string {
  const own = readLine(text, entry);
  if (!own || own.line.includes(JSON.stringify(entry.value))) return text;
  return splice(text, own.start, own.start + own.line.length, lineOf(entry));
}

/** Takes the key out, with the header made for it. */
export function removeKey(text: string, entry: RecordedToml): string {
  const statements = scanToml(text);
  const at = statements.findIndex(({ path }) => sameValue(path, [...entry.table, entry.key]));
  const previous = statements[at - 1];
  const own = statements[at];
  const next = statements[at + 1];
  if (!own || !holdsKey(text, entry)) return text;
  if (!text.slice(0, own.start).includes('\n')) return text.slice(own.end).replace(/^\r?\n/, '');
  if (entry.vital && entry.madeTable) return removeTable(text, entry.table);
  const alone = previous?.header && next?.header !== false && text.slice(previous.end, own.start).trim() === '';
  if (entry.madeTable && alone) return cutParagraph(text, previous.start, own.end);
  const lineBreak = text.lastIndexOf('\n', own.start);
  return text.slice(0, text[lineBreak - 1] === '\r' ? lineBreak - 1 : lineBreak) + text.slice(own.end);
}
