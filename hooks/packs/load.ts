import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { digestOf } from '../history/digest/digest.ts';
import { renderMap } from '../history/digest/map.ts';
import { type Entry, numbered, type Transcript } from '../history/model.ts';
import { openPack, type Pack } from '../history/pack/read-pack.ts';
import type { PackHeader } from '../history/pack/write-pack.ts';
import type { Query } from '../history/search/match.ts';
import { type Hit, searchEntries, searchLines } from '../history/search/search.ts';
import { type Machine, projectRoot } from '../platform/machine.ts';

/** A conversation's records, whether they come from a pack or from a client's transcript. */
export interface History extends Pick<Pack, 'count' | 'damage' | 'records' | 'entryAt'> {
  /** What `map`, `range` and `/carry` know it by. */
  id: string;
  file: string;
  header?: Pick<PackHeader, 'client' | 'conversation' | 'project' | 'time' | 'trimmed'>;
  search: (query: Query, limit: number) => Hit[];
}

export type StoredPack = Pack & History;

/** Most blocks fit one chunk of this size. A larger one for every small pack would keep the garbage collector busy. */
const inflate = (block: Uint8Array): Buffer => brotliDecompressSync(block, { chunkSize: 1024 + 16 * block.length });

export function loadPack(file: string): StoredPack {
  const pack = openPack(file, readFileSync(file), inflate);
  const search = (query: Query, limit: number): Hit[] => {
    // An ASCII query is found as well in undecoded bytes, and Latin-1 makes a string of those by a plain copy.
    const encoding = /^[\x00-\x7f]*$/.test(query.phrases.join('')) ? 'latin1' : 'utf8';
    function* lines(): Generator<[number, string]> {
      for (const [index, line] of pack.lines()) yield [index, (line as Buffer).toString(encoding)];
    }
    return searchLines(lines(), pack.entryAt, query, limit);
  };
  return { ...pack, file, id: pack.header?.id ?? basename(file, '.pack'), search };
}

/** Reads a transcript to its end, and stores nothing. */
export function historyOf(
  machine: Machine,
  transcript: Transcript,
  { id, file }: Pick<History, 'id' | 'file'>,
): History {
  const entries = [...transcript.records];
  const { client, id: conversation, time, cwd = machine.cwd } = transcript;
  return {
    id,
    file,
    header: { client, conversation, project: projectRoot({ ...machine, cwd }), time, trimmed: 0 },
    count: entries.length,
    damage: [],
    entryAt: (index) => entries[index] as Entry,
    *records(first = 0, last = entries.length) {
      yield* [...numbered(entries)].slice(first, last + 1);
    },
    search: (query, limit) => searchEntries(entries, query, limit),
  };
}

/** Call this after reading the records, since reading can find more damage. */
export function damageReport({ file, damage }: History): string | undefined {
  if (damage.length === 0) return undefined;
  return `${file} is damaged in ${damage.join(', ')}. The rest is intact. Pack the transcript again to get it all back.`;
}

export function mapOf(history: History): string {
  return renderMap({ project: '', trimmed: 0, ...history.header, id: history.id }, digestOf(history.records()));
}
