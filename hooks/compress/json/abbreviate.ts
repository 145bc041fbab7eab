import { countBy } from '../shape.ts';

/** Short names for repeated keys, with a first line such as `keys: a=createdAt b=pull_request_url`. */
import { estimateTokens } from '../tokens.ts';
import type { JsonNode } from './parse.ts';
import { type Cursor, reject, take } from './scan.ts';
import { readKey, spellKey } from './words.ts';

const LEGEND_START = 'keys:';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const WRITTEN_KEY = /"([^"\\]{4,200})":/g;

function collectKeys(node: JsonNode, keys: Set<string>): void {
  if (node.kind === 'array') for (const item of node.items) collectKeys(item, keys);
  if (node.kind !== 'object') return;
  for (const [key, value] of node.entries) {
    keys.add(key);
    collectKeys(value, keys);
  }
}

export function renameKeys(node: JsonNode, names: ReadonlyMap<string, string>): JsonNode {
  if (node.kind === 'scalar') return node;
  if (node.kind === 'array') return { kind: 'array', items: node.items.map((item) => renameKeys(item, names)) };
  const { entries } = node;
  return { kind: 'object', entries: entries.map(([key, value]) => [names.get(key) ?? key, renameKeys(value, names)]) };
}

function spellAlias(index: number): string {
  const rest = Math.floor(index / LETTERS.length);
  return (rest > 0 ? spellAlias(rest - 1) : '') + LETTERS[index % LETTERS.length];
}

/** Keys are counted in the written text, where a table has already removed most repeats. */
function chooseAliases(documents: JsonNode[], written: string): Map<string, string> {
  const keys = new Set<string>();
  for (const document of documents) collectKeys(document, keys);
  const counts = countBy(Array.from(written.matchAll(WRITTEN_KEY), ([, key = '']) => key));
  const aliases = new Map<string, string>();
  let index = 0;
  for (const [key, count] of counts) {
    const tokens = estimateTokens(key);
    if (!keys.has(key) || count * (tokens - 1) <= tokens + 2) continue;
    // An alias is never a real key, so every key that is not in the legend means itself.
    while (keys.has(spellAlias(index))) index++;
    aliases.set(key, spellAlias(index++));
  }
  return aliases;
}

/** The legend and the documents as `write` renders them with short keys, or undefined if no key is worth it. */
export function abbreviate(documents: JsonNode[], write: (documents: JsonNode[]) => string): string | undefined {
  const aliases = chooseAliases(documents, write(documents));
  if (aliases.size === 0) return undefined;
  const legend = [...aliases].map(([key, alias]) => ` ${alias}=${spellKey(key)}`).join('');
  return `${LEGEND_START}${legend}\n${write(documents.map((document) => renameKeys(document, aliases)))}`;
}

/** Keys by alias, or undefined if the text has no legend. */
export function readLegend(cursor: Cursor): Map<string, string> | undefined {
  if (!take(cursor, LEGEND_START)) return undefined;
  const keys = new Map<string, string>();
  while (!take(cursor, '\n')) {
    const alias = take(cursor, ' ') ? readKey(cursor) : undefined;
    const key = take(cursor, '=') ? readKey(cursor) : undefined;
    if (alias === undefined || key === undefined) reject(cursor, 'expected alias=key');
    if (keys.has(alias)) reject(cursor, `the alias ${alias} is given twice`);
    keys.set(alias, key);
  }
  return keys;
}
