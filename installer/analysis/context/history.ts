import { plainName } from '../../../clients/shared/inventory/parts.ts';
import type { Inventory, Part } from '../../../clients/shared/inventory/types.ts';
import type { Found } from '../../../clients/shared/transcripts/reader.ts';
import { matchesWildcard } from '../../../hooks/compress/eligible.ts';
import { plural } from '../../../hooks/compress/shape.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { DAY_MS } from '../../../hooks/platform/time.ts';

/** What has not been used for this long counts as unused. */
export const RECENT_DAYS = 30;
const MIN_CONVERSATIONS = 5;
const MIN_DAYS = 7;

/** What one client's transcripts say of its use. */
export interface History {
  /** Those that were held in the last `RECENT_DAYS`, whenever their files were last touched. */
  conversations: Found[];
  /** How far back the transcripts go. */
  days: number;
  lastUses: Map<string, number>;
}

export const isRecent = (time = 0): boolean => Date.now() - time < RECENT_DAYS * DAY_MS;

/** Reads the conversations of the last `days`, up to about `maxBytes` of them. `all` is newest first. */
export function readHistory(
  machine: Machine,
  inventory: Inventory,
  all: Found[],
  days: number,
  maxBytes: number,
): History {
  const now = Date.now();
  const since = now - days * DAY_MS;
  let bytes = 0;
  const wanted: Found[] = [];
  for (const one of all) {
    if (one.time <= since || bytes >= maxBytes) break;
    wanted.push(one);
    bytes += one.bytes;
  }
  const lastUses = new Map<string, number>();
  const ends = new Map<string | undefined, number>();
  let first = all.at(-1)?.time ?? now;
  for (const { time, uses, path } of inventory.activity(wanted, machine, since)) {
    first = Math.min(first, time);
    ends.set(path, time);
    for (const use of uses.map(plainName)) lastUses.set(use, Math.max(time, lastUses.get(use) ?? 0));
  }
  const conversations = all.filter(({ path, time }) => isRecent(ends.get(path) ?? time));
  return { conversations, days: Math.max(0, Math.floor((now - first) / DAY_MS)), lastUses };
}

export function lastUseOf({ usedAs = [] }: Part, { lastUses }: History): number | undefined {
  const patterns = usedAs.map(plainName);
  const own = [...lastUses].filter(([use]) => patterns.some((pattern) => matchesWildcard(pattern, use)));
  return own.length > 0 ? Math.max(...own.map(([, time]) => time)) : undefined;
}

/** Why the history cannot tell what is unused, if so. */
export function shortfallOf({ conversations, days }: History): string | undefined {
  if (conversations.length >= MIN_CONVERSATIONS && days >= MIN_DAYS) return undefined;
  return (
    `There is too little history: ${plural(conversations.length, 'conversation')} in the last ${RECENT_DAYS} days, going back ` +
    `${plural(days, 'day')}. It takes ${MIN_CONVERSATIONS} conversations, going back ${MIN_DAYS} days.`
  );
}
