import { relative, sep } from 'node:path';
import { isFile } from '../../../clients/shared/install/project-rules.ts';
import type { Artifact, Block, JsonEntry, OwnFile, TomlEntry } from '../../../clients/types.ts';
import { decodeText, readText } from '../../../hooks/platform/encoding.ts';
import { parseRecord, readBytes } from '../../../hooks/platform/files.ts';
import { nodeAt, sameValue } from '../../../hooks/platform/jsonc/edit.ts';
import { scanToml } from '../../../hooks/platform/toml.ts';
import { UNANSWERED } from '../../../rules/commands.ts';
import { RULES_TITLE } from '../../../rules/text.ts';
import { readBlock } from '../edits/block.ts';
import { readChained } from '../edits/chain.ts';
import { countExisting, holdsEntry, readValue, removeEntry } from '../edits/json.ts';
import { namesHook, sameInAnyHome, withoutHome } from '../edits/marks.ts';
import { holdsKey, lineOf, readLine } from '../edits/toml.ts';
import { foreignLines, lineHashes } from '../plan/block.ts';
import { contentHash } from '../plan/own-file.ts';
import type { Entry } from '../record/record.ts';

/** Works out, from the disk alone, the entry that the record would have for an artifact. */

export interface Sighting {
  entry: Entry;
  /**
   * `proof`: only tersel writes this. `rules`: so too, but another client may share the file. `likeness`: it is tersel's
   * file, edited or of another version. `none`: the user could have written the same.
   */
  evidence: 'proof' | 'rules' | 'likeness' | 'none';
}

export interface Surroundings {
  root: string;
  /** Everything that the client takes. */
  artifacts: Artifact[];
  /** A file's text before the install, if its backup is still there. */
  backupOf: (path: string) => string | undefined;
  /** tersel's data folder is gone, so a missing backup says nothing. */
  backupsLost: boolean;
}

