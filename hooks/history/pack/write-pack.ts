import { contextOf, type ModelRequest } from '../../billing/request.ts';
import { hashText } from '../../compress/hash.ts';
import { isErrorLine } from '../../compress/signals.ts';
import { asText } from '../../values.ts';
import { type Entry, LINE } from '../model.ts';
import { clip } from '../text.ts';
import { encodeFrame, FRAME, type Frame, SIGNATURE } from './frames.ts';

export interface PackHeader {
  id: string;
  client: string;
  conversation: string;
  project: string;
  /** When the conversation last changed, and when it was packed. */
  time: number;
  packed: number;
  records: number;
  /** A hash over all records, by which a longer transcript is known to continue this one. */
  chain: string;
  /** Made by a hook, and so due to expire. */
  automatic: boolean;
  /** How many outputs lost their middle. */
  trimmed: number;
  /** The packs that were merged into this one. */
  sources: string[];
  title: string;
  done: string;
  unresolved: string;
}

export type Deflate = (text: string) => Uint8Array;

/** Compression finds repeats only inside a block. Smaller blocks make real transcripts a tenth larger. */
const BLOCK_CHARS = 2 ** 21;
const MIN_SHARED_CHARS = 256;

export interface Blocks {
  frames: Frame[];
  /** The chain after each record. */
  chains: string[];
}

/** A block is one line a record: its JSON, or `[n, record]` where the output is that of record n. */
export function writeBlocks(records: Iterable<Entry>, deflate: Deflate, blockChars = BLOCK_CHARS): Blocks {
  const frames: Frame[] = [];
  const chains: string[] = [];
  const outputs = new Map<string, number>();
  let lines: string[] = [];
  let size = 0;
  const flush = (): void => {
    const count = lines.length;
    frames.push({ kind: FRAME.records, first: chains.length - count, count, payload: deflate(lines.join('\n')) });
    lines = [];
    size = 0;
  };
  for (const entry of records) {
    const whole = entry[LINE] ?? JSON.stringify(entry);
    const output = asText(entry.output);
    const key = output.length >= MIN_SHARED_CHARS && !entry[LINE] ? `${hashText(output)}${output.length}` : undefined;
    const earlier = key === undefined ? undefined : outputs.get(key);
    if (key !== undefined && earlier === undefined) outputs.set(key, chains.length);
    const line = earlier === undefined ? whole : JSON.stringify([earlier, { ...entry, output: '' }]);
    chains.push(hashText((chains.at(-1) ?? '') + hashText(whole)));
    lines.push(line);
    size += line.length;
    if (size >= blockChars) flush();
  }
  if (lines.length > 0) flush();
  return { frames, chains };
}

/** The header comes first and is not compressed, so that listing packs reads only the start of each. */
export function assemblePack(header: PackHeader, blocks: Frame[], usage: Uint8Array): Uint8Array[] {
  const encoder = new TextEncoder();
  const frames: Frame[] = [
    { kind: FRAME.header, first: 0, count: 0, payload: encoder.encode(JSON.stringify(header)) },
    { kind: FRAME.usage, first: 0, count: 0, payload: usage },
    ...blocks,
  ];
  return [encoder.encode(SIGNATURE), ...frames.flatMap(encodeFrame)];
}

/** How a pack stores a request. `context` includes `cached`. */
export type Usage = [context: number, output: number, cached: number] | null;

export function usageOf(request: ModelRequest | undefined): Usage {
  if (!request) return null;
  const { tokens } = request;
  return [contextOf(tokens), tokens.output, tokens.cacheRead];
}

const LARGE_CHARS = 6000;
const END_CHARS = 1500;
const MAX_ERRORS = 10;

/** Cuts the middle out of a large output, but for its first error lines. Any other record is returned as it is. */
export function trimEntry(entry: Entry): Entry {
  const output = asText(entry.output);
  if (output.length <= LARGE_CHARS) return entry;
  const middle = output.slice(END_CHARS, -END_CHARS);
  const errors = middle
    .split('\n')
    .map((line) => clip(line, 200))
    .filter(isErrorLine)
    .slice(0, MAX_ERRORS);
  const marker = `[tersel: trimmed ${middle.length} characters when packing${errors.length ? '; errors among them:' : ''}]`;
  const kept = [output.slice(0, END_CHARS), marker, ...errors, output.slice(-END_CHARS)];
  return { ...entry, output: kept.join('\n'), [LINE]: undefined };
}
