import { parseJson } from '../platform/files.ts';

/** The messages of a stdio stream, each with its line break. Bytes, so that what is passed on is what came. */
export async function* splitLines(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
      yield Buffer.concat([...parts, chunk.subarray(start, end + 1)]);
      parts = [];
    }
    if (start < chunk.length) parts.push(chunk.subarray(start));
  }
  if (parts.length > 0) yield Buffer.concat(parts);
}

/** `undefined` for a line that is not JSON. */
export function parseLine(line: Buffer): unknown {
  return parseJson(line.toString().trim());
}

/** All of a stream, or as much as shows that it is longer than `maxBytes`. */
export async function readBeyond(stream: AsyncIterable<Uint8Array> | never[], maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return Buffer.concat(chunks);
}
