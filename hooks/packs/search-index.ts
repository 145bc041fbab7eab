import { existsSync, rmSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { hashText } from '../compress/hash.ts';
import type { Vocabulary } from '../history/search/vocabulary.ts';
import { parseRecord, pathsIn, readBytes, readStart, statOf, writePrivate } from '../platform/files.ts';
import { removeDrafts } from '../platform/leftovers.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import { DAY_MS } from '../platform/time.ts';
import { loadSettings, readLayers } from '../settings/load.ts';
import { isForgotten } from './folder.ts';

/** The index has a file for each conversation: a line of JSON, and then its vocabulary. Any can be made again. */

/** Raise it also when a reader finds more in a transcript than it did. */
const VERSION = 1;
const HEADER_BYTES = 16 * 1024;

/** A pack, or a conversation in a client's store, as it is now. */
export interface Indexed {
  client: string;
  id: string;
  path: string;
  time: number;
  bytes: number;
}

type Header = Indexed & { version: number; project: string };

const indexFolder = (machine: Machine): string => ownPath(machine, 'state', 'search');

function indexPath(machine: Machine, { path, id }: Indexed): string {
  return ownPath(machine, 'state', 'search', `${hashText(`${path} ${id}`)}.index`);
}

function headerIn(bytes: Buffer | undefined): Header | undefined {
  const header = parseRecord<Header>(bytes?.toString('utf8', 0, bytes.indexOf('\n')));
  return header?.version === VERSION ? header : undefined;
}

/** Gives nothing if the conversation has changed since. */
export function readIndex(machine: Machine, source: Indexed): Vocabulary | undefined {
  try {
    const bytes = readBytes(indexPath(machine, source));
    const header = headerIn(bytes);
    const isCurrent = bytes && header?.time === source.time && header.bytes === source.bytes;
    return isCurrent ? deserialize(bytes.subarray(bytes.indexOf('\n') + 1)) : undefined;
  } catch {
    return undefined;
  }
}

/** For how many days a project's words may stay on disk. Settings that cannot be read may be those that forbid it. */
function daysAllowed(machine: Machine, project: string): number {
  try {
    const there = { ...machine, cwd: project };
    const settings = loadSettings(there);
    // Going without an index loses nothing, so a repository's wish for that need not wait for trust.
    const isUnwanted = readLayers(there).some(({ waiting }) => waiting?.['compress.spill'] === false);
    return settings['compress.spill'] && !isUnwanted ? settings['history.maxDays'] : 0;
  } catch {
    return 0;
  }
}

export function writeIndex(machine: Machine, source: Indexed, project: string, vocabulary: Vocabulary): void {
  if (daysAllowed(machine, project) === 0) return;
  const { client, id, path, time, bytes } = source;
  const header: Header = { version: VERSION, client, id, path, time, bytes, project };
  const line = Buffer.from(`${JSON.stringify(header)}\n`);
  writePrivate(indexPath(machine, source), Buffer.concat([line, serialize(vocabulary)]));
}

/** Removes the words of conversations that are deleted or forgotten, and those that the settings no longer allow. */
export function expireIndex(machine: Machine): void {
  const days = new Map<string, number>();
  const isWanted = (file: string): boolean => {
    const header = headerIn(readStart(file, HEADER_BYTES));
    if (!header || !existsSync(header.path) || isForgotten({ machine, ...header })) return false;
    const allowed = days.get(header.project) ?? daysAllowed(machine, header.project);
    days.set(header.project, allowed);
    return allowed > 0 && Date.now() - (statOf(file)?.mtimeMs ?? 0) < allowed * DAY_MS;
  };
  for (const file of pathsIn(indexFolder(machine), '.index')) if (!isWanted(file)) rmSync(file, { force: true });
  removeDrafts(indexFolder(machine));
}
