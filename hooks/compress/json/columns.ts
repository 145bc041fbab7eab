import { countBy } from '../shape.ts';
import { type Cell, type Field, flattenRows, isCommon } from './flatten.ts';
import type { JsonNode, JsonObject } from './parse.ts';

interface PlacedCell extends Cell {
  /** Its column's index. A cell of a rare field, or one out of the columns' order, has none and is named instead. */
  column?: number;
}

export interface Table {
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
export function planTable(values: JsonNode[]): Table | undefined {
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
