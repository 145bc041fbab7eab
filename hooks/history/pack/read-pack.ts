import { type Entry, LINE, type Numbered } from '../model.ts';
import { decodeFrames, FRAME, type Frame, PACK_VERSION, SIGNATURE } from './frames.ts';
import type { PackHeader, Usage } from './write-pack.ts';

export interface Pack {
  /** Absent when it is damaged. */
  header?: PackHeader;
  count: number;
  /** What cannot be read, in words. Reading records can add to it. */
  damage: string[];
  /** The intact records from `first` to `last`, both included. Only their blocks are inflated. */
  records: (first?: number, last?: number) => Generator<Numbered>;
  /** For a search: every intact record as it is stored, and one of those read. */
  lines: () => Generator<[index: number, line: Uint8Array]>;
  entryAt: (index: number) => Entry;
  usage: () => Usage[];
}

const DECODER = new TextDecoder();
const decode = (bytes: Uint8Array | undefined): string => DECODER.decode(bytes);

/** Needs only the start of a pack. */
export function readHeader(bytes: Uint8Array): PackHeader | undefined {
  const [frame] = decodeFrames(bytes);
  return frame?.kind === FRAME.header ? JSON.parse(decode(frame.payload)) : undefined;
}

/** In order and once each, also where a resumed copy has written a stretch of the file twice. */
function blocksIn(frames: Frame[]): Frame[] {
  const sorted = frames.filter(({ kind }) => kind === FRAME.records).sort((a, b) => a.first - b.first);
  let next = 0;
  return sorted.filter(({ first, count }) => {
    if (first < next) return false;
    next = first + count;
    return true;
  });
}

function findGaps(blocks: Frame[], total: number): string[] {
  let next = 0;
  return [...blocks, { first: total, count: 0 }].flatMap(({ first, count }) => {
    const gap = first > next ? [`records ${next}-${first - 1}`] : [];
    next = first + count;
    return gap;
  });
}

/** Inflated blocks that are kept, since a repeated output can point far back. */
const CACHED_BLOCKS = 4;

function inflateOnDemand(inflate: (bytes: Uint8Array) => Uint8Array): (block: Frame) => Uint8Array[] {
  const cache = new Map<Frame, Uint8Array[]>();
  return (block) => {
    const lines = cache.get(block) ?? [];
    const bytes = lines.length > 0 ? undefined : inflate(block.payload);
    for (let start = 0; bytes && start < bytes.length; ) {
      const end = bytes.indexOf(10, start) + 1 || bytes.length + 1;
      lines.push(bytes.subarray(start, end - 1));
      start = end;
    }
    cache.delete(block);
    cache.set(block, lines);
    if (cache.size > CACHED_BLOCKS) cache.delete(cache.keys().next().value as Frame);
    return lines;
  };
}

export function openPack(name: string, bytes: Uint8Array, inflate: (bytes: Uint8Array) => Uint8Array): Pack {
  const start = decode(bytes.subarray(0, 24));
  if (Number(/^tersel pack (\d+)\n/.exec(start)?.[1]) > PACK_VERSION)
    throw new Error(`${name} was written by a newer tersel. Install that version or a later one.`);
  const frames = [...decodeFrames(bytes)];
  const signed = start.startsWith(SIGNATURE);
  if (frames.length === 0)
    throw new Error(`${name} is ${signed ? 'damaged throughout' : 'not a pack'}. Run: tersel pack <transcript>`);
  const header = readHeader(bytes);
  const blocks = blocksIn(frames);
  const usage = frames.find(({ kind }) => kind === FRAME.usage);
  const count = header?.records ?? blocks.reduce((end, block) => Math.max(end, block.first + block.count), 0);
  const parts = Object.entries({ 'the signature': signed, 'the header': header, 'the usage figures': usage });
  const damage = [...parts.flatMap(([part, intact]) => (intact ? [] : [part])), ...findGaps(blocks, count)];

  const linesOf = inflateOnDemand(inflate);
  const lineAt = (index: number): string | undefined => {
    const block = blocks.find(({ first, count }) => index >= first && index < first + count);
    return block && decode(linesOf(block)[index - block.first]);
  };
  const entryAt = (index: number): Entry => {
    const line = lineAt(index) ?? '{}';
    const stored: Entry | [number, Entry] = JSON.parse(line);
    if (!Array.isArray(stored)) return Object.defineProperty(stored, LINE, { value: line });
    const source = lineAt(stored[0]);
    const lost = 'later copies of their outputs';
    if (source === undefined && !damage.includes(lost)) damage.push(lost);
    const output = source ? JSON.parse(source).output : `[tersel: same output as the damaged record ${stored[0]}]`;
    return { ...stored[1], output };
  };
  function* records(first = 0, last = count - 1): Generator<Numbered> {
    for (const block of blocks) {
      const end = Math.min(last + 1, block.first + block.count);
      for (let index = Math.max(first, block.first); index < end; index++) yield [index, entryAt(index)];
    }
  }
  function* lines(): Generator<[number, Uint8Array]> {
    for (const block of blocks) for (const [at, line] of linesOf(block).entries()) yield [block.first + at, line];
  }
  const readUsage = (): Usage[] => (usage ? JSON.parse(decode(inflate(usage.payload))) : []);
  return { header, count, damage, records, lines, entryAt, usage: readUsage };
}
