/** Sixty-four bits in base 36. Loading `node:crypto` would cost a hook more than hashing its input does. */
export function hashText(text: string): string {
  let low = 0x811c9dc5 ^ text.length;
  let high = 0x27d4eb2f;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + code, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return [low, high].map((half) => (half >>> 0).toString(36).padStart(7, '0')).join('');
}
