import { dirname } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { hashText } from '../compress/hash.ts';
import { addToDigest, type Digest, digestOf } from '../history/digest/digest.ts';
import { summarise } from '../history/digest/map.ts';
import { type Entry, numbered, type Transcript } from '../history/model.ts';
import {
  assemblePack,
  type Deflate,
  type PackHeader,
  trimEntry,
  usageOf,
  writeBlocks,
} from '../history/pack/write-pack.ts';
import { writePrivate } from '../platform/files.ts';
import { removeDrafts } from '../platform/leftovers.ts';
import { type Machine, projectRoot } from '../platform/machine.ts';
import { isOfSameConversation, listPacks, locatePack, packPath, shelvePack } from './folder.ts';
import { loadPack } from './load.ts';

export interface PackOptions {
  /** The pack expires. */
  automatic?: boolean;
  /** For hooks: a larger pack, in a fraction of the time. */
  quick?: boolean;
  trim?: boolean;
  /** The packs whose records these are, in a merge. */
  sources?: PackHeader[];
  /** Hears the number of records so far, before each block is compressed. */
  progress?: (records: number) => void;
}

export interface Saved {
  header: PackHeader;
  file: string;
  bytes: number;
  digest: Digest;
}

/** Brotli's higher settings save little for their time, so only this much of a pack gets them. */
const START_CHARS = 5_000_000;
const THOROUGH = { start: 9, rest: 7 };
const QUICK = { start: 5, rest: 1 };

function makeDeflate(quick: boolean, announce: () => void): Deflate {
  let done = 0;
  return (text) => {
    announce();
    done += text.length;
    const { start, rest } = quick ? QUICK : THOROUGH;
    const quality = done <= START_CHARS ? start : rest;
    const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_LGWIN]: 22 };
    return brotliCompressSync(text, { params });
  };
}

/** A new id never stood for other records that a carry or a map may still name. */
function freeId(machine: Machine, key: string): string {
  for (let salt = 0; ; salt++) {
    const id = hashText(`${salt} ${key}`).slice(-6);
    if (!locatePack(machine, id)) return id;
  }
}

function readBack(file: string, count: number): void {
  const pack = loadPack(file);
  let read = 0;
  for (const _ of pack.lines()) read++;
  // A parallel hook may have put a longer pack of the same conversation there since.
  if (read < count || pack.damage.length > 0)
    throw new Error(`${file} did not read back as written. Check the disk, and pack again.`);
}

/** Returns only once the pack is on disk and every record has been read back. If it throws, keep the history. */
export function savePack(machine: Machine, transcript: Transcript, options: PackOptions = {}): Saved {
  const { automatic = false, quick = automatic, trim, sources = [], progress } = options;
  const digest: Digest = digestOf([]);
  let trimmed = sources.reduce((sum, source) => sum + source.trimmed, 0);
  function* records(): Generator<Entry> {
    for (const [index, entry] of numbered(transcript.records)) {
      addToDigest(digest, [index, entry]);
      const kept = trim ? trimEntry(entry) : entry;
      if (kept !== entry) trimmed++;
      yield kept;
    }
  }
  const deflate = makeDeflate(quick, () => progress?.(digest.count));
  const { frames, chains } = writeBlocks(records(), deflate);
  const { client, id: conversation, time, cwd, requests } = transcript;
  const chain = chains.at(-1);
  if (!chain) throw new Error(`conversation ${conversation} has no messages yet, so there is nothing to pack.`);
  const project = projectRoot({ ...machine, cwd: cwd ?? machine.cwd });
  // A merge continues no pack, and `merge auto` would otherwise list them all for each group.
  const own = (sources.length > 0 ? [] : listPacks(machine))
    .flatMap(({ header }) => header ?? [])
    .filter((one) => one.client === client && one.conversation === conversation && one.project === project);
  // A conversation keeps its id as it grows, so the ids and indexes in earlier maps stay good.
  const replaces = own.find((one) => chains[one.records - 1] === one.chain);
  // After a rewind the records differ, and the pack of the abandoned branch gives way. A trimmed one stands apart.
  const isAbandoned = (one: PackHeader): boolean =>
    one !== replaces && isOfSameConversation(one, { client, conversation }) && one.trimmed === 0 && trimmed === 0;
  const abandoned = own.filter(isAbandoned);
  const id = replaces?.id ?? freeId(machine, `${client} ${conversation} ${project}`);
  const header: PackHeader = {
    ...{ id, client, conversation, project, time, packed: Date.now(), records: chains.length, chain, trimmed },
    sources: sources.map((source) => source.id),
    automatic: automatic && [replaces, ...abandoned].every((one) => one?.automatic !== false),
    ...summarise(digest),
  };
  const file = packPath(machine, id);
  const bytes = Buffer.concat(assemblePack(header, frames, deflate(JSON.stringify(requests.map(usageOf)))));
  writePrivate(file, bytes);
  readBack(file, header.records);
  for (const one of abandoned) shelvePack(machine, one.id, 'undone');
  removeDrafts(dirname(file));
  return { header, file, bytes: bytes.length, digest };
}
