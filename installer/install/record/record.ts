import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import type { Block, JsonEntry, Litter, TomlEntry } from '../../../clients/types.ts';
import { type Check, list, must, optional, record } from '../../../hooks/compress/filters/fields.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { writePrivate } from '../../../hooks/platform/files.ts';
import { parseJsonc } from '../../../hooks/platform/jsonc/parse.ts';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { asFields, isObject, valueAt } from '../../../hooks/values.ts';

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
const namedBefore = optional(list(text));

const checkShape = fields({
  installations: list(fields({ client: text, root: path, version: text, trimmed, namedBefore, entries: list(entry) })),
  originals: must('names of backups', (value) => isObject(value) && Object.values(value).every(isBackupName)),
  folders: list(path),
});

export interface FileEntry {
  kind: 'file';
  path: string;
  /** The hashes of the contents that tersel wrote. During an upgrade it has both the old and the new one. */
  hashes: string[];
  program?: boolean;
  /** It was recognised without a record, and differs from what tersel writes. The difference may be the user's. */
  unsure?: boolean;
}

export interface BlockEntry extends Omit<Block, 'content'> {
  /** The hashes of the lines that tersel wrote, which tell them from lines that the user adds. */
  lines?: string[];
}

export interface RecordedJson extends Omit<JsonEntry, 'strict' | 'common'> {
  /** How many of the leading keys were there before, so that removal takes only the containers it made. */
  existed: number;
  /** The user's own command that this one was chained after, as the JSON text that it had. */
  follows?: string;
}

export interface RecordedToml extends TomlEntry {
  /** The table's header is tersel's too. */
  madeTable: boolean;
}

export type Entry = FileEntry | BlockEntry | RecordedJson | RecordedToml | Litter;

/** A change that the user agreed to in `tersel trim`. It stays listed if they take it back by hand. */
export interface Trimmed {
  kind: string;
  name: string;
  /** Each is among the installation's entries for as long as its file holds it. */
  edits: (JsonEntry | TomlEntry)[];
  /** The install option that it turned on. */
  option?: string;
  /** What each request lacks because of it. The hooks credit that in the ledger. */
  tokens?: number;
}

/** One client in one place: a project-scoped client has one for each repository. */
export interface Installation {
  client: string;
  root: string;
  /** The root is a repository, which has the client's rule file. */
  project?: boolean;
  /** The client's own flags that were chosen. Updates keep them. */
  options?: string[];
  trimmed?: Trimmed[];
  /** The client's files that named tersel before the install. Those entries are the user's, so they stay. */
  namedBefore?: string[];
  version: string;
  entries: Entry[];
}

export interface InstallRecord {
  version: 1;
  installations: Installation[];
  /** For each path that tersel changed: the name of its backup, or null if there was no such file. */
  originals: Record<string, string | null>;
  /** Folders that tersel made, and removes again once they are empty. */
  folders: string[];
}

export function hashBytes(bytes: Buffer | string): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 24);
}

export function recordPath(machine: Machine): string {
  return ownPath(machine, 'data', 'install.json');
}

export function backupPath(machine: Machine, name: string): string {
  return ownPath(machine, 'data', 'backups', name);
}

export function emptyRecord(): InstallRecord {
  return { version: 1, installations: [], originals: {}, folders: [] };
}

/** With `force`, a damaged record counts as empty, and the install writes a new one. */
export function readRecord(machine: Machine, force = false): InstallRecord {
  const path = recordPath(machine);
  const text = readText(path);
  if (text === undefined) return emptyRecord();

  try {
    const value = parseJsonc(text)?.value;
    if (Number(valueAt(value, ['version'])) > 1)
      throw new Error(`${path} was written by a newer tersel. Use that version or a later one.`);
    if (!value) throw new SyntaxError('it is empty');
    checkShape(value, '');
    return value as InstallRecord;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    if (force) return emptyRecord();
    throw new Error(
      `the install record ${path} is damaged (${error.message}), so nothing was changed. Fix it, or write a new one with: tersel install --force`,
    );
  }
}

export function writeRecord(machine: Machine, record: InstallRecord): void {
  const text = `${JSON.stringify(record, null, 2)}\n`;
  if (text !== readText(recordPath(machine))) writePrivate(recordPath(machine), text);
}
