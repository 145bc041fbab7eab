import { isAbsolute } from 'node:path';
import { type Check, list, must, optional, record } from '../../../hooks/compress/filters/fields.ts';
import { asFields, isObject } from '../../../hooks/values.ts';

/** Uninstall deletes what the record names, so a record of another shape is refused and not half understood. */

const fields = (shape: Record<string, Check>): Check => record(shape, { mayHaveMore: true });
const text = must('a text', (value) => typeof value === 'string');
const path = must('an absolute path', (value) => typeof value === 'string' && isAbsolute(value));
const json = fields({
  path,
  keys: list(text),
  existed: must('a whole number', Number.isInteger),
  value: must('a value', (value) => value !== undefined),
});

const ENTRIES = new Map<unknown, Check>([
  ['file', fields({ path, hashes: list(text) })],
  ['block', fields({ path, lines: optional(list(text)) })],
  ['litter', fields({ path })],
  ['property', json],
  ['item', json],
  ['toml', fields({ path, table: list(text), key: text, value: (value, at) => list(text)([value].flat(), at) })],
]);

const unknownKind = fields({ kind: must('a known kind', () => false) });
const entry: Check = (value, at) => (ENTRIES.get(asFields(value).kind) ?? unknownKind)(value, at);
const isBackupName = (name: unknown): boolean =>
  name === null || (typeof name === 'string' && /^[^\\/]+\.bak$/.test(name));

const edit: Check = (value, at) => entry({ existed: 0, ...asFields(value) }, at);
const trimmed = optional(list(fields({ kind: text, name: text, edits: list(edit) })));

export const checkShape = fields({
  installations: list(fields({ client: text, root: path, version: text, trimmed, entries: list(entry) })),
  originals: must('names of backups', (value) => isObject(value) && Object.values(value).every(isBackupName)),
  folders: list(path),
});
