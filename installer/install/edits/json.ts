import type { JsonEntry } from '../../../clients/types.ts';
import {
  appendItem,
  isBare,
  removeItem,
  removeValue,
  sameValue,
  setValue,
} from '../../../hooks/platform/jsonc/edit.ts';
import { parseJsonc } from '../../../hooks/platform/jsonc/parse.ts';
import { valueAt } from '../../../hooks/values.ts';
import type { RecordedJson } from '../record/record.ts';
import { addChained, chainedLine, removeChained } from './chain.ts';
import { holdsHook, removeHooks, runsHook } from './hooks.ts';

export function readValue(text: string, keys: readonly string[]): unknown {
  return valueAt(parseJsonc(text)?.value, keys);
}

export function countExisting(text: string, keys: readonly string[]): number {
  return keys.filter((_, depth) => readValue(text, keys.slice(0, depth + 1)) !== undefined).length;
}

export function holdsEntry(text: string, entry: JsonEntry & Pick<RecordedJson, 'follows'>): boolean {
  const { kind, keys, value, follows } = entry;
  const found = readValue(text, keys);
  if (follows) return found === chainedLine(JSON.parse(follows), value);
  if (runsHook(entry)) return holdsHook(text, entry);
  return kind === 'item'
    ? Array.isArray(found) && found.some((item) => sameValue(item, value))
    : sameValue(found, value);
}

/** The new text and what to record, or `undefined` when the user has set the value themselves. */
export function addEntry(text: string, entry: JsonEntry): [string, RecordedJson] | undefined {
  if (entry.chained) return addChained(text, entry);
  const { kind, path, keys, value } = entry;
  if (kind === 'item' ? holdsEntry(text, entry) : readValue(text, keys) !== undefined) return undefined;
  const existed = countExisting(text, keys);
  return [(kind === 'item' ? appendItem : setValue)(text, keys, value), { kind, path, keys, value, existed }];
}

/** Takes the entry out, with the containers made for it. A value that the user has changed since is theirs. */
export function removeEntry(text: string, entry: RecordedJson): string {
  if (!holdsEntry(text, entry)) return text;
  const { kind, keys, value, existed, follows } = entry;
  if (follows) return removeChained(text, keys, follows);
  const withoutItem = (): string => (runsHook(entry) ? removeHooks(text, entry) : removeItem(text, keys, value));
  let next = kind === 'item' ? withoutItem() : removeValue(text, keys);
  for (let depth = keys.length; depth > existed; depth--) {
    if (isBare(next, keys.slice(0, depth))) next = removeValue(next, keys.slice(0, depth));
  }
  return next;
}
