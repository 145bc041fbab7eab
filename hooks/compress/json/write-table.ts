import { countBy } from '../shape.ts';
import { type Cell, type Field, flattenRows, isCommon } from './flatten.ts';
import type { JsonNode, JsonObject } from './parse.ts';
/**
 * Minified JSON in which alike objects are a header and rows:
 *
 *     {"items":[3 rows (- = absent): id name (all currency=EUR) tax.rate
 *     1 "Oak lamp" 0.19
 *     2 mug -
 *     3 rug 0.07 recalled=true
 *     ],"next":null}
 *
 * Cells are parted by a space because the tokenizer joins it to the next word, which it seldom does with a comma.
 */
import { stringifyWith } from './parse.ts';
import { ABSENT, ABSENT_NOTE, REMINDER, spellKey, spellLabel, spellScalar } from './words.ts';

interface PlacedCell extends Cell {
  /** Its column's index. A cell of a rare field, or one out of the columns' order, has none and is named instead. */
  column?: number;
}

interface Table {
  columns: Field[];
  rows: PlacedCell[][];
}

/** A header costs about as much as this many repeated keys. */
const MIN_KEYS_SAVED = 4;

/** The common fields. Each goes after the one it first followed, so an optional key keeps its place in the middle. */
function chooseColumns(rows: Cell[][]): Field[] {
  const counts = countBy(rows.flat().map(({ field }) => field));
  const next = new Map<Field | undefined, Field | undefined>();
  for (const row of rows) {
    let previous: Field | undefined;
    for (const { field } of row) {
      if (!isCommon(counts.get(field) ?? 0, rows.length)) continue;
      if (!next.has(field)) next.set(field, next.get(previous)).set(previous, field);
      previous = field;
    }
  }
  const columns: Field[] = [];
  for (let field = next.get(undefined); field; field = next.get(field)) columns.push(field);
  return columns;
}

function placeCells(row: Cell[], indexes: Map<Field, number>): PlacedCell[] {
  let last = -1;
  return row.map(({ field, value }) => {
    const column = indexes.get(field) ?? -1;
    if (column <= last) return { field, value, column: undefined };
    last = column;
    return { field, value, column };
  });
}

/** Lays values out as a table, or returns undefined unless they are objects alike enough to pay for a header. */
function planTable(values: JsonNode[]): Table | undefined {
  if (values.length < 2 || !values.every((value): value is JsonObject => value.kind === 'object')) return undefined;
  const cells = flattenRows(values);
  if (!cells) return undefined;
  const columns = chooseColumns(cells);
  const indexes = new Map(columns.map((field, index) => [field, index]));
  const rows = cells.map((row) => placeCells(row, indexes));
  let placed = 0;
  for (const row of rows) for (const cell of row) if (cell.column !== undefined) placed++;
  const absent = columns.length * rows.length - placed;
  return placed - columns.length - absent / 2 >= MIN_KEYS_SAVED ? { columns, rows } : undefined;
}

interface WrittenCell {
  field: Field;
  column?: number;
  text: string;
}

/** A value stated once in the header: `all` rows have it, or it is the `default` and the others name theirs. */
interface Shared {
  text: string;
  word: 'all' | 'default';
}

const MIN_DEFAULT_SHARE = 0.9;
/** A table with this many columns of bare numbers names them again after every so many rows. */
const MANY_NUMBERS = 5;
const REMINDER_ROWS = 20;

function spellPath({ key, parent }: Field): string {
  return parent?.parent ? `${spellPath(parent)}.${spellKey(key)}` : spellKey(key);
}

function findShared(texts: string[], rows: number): Shared | undefined {
  if (texts.length < rows) return undefined;
  // A majority vote finds the only possible candidate without hashing every cell.
  let candidate = '';
  let lead = 0;
  for (const text of texts) {
    if (lead === 0) candidate = text;
    lead += text === candidate ? 1 : -1;
  }
  const count = texts.filter((text) => text === candidate).length;
  if (count < rows * MIN_DEFAULT_SHARE || candidate.includes('\n')) return undefined;
  return { text: candidate, word: count === rows ? 'all' : 'default' };
}

/** Shared values keep their place among the columns, which is how key order survives. */
function writeHeader(columns: Field[], shared: (Shared | undefined)[]): string {
  const names = columns.map((field, index) => {
    const value = shared[index];
    if (!value) return spellPath(field);
    const open = shared[index - 1]?.word === value.word ? '' : `(${value.word} `;
    return `${open}${spellPath(field)}=${value.text}${shared[index + 1]?.word === value.word ? '' : ')'}`;
  });
  return names.join(' ');
}

function writeRow(cells: WrittenCell[], shared: (Shared | undefined)[]): string {
  const words: string[] = [];
  let next = 0;
  let afterExtra = false;
  for (const { field, column, text } of cells) {
    if (column !== undefined) for (; next++ < column; ) words.push(ABSENT);
    const value = column === undefined ? undefined : shared[column];
    if (column !== undefined && !value) words.push(text);
    // A reader fills in a shared value as early as it can, so one that follows an extra cell is restated.
    else if (afterExtra || text !== value?.text) words.push(`${spellPath(field)}=${text}`);
    afterExtra = column === undefined;
  }
  while (next++ < shared.length) words.push(ABSENT);
  return words.join(' ');
}

function withReminders(lines: string[], columns: Field[], texts: string[][], shared: (Shared | undefined)[]): string[] {
  const numeric = texts.filter((column, index) => !shared[index] && /^-?\d/.test(column[0] ?? ''));
  if (numeric.length < MANY_NUMBERS) return lines;
  const names = columns.filter((_, index) => !shared[index]).map(spellPath);
  const reminder = `${REMINDER}${names.join(' ')})`;
  return lines.map((line, index) => (index > 0 && index % REMINDER_ROWS === 0 ? `${reminder}\n${line}` : line));
}

/** Everything after the opening bracket. `labels` are the keys of a map. */
function writeTable({ columns, rows }: Table, noun: string, labels?: string[]): string {
  const texts: string[][] = columns.map(() => []);
  const written = rows.map((row) =>
    row.map(({ field, column, value }): WrittenCell => {
      const text = value.kind === 'scalar' ? spellScalar(value.text) : writeNode(value);
      if (column !== undefined) texts[column]?.push(text);
      return { field, column, text };
    }),
  );
  const shared = texts.map((column) => findShared(column, rows.length));
  // One column always stays, as a row with no cells would be a blank line.
  if (shared.every(Boolean)) shared[0] = undefined;
  const note = texts.some((column) => column.length < rows.length) ? ABSENT_NOTE : '';
  const lines = written.map((row, index) => `${labels ? `${labels[index]}: ` : ''}${writeRow(row, shared)}`);
  return `${rows.length} ${noun}${note}: ${writeHeader(columns, shared)}\n${withReminders(lines, columns, texts, shared).join('\n')}`;
}

function writeNode(node: JsonNode): string {
  if (node.kind === 'scalar') return node.text;
  const table = planTable(node.kind === 'array' ? node.items : node.entries.map(([, value]) => value));
  if (!table) return stringifyWith(node, writeNode);
  if (node.kind === 'array') return `[${writeTable(table, 'rows')}\n]`;
  const labels = node.entries.map(([key]) => spellLabel(key));
  return `{${writeTable(table, 'keyed rows', labels)}\n}`;
}

export function writeTables(documents: JsonNode[]): string {
  const table = planTable(documents);
  return table ? writeTable(table, 'JSON lines') : documents.map(writeNode).join('\n');
}
