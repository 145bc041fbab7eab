import { isAbsolute } from 'node:path';
import { isObject, valueAt } from '../../../hooks/values.ts';

/** Uninstall deletes what the record names, so a record of another shape is refused and not half understood. */

/** Gives the place of the first wrong value, as a path below the value that it was handed. */
type Check = (value: unknown) => string | undefined;

const is =
  (test: (value: unknown) => boolean): Check =>
  (value) =>
    test(value) ? undefined : '';

function firstFault(parts: [key: string | number, fault: string | undefined][]): string | undefined {
  const found = parts.find(([, fault]) => fault !== undefined);
  return found && `/${found[0]}${found[1]}`;
}

const each =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) ? firstFault(value.map((item, at) => [at, check(item)])) : '';

const fields =
  (shape: Record<string, Check>): Check =>
  (value) =>
    firstFault(Object.entries(shape).map(([key, check]) => [key, check(valueAt(value, [key]))]));

const text = is((value) => typeof value === 'string');
const path = is((value) => typeof value === 'string' && isAbsolute(value));
const json = fields({
  path,
  keys: each(text),
  existed: is(Number.isInteger),
  value: is((value) => value !== undefined),
});

const ENTRIES = new Map<unknown, Check>([
  ['file', fields({ path, hashes: each(text) })],
  ['block', fields({ path, lines: (value) => each(text)(value ?? []) })],
  ['litter', fields({ path })],
  ['property', json],
  ['item', json],
  ['toml', fields({ path, table: each(text), key: text, value: (value) => each(text)([value].flat()) })],
]);

const entry: Check = (value) => (ENTRIES.get(valueAt(value, ['kind'])) ?? (() => '/kind'))(value);
const isBackupName = (name: unknown): boolean =>
  name === null || (typeof name === 'string' && /^[^\\/]+\.bak$/.test(name));

const edit: Check = (value) => entry({ existed: 0, ...(value as object) });
const trimmed: Check = (value) => each(fields({ kind: text, name: text, edits: each(edit) }))(value ?? []);

const record = fields({
  installations: each(fields({ client: text, root: path, version: text, trimmed, entries: each(entry) })),
  originals: is((value) => isObject(value) && Object.values(value).every(isBackupName)),
  folders: each(path),
});

export function faultIn(value: unknown): string | undefined {
  const place = record(value);
  return place && `${place.slice(1)} is missing or wrong`;
}
