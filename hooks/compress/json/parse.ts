import { type Cursor, giveUp, readLiteral, readString, skipSpace, take } from './scan.ts';

/** JSON as it was written, so that big integers, `1.10`, escapes, key order and duplicate keys survive. */
export type JsonNode = JsonScalar | JsonArray | JsonObject;

interface JsonScalar {
  kind: 'scalar';
  /** The source text, with its quotes if it is a string. */
  text: string;
}

interface JsonArray {
  kind: 'array';
  items: JsonNode[];
}

export interface JsonObject {
  kind: 'object';
  entries: JsonEntry[];
}

/** The key is the source text between its quotes. */
export type JsonEntry = [key: string, value: JsonNode];

/** Reads a container in some other notation, or returns undefined to have it read as JSON. */
type Extension = (cursor: Cursor, depth: number) => JsonNode | undefined;

/** Deeper documents are declined, which bounds the stack of everything that walks a tree. */
export const MAX_DEPTH = 200;

function takeMark(cursor: Cursor, mark: string): boolean {
  skipSpace(cursor);
  return take(cursor, mark);
}

function readArray(cursor: Cursor, depth: number, extension?: Extension): JsonArray | undefined {
  const items: JsonNode[] = [];
  if (takeMark(cursor, ']')) return { kind: 'array', items };
  do {
    const item = readValue(cursor, depth, extension);
    if (!item) return undefined;
    items.push(item);
  } while (takeMark(cursor, ','));
  return take(cursor, ']') ? { kind: 'array', items } : giveUp(cursor, 'expected "," or "]"');
}

function readObject(cursor: Cursor, depth: number, extension?: Extension): JsonObject | undefined {
  const entries: JsonEntry[] = [];
  if (takeMark(cursor, '}')) return { kind: 'object', entries };
  do {
    skipSpace(cursor);
    const key = readString(cursor);
    if (!key) return undefined;
    const value = takeMark(cursor, ':') ? readValue(cursor, depth, extension) : giveUp(cursor, 'expected ":"');
    if (!value) return undefined;
    entries.push([key.slice(1, -1), value]);
  } while (takeMark(cursor, ','));
  return take(cursor, '}') ? { kind: 'object', entries } : giveUp(cursor, 'expected "," or "}"');
}

/** The value at the cursor, which lies inside `depth` containers. */
export function readValue(cursor: Cursor, depth: number, extension?: Extension): JsonNode | undefined {
  skipSpace(cursor);
  const first = cursor.text[cursor.at];
  if (first !== '[' && first !== '{') {
    const text = first === '"' ? readString(cursor) : readLiteral(cursor);
    return text === undefined ? undefined : { kind: 'scalar', text };
  }
  if (depth >= MAX_DEPTH) return giveUp(cursor, `nested more than ${MAX_DEPTH} levels deep`);
  const extended = extension?.(cursor, depth);
  if (extended) return extended;
  cursor.at++;
  return (first === '[' ? readArray : readObject)(cursor, depth + 1, extension);
}

/** An object or array with nothing after it on its last line. The cursor stops at the end of that line. */
export function readDocument(cursor: Cursor, extension?: Extension): JsonNode | undefined {
  const { text } = cursor;
  skipSpace(cursor);
  if (text[cursor.at] !== '[' && text[cursor.at] !== '{') return giveUp(cursor, 'expected an object or an array');
  const document = readValue(cursor, 0, extension);
  if (!document) return undefined;
  while (text[cursor.at] === ' ' || text[cursor.at] === '\t' || text[cursor.at] === '\r') cursor.at++;
  return (text[cursor.at] ?? '\n') === '\n' ? document : giveUp(cursor, 'expected the end of the line');
}

/** One or more documents, up to the end of the text. */
export function readDocuments(cursor: Cursor, extension?: Extension): JsonNode[] | undefined {
  const documents: JsonNode[] = [];
  do {
    const document = readDocument(cursor, extension);
    if (!document) return undefined;
    documents.push(document);
    skipSpace(cursor);
  } while (cursor.at < cursor.text.length);
  return documents;
}

/** A cursor at the start of the text, after any byte order mark. */
export function startReading(text: string): Cursor {
  return { text, at: text.startsWith('\ufeff') ? 1 : 0 };
}

/** Minified JSON. `writeChild` lets another notation take over below this node. */
export function stringifyWith(node: JsonNode, writeChild: (child: JsonNode) => string): string {
  if (node.kind === 'scalar') return node.text;
  if (node.kind === 'array') return `[${node.items.map((item) => writeChild(item)).join(',')}]`;
  return `{${node.entries.map(([key, value]) => `"${key}":${writeChild(value)}`).join(',')}}`;
}

export function stringify(node: JsonNode): string {
  return stringifyWith(node, stringify);
}
