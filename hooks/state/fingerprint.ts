const SLICE_CHARS = 2 ** 18;

/**
 * Sixty-four bits of an output, in base 36. It takes four bytes at a step, because a fresh process interprets the
 * loop, and loading `node:crypto` would cost more still.
 */
export function fingerprint(text: string): string {
  let low = 0x811c9dc5 ^ text.length;
  let high = 0x27d4eb2f;
  const words = new Int32Array(Math.ceil((3 * Math.min(text.length, SLICE_CHARS)) / 4) + 1);
  const bytes = Buffer.from(words.buffer);
  for (let start = 0; start < text.length; start += SLICE_CHARS) {
    const length = bytes.write(text.slice(start, start + SLICE_CHARS));
    bytes.fill(0, length, length + 3);
    for (let at = 0, count = (length + 3) >> 2; at < count; at++) {
      const word = words[at] as number;
      low = (((low << 5) | (low >>> 27)) + (high ^ word)) | 0;
      high = Math.imul(high ^ (high >>> 15) ^ word, 0x9e3779b1) + low;
    }
  }
  return [high, low].map((half) => (half >>> 0).toString(36).padStart(7, '0')).join('');
}
