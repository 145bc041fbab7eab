import { readerOf } from '../../../clients/shared/transcripts/open.ts';
import type { Found } from '../../../clients/shared/transcripts/reader.ts';
import { FLAT_PRICES } from '../../../hooks/billing/prices.ts';
import { contextOf } from '../../../hooks/billing/request.ts';
import { sumOf } from '../figures.ts';

/** An assumed size for the summary and the user's messages, which a compaction leaves. */
const KEPT_TOKENS = 10_000;
/** What agents read again after real compactions, and the requests that it took. clients/shared/inventory/README.md has the source. */
const REREAD_TOKENS = 21_700;
const REREAD_REQUESTS = 4;
/** The tokens that are saved would have been read from the cache, and new ones cost as much as this many. */
const WRITE_WEIGHT = FLAT_PRICES.cacheWrite / FLAT_PRICES.cacheRead;

function contextsIn({ client, path }: Found): number[] {
  const requests = readerOf(client)?.readBilled?.(path, []) ?? [];
  return requests.flatMap(({ tokens, agent }) => (agent === undefined && contextOf(tokens)) || []);
}

function savedIn(sizes: number[], limit: number): number {
  const afterCompaction = (sizes[0] ?? 0) + KEPT_TOKENS + REREAD_TOKENS;
  let dropped = 0;
  let saved = 0;
  for (const [at, size] of sizes.entries()) {
    // The client compacted by itself here, so both histories start again alike.
    if (size < (sizes[at - 1] ?? 0) / 2) dropped = 0;
    const previous = (sizes[at - 1] ?? 0) - dropped;
    if (size > limit && previous > Math.max(limit, afterCompaction)) {
      // The summary is one more request, with all of the history.
      saved -= previous;
      saved -= REREAD_REQUESTS * afterCompaction + WRITE_WEIGHT * (KEPT_TOKENS + REREAD_TOKENS);
      dropped += previous - afterCompaction;
    }
    saved += dropped;
  }
  return saved;
}

/** Simulates the conversations with compaction at `limit`, and gives the tokens saved on an average request, net of re-reading. */
export function savedByCompacting(conversations: readonly Found[], limit: number): number {
  const all = conversations.map(contextsIn);
  const saved = sumOf(all, (sizes) => savedIn(sizes, limit));
  return Math.max(0, Math.round(saved / Math.max(1, all.flat().length)));
}
