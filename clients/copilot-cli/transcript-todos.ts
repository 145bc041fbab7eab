import type { Entry } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asText } from '../../hooks/values.ts';

/** The model keeps its to-do items in a table, with SQL. This follows the plain statements that change that table. */

const STATEMENT = /(?:'[^']*'|[^;'])+/g;
const TUPLE = /\((?:'[^']*'|\([^()]*\)|[^()'])*\)/g;
const VALUE = /(?:'[^']*'|\([^()]*\)|[^,()'])+/g;
const INSERT = /^(?:INSERT(?: OR \w+)?|REPLACE) INTO todos\s*\(([^)]*)\)\s*VALUES/i;
const CHANGE = /^(?:DELETE FROM todos\b|UPDATE todos\s+SET\b[\s\S]*?\bstatus\s*=\s*'(\w+)')/i;
const CONDITION = /\bWHERE\s+(id|status)\s*(?:=\s*('[^']*')|IN\s*(\([^)]*\)))$/i;

function valuesIn(list: string): string[] {
  return (list.match(VALUE) ?? []).map((value) => value.trim().replace(/^'|'$/g, '').replaceAll("''", "'"));
}

function applyStatement(todos: Map<unknown, Row>, statement: string): void {
  const [head, columns] = INSERT.exec(statement) ?? [];
  for (const tuple of head ? (statement.slice(head.length).match(TUPLE) ?? []) : []) {
    const values = valuesIn(tuple.slice(1, -1));
    const row = Object.fromEntries(valuesIn(columns ?? '').map((name, at) => [name, values[at]]));
    if (row.title) todos.set(row.id, { id: row.id, title: row.title, status: row.status });
  }
  const [change, status = 'deleted'] = CHANGE.exec(statement) ?? [];
  const [, column, one, several] = CONDITION.exec(statement) ?? [];
  if (!change || (!column && /\bWHERE\b/i.test(statement))) return;
  const wanted = valuesIn(one ?? several?.slice(1, -1) ?? '');
  for (const [id, todo] of todos)
    if (!column || wanted.includes(asText(todo[column.toLowerCase()] ?? 'pending'))) todos.set(id, { ...todo, status });
}

/** Adds the items that a call changed to its input, in the form that other clients' tools take. */
export function withTodos(call: Entry, todos: Map<unknown, Row>): Entry {
  const input = asFields(call.input);
  if (call.tool !== 'sql' || call.isError) return call;
  const before = new Set(todos.values());
  for (const statement of asText(input.query).match(STATEMENT) ?? []) applyStatement(todos, statement.trim());
  const changed = [...todos.values()].filter((todo) => !before.has(todo));
  return changed.length > 0 ? { ...call, input: { ...input, todos: changed, merge: true } } : call;
}