/** Leaves out what differs between two machines, or two versions, that have the same file. */
function portable(text: string): string {
  return withoutHome(text.replaceAll('\r\n', '\n'))
    .replace(/(?<=version"?: ")[^"]*/, '')
    .replace(/^(?:node=|exec "\$node" |@node ).*/gm, '');
}

function seeFile({ path, content, program, ifTaken }: OwnFile, { root }: Surroundings): Sighting | undefined {
  const bytes = readBytes(path);
  if (!bytes) return undefined;
  const { text } = decodeText(bytes);
  const entry = { kind: 'file' as const, path, hashes: [contentHash(bytes)], program };
  const rules = content.includes(`${RULES_TITLE}\n`) && text.includes(RULES_TITLE);
  const restyled = rules && foreignLines(text).every((line) => content.includes(line));
  if (program || restyled || portable(text) === portable(content)) {
    if (rules && !namesHook(content)) return { entry, evidence: 'rules' };
    return { entry, evidence: `${relative(root, path)}${content}`.includes('tersel') ? 'proof' : 'none' };
  }
  const unsure = { ...entry, unsure: true };
  if (namesHook(content) && namesHook(text)) return { entry: unsure, evidence: 'proof' };
  const lines = content.split('\n').filter((line) => line.length > 20);
  const alike = lines.filter((line) => text.includes(line)).length > lines.length / 2;
  if (rules || alike || text.includes(UNANSWERED)) return { entry: unsure, evidence: 'likeness' };
  const inOwnFolder = !ifTaken && relative(root, path).split(sep).includes('tersel');
  return inOwnFolder ? { entry: unsure, evidence: 'none' } : undefined;
}

function seeChained(text: string, { kind, path, keys, value }: JsonEntry, backup = ''): Sighting | undefined {
  const { theirs, ours } = readChained(readValue(text, keys)) ?? {};
  if (!sameInAnyHome(ours, value)) return undefined;
  const old = nodeAt(backup, keys);
  const follows = old && old.value === theirs ? backup.slice(old.start, old.end) : JSON.stringify(theirs);
  return { entry: { kind, path, keys, value: ours, existed: keys.length, follows }, evidence: 'proof' };
}

function seeJson(
  text: string,
  wanted: JsonEntry,
  { artifacts, backupOf, backupsLost }: Surroundings,
): Sighting | undefined {
  const { kind, path, keys, value, chained, common } = wanted;
  const backup = backupOf(path);
  if (chained) return seeChained(text, wanted, backup);
  if (!holdsEntry(text, wanted)) return undefined;
  const entry = { kind, path, keys, value, existed: countExisting(backup ?? '', keys) };
  if (JSON.stringify(value).includes('tersel')) return { entry, evidence: 'proof' };
  if (backup !== undefined) return holdsEntry(backup, wanted) ? undefined : { entry, evidence: 'none' };
  // A file with no backup was either made by tersel, or never changed by it.
  const beside = artifacts.filter((one): one is JsonEntry => 'keys' in one && one.path === path && one !== wanted);
  const own = beside.filter((one) => holdsEntry(text, one));
  const rest = own.reduce((left, one) => removeEntry(left, { ...one, existed: 0 }), text);
  const alone = Object.keys(readValue(rest, []) ?? {}).length === 1;
  const likely = backupsLost || namesHook(text);
  return alone || (likely && !common) ? { entry, evidence: 'none' } : undefined;
}

function seeToml(text: string, wanted: TomlEntry, { artifacts, backupOf }: Surroundings): Sighting | undefined {
  const line = readLine(text, wanted)?.line;
  const backup = backupOf(wanted.path);
  const written = parseRecord<{ value: TomlEntry['value'] }>(`{"value":${line?.slice(line.indexOf('=') + 1)}}`);
  if (!holdsKey(text, { ...wanted, ...written })) return undefined;
  const table = artifacts.filter((one) => one.kind === 'toml' && sameValue(one.table, wanted.table)) as TomlEntry[];
  const hadTable = scanToml(backup ?? '').some(({ header, path }) => header && sameValue(path, wanted.table));
  const entry = { ...wanted, ...written, madeTable: !hadTable && table[0] === wanted };
  const same = sameInAnyHome(entry.value, wanted.value);
  if (table.some((one) => namesHook(lineOf(one)))) {
    const ownTable = table.some((one) => namesHook(readLine(text, one)?.line ?? ''));
    return ownTable && same ? { entry, evidence: 'proof' } : undefined;
  }
  const added = backup === undefined ? same : !readLine(backup, wanted);
  return added ? { entry, evidence: 'none' } : undefined;
}

function seeInText(text: string, artifact: Block | JsonEntry | TomlEntry, around: Surroundings): Sighting | undefined {
  if (artifact.kind === 'toml') return seeToml(text, artifact, around);
  if (artifact.kind !== 'block') return seeJson(text, artifact, around);
  const entry = { kind: artifact.kind, path: artifact.path, lines: lineHashes(artifact.content) };
  return readBlock(text)?.includes(RULES_TITLE) ? { entry, evidence: 'rules' } : undefined;
}

export function see(artifact: Artifact, around: Surroundings): Sighting | undefined {
  if (artifact.kind === 'litter') return { entry: artifact, evidence: 'none' };
  if (!isFile(artifact.path)) return undefined;
  if (artifact.kind === 'file') return seeFile(artifact, around);
  const text = readText(artifact.path) ?? '';
  try {
    return seeInText(text, artifact, around);
  } catch (error) {
    if (!(error instanceof SyntaxError) || !namesHook(text)) return undefined;
    // The file is damaged but starts the hook. With an entry for it, the plan refuses it by name, and the program stays.
    if (artifact.kind === 'block' || !namesHook(JSON.stringify(artifact.value))) return undefined;
    const entry = artifact.kind === 'toml' ? { ...artifact, madeTable: true } : { ...artifact, existed: 0 };
    return { entry, evidence: 'proof' };
  }
}
