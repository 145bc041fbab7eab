import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { decodeText, readText } from './encoding.ts';
import { parseRecord } from './files.ts';
import { parseJsonc } from './jsonc/parse.ts';

export type Row = Record<string, unknown>;

const CHUNK_BYTES = 2 ** 18;
const MAX_LINE_BYTES = 2 ** 28;

/** False for input that cannot be read line by line: UTF-16, CR-only endings, arrays and pretty-printed objects. */
function isStreamable(start: Buffer): boolean {
  if (start.subarray(0, 4).includes(0) || (start.includes(13) && !start.includes(10))) return false;
  return !/^\s*(?:\[|\{\r?\n)/.test(start.toString('utf8', 0, 64));
}

/** Taken by offsets, so that numbers stay as written. */
function arrayItems(text: string): string[] | undefined {
  const wrapped = `{"items":${text}}`;
  try {
    const items = parseJsonc(wrapped)?.members?.[0]?.node.members;
    return items?.map(({ node }) => wrapped.slice(node.start, node.end).replace(/[\r\n]\s*/g, ''));
  } catch {
    return undefined;
  }
}

function splitWhole(text: string): string[] {
  if (/^\s*\{[\r\n]/.test(text)) return [text];
  return (/^\s*\[/.test(text) && arrayItems(text)) || text.split(/\r\n?|\n/);
}

function* readLines(path: string, cues?: readonly string[]): Generator<string> {
  const file = openSync(path, 'r');
  try {
    let parts: Buffer[] = [];
    for (let first = true; ; first = false) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const chunk = buffer.subarray(0, readSync(file, buffer));
      if (chunk.length === 0) break;
      if (first && !isStreamable(chunk)) return yield* splitWhole(readText(path) ?? '');
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
        const piece = chunk.subarray(start, end);
        const line = parts.length > 0 ? Buffer.concat([...parts, piece]) : piece;
        parts = [];
        yield !cues || cues.some((cue) => line.includes(cue)) ? decodeText(line).text : '';
      }
      parts.push(chunk.subarray(start));
      if (parts.length * CHUNK_BYTES > MAX_LINE_BYTES)
        throw new Error(`${path} has a line of over 256 MB. Pack a copy without that line.`);
    }
    yield decodeText(Buffer.concat(parts)).text;
  } finally {
    closeSync(file);
  }
}

/**
 * Streams the objects of a JSON Lines file. The numbers of other lines, such as a torn last one, go to `skipped`.
 * With `cues`, a line that holds none of them may be passed over, which is much faster than parsing it.
 */
export function* readJsonLines(
  path: string,
  skipped: number[] = [],
  cues?: readonly string[],
): Generator<[row: Row, line: string]> {
  let number = 0;
  for (const raw of readLines(path, cues)) {
    const line = raw.trim();
    const row = parseRecord<Row>(line);
    number++;
    if (row) yield [row, line];
    else if (line) skipped.push(number);
  }
}

export function readFirstRow(path: string | undefined): Row | undefined {
  const [first] = path && existsSync(path) ? readJsonLines(path) : [];
  return first?.[0];
}
