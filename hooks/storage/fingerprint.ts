/** Loading `node:crypto` takes as long as dividing this many characters does. */
const LONG_CHARS = 2 ** 18;
/** A random prime, so that no likely difference between two outputs is a multiple of it. */
const PRIME = 0xeb918921b8fc7bdbn;

function sha256(text: string): string {
  const hash = (require('node:crypto') as typeof import('node:crypto')).createHash('sha256');
  // The slices overlap, so that a surrogate pair on a border is whole in one of them.
  for (let start = 0; start < text.length; start += LONG_CHARS) hash.update(text.slice(start, start + LONG_CHARS + 1));
  return hash.digest('hex');
}

/**
 * Sixty-four bits of an output, in base 36: what remains when its bytes, read as one number, are divided by a prime.
 * That is done in native code, where a fresh process would interpret a loop.
 */
export function fingerprint(text: string): string {
  const digits = text.length > LONG_CHARS ? sha256(text) : Buffer.from(text).toString('hex');
  // The shift spreads a change in the last byte over all the digits.
  return (((BigInt(`0x1${digits}`) % PRIME) << 64n) % PRIME).toString(36).padStart(13, '0');
}
