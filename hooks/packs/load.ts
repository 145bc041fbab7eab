import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { digestOf } from '../history/digest/digest.ts';
import { renderMap } from '../history/digest/map.ts';
import { openPack, type Pack } from '../history/pack/read-pack.ts';
import { type Hit, searchLines } from '../history/search/search.ts';

export interface StoredPack extends Pack {
  id: string;
  file: string;
}

/** Most blocks fit one chunk of this size. A larger one for every small pack would keep the garbage collector busy. */
const inflate = (block: Uint8Array): Buffer => brotliDecompressSync(block, { chunkSize: 1024 + 16 * block.length });

export function loadPack(file: string): StoredPack {
  const pack = openPack(file, readFileSync(file), inflate);
  return { ...pack, file, id: pack.header?.id ?? basename(file, '.pack') };
}

/** Call this after reading the records, since reading can find more damage. */
export function damageReport({ file, damage }: StoredPack): string | undefined {
  if (damage.length === 0) return undefined;
  return `${file} is damaged in ${damage.join(', ')}. The rest is intact. Pack the transcript again to get it all back.`;
}

export function mapOf(pack: StoredPack): string {
  return renderMap({ project: '', trimmed: 0, ...pack.header, id: pack.id }, digestOf(pack.records()));
}

type PackHit = Hit & { pack: string };

export function searchPack(pack: StoredPack, query: string, limit: number): PackHit[] {
  // An ASCII query is found as well in undecoded bytes, and Latin-1 makes a string of those by a plain copy.
  const encoding = /^[\x00-\x7f]*$/.test(query) ? 'latin1' : 'utf8';
  function* lines(): Generator<[number, string]> {
    for (const [index, line] of pack.lines()) yield [index, (line as Buffer).toString(encoding)];
  }
  return searchLines(lines(), pack.entryAt, query, limit).map((hit) => ({ ...hit, pack: pack.id }));
}

/** One pack is in memory at a time. */
export function searchPacks(files: string[], query: string, limit: number): { hits: PackHit[]; damage: string[] } {
  const damage: string[] = [];
  const hits = files.flatMap((file) => {
    const pack = loadPack(file);
    const found = searchPack(pack, query, limit);
    damage.push(...[damageReport(pack) ?? []].flat());
    return found;
  });
  return { hits: hits.sort((a, b) => b.score - a.score).slice(0, limit), damage };
}

export function describeHits(hits: PackHit[]): string[] {
  if (hits.length === 0) return ['No record matches.'];
  return hits.map(({ pack, index, label, snippet }) => `${pack} #${index} ${label}: ${snippet}`);
}
