const ROOM_SHARE = 0.2;
const MIN_ROOM_TOKENS = 16_000;
const MAX_ROOM_TOKENS = 27_000;

/**
 * What a carry of such a history may spend besides what must survive. Up to half goes to the newest records, and the
 * rest to the older ones. The planner keeps to this, and the decision to carry counts on it.
 */
export function roomFor(historyTokens: number): number {
  return Math.min(MAX_ROOM_TOKENS, Math.max(MIN_ROOM_TOKENS, ROOM_SHARE * historyTokens));
}
