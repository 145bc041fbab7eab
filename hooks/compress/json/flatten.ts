import type { JsonNode, JsonObject } from './parse.ts';

/** One path of keys, shared by all the rows that have it. */
export interface Field {
  key: string;
  parent?: Field;
  children?: Map<string, Field>;
  /** How many rows have it, and the last that did. */
  count: number;
  lastRow: number;
  /** Some row has one of its children twice. Paths could not tell those apart. */
  hasDuplicates: boolean;
  /** Its children become cells of their own. */
  flat: boolean;
}

export interface Cell {
  field: Field;
  value: JsonNode;
}

/** Both limits keep the work linear: a prefix is repeated for every child, and every level may try to be a table. */
export const MAX_PATH_KEYS = 5;
const MAX_PREFIX_KEY_LENGTH = 60;

/** Whether something that `count` of the rows have earns a column. */
export function isCommon(count: number, rows: number): boolean {
  return count >= 2 && count * 2 >= rows;
}

function createField(key: string, parent?: Field): Field {
  return { key, parent, children: undefined, count: 0, lastRow: -1, hasDuplicates: false, flat: false };
}

function countFields(object: JsonObject, parent: Field, row: number, level: number): void {
  parent.children ??= new Map();
  for (const [key, value] of object.entries) {
    let field = parent.children.get(key);
    if (!field) {
      field = createField(key, parent);
      parent.children.set(key, field);
    }
    parent.hasDuplicates ||= field.lastRow === row;
    field.lastRow = row;
    field.count++;
    if (value.kind === 'object' && level < MAX_PATH_KEYS && key.length <= MAX_PREFIX_KEY_LENGTH) {
      countFields(value, field, row, level + 1);
    }
  }
}

/** An object is spread over cells if most of what it holds is common. Otherwise its JSON is shorter. */
function markFlat(field: Field, rows: number): void {
  if (!field.children || field.hasDuplicates) return;
  let common = 0;
  let rare = 0;
  for (const child of field.children.values()) {
    if (isCommon(child.count, rows)) common += child.count;
    else rare += child.count;
    markFlat(child, rows);
  }
  field.flat = common > 0 && common >= rare;
}

function collectCells(object: JsonObject, parent: Field, cells: Cell[]): Cell[] {
  for (const [key, value] of object.entries) {
    const field = parent.children?.get(key) as Field;
    if (field.flat && value.kind === 'object' && value.entries.length > 0) collectCells(value, field, cells);
    else cells.push({ field, value });
  }
  return cells;
}

/** Each row's cells in source order, or undefined if the rows are not alike or one has a duplicate key. */
export function flattenRows(rows: JsonObject[]): Cell[][] | undefined {
  const root = createField('');
  for (const [index, row] of rows.entries()) countFields(row, root, index, 1);
  markFlat(root, rows.length);
  return root.flat ? rows.map((row) => collectCells(row, root, [])) : undefined;
}
