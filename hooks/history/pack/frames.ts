/**
 * A pack is a signature line and then frames. Each frame says what it holds and has a checksum over that and another
 * over its payload, so a reader can find the next frame after any damage.
 */

export const PACK_VERSION = 1;
export const SIGNATURE = `tersel pack ${PACK_VERSION}\n`;
export const FRAME = { header: 1, records: 2, usage: 3 } as const;

const MAGIC = 0xf57e_25e1;
/** Seven 32-bit words: magic, kind, first, count, length, the payload's checksum, and the checksum of those six. */
const HEAD_BYTES = 28;

export interface Frame {
  kind: number;
  /** The records that it holds. */
  first: number;
  count: number;
  payload: Uint8Array;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++)
    crc = (CRC_TABLE[(crc ^ (bytes[at] as number)) & 255] as number) ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function encodeFrame({ kind, first, count, payload }: Frame): Uint8Array[] {
  const head = new Uint8Array(HEAD_BYTES);
  const view = new DataView(head.buffer);
  for (const [at, word] of [MAGIC, kind, first, count, payload.length, crc32(payload)].entries())
    view.setUint32(at * 4, word);
  view.setUint32(24, crc32(head.subarray(0, 24)));
  return [head, payload];
}

/** The intact frames, in order. */
export function* decodeFrames(bytes: Uint8Array): Generator<Frame> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at + HEAD_BYTES <= bytes.length; ) {
    if (view.getUint32(at) !== MAGIC || view.getUint32(at + 24) !== crc32(bytes.subarray(at, at + 24))) {
      at++;
      continue;
    }
    const word = (index: number): number => view.getUint32(at + index * 4);
    const payload = bytes.subarray(at + HEAD_BYTES, at + HEAD_BYTES + word(4));
    if (crc32(payload) === word(5)) yield { kind: word(1), first: word(2), count: word(3), payload };
    at += HEAD_BYTES + word(4);
  }
}
