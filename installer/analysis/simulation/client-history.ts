import { roleOf } from '../../../hooks/history/carry/records.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import { compactionLimit } from '../../../hooks/levers/carry/policy.ts';
import type { PricedRequest } from '../spend/steps.ts';
import { type Run, sizeOf, tell } from './run.ts';

/** Follows what a client did to its recorded history, such as a compaction, in the simulated one. */

/** A client counts as full above this share of the size at which it compacts, and as having room below it. */
const FULL_SHARE = 0.9;

export function compact(run: Run, removed = 0): void {
  run.removed = removed;
  run.unreported = [];
  run.carried = undefined;
  run.postponed = undefined;
  tell(run, { type: 'history-replaced', by: 'summary' });
}

/** The history stays as it is, without the client's summary. */
function postponeCompaction(run: Run, last: PricedRequest, request: PricedRequest): void {
  const isOfCompaction = (entry: Entry): boolean => entry.role === 'compact' || roleOf(entry) === 'summary';
  const dropped = new Set(run.pending.map(({ entry }) => entry).filter(isOfCompaction));
  run.history = run.history.filter((entry) => !dropped.has(entry));
  run.pending = run.pending.filter(({ entry }) => !dropped.has(entry));
  run.removed = request.context - run.context - sizeOf(run, run.pending);
  run.postponed = { from: last.context, to: request.context };
}

/** Where the vendor's cache missed, the simulated one misses by the same share of the history. */
function cachedPart({ recording: { base }, context }: Run, last: PricedRequest, cached: number): number {
  if (cached <= base) return cached;
  if (cached >= last.context) return context + cached - last.context;
  return base + ((cached - base) / (last.context - base)) * (context - base);
}

/** Follows what the client did to its history before the request. Returns the tokens that are still cached. */
export function followClient(run: Run, request: PricedRequest): number {
  const { last, pending, context } = run;
  const cached = request.tokens.cacheRead;
  if (!last) return cached;
  const compaction = pending.find(({ entry }) => entry.role === 'compact');
  if (!compaction) {
    // What a client drops by itself may be what is gone already.
    if (request.context < last.context && run.removed > 0) run.removed *= request.context / last.context;
    return cachedPart(run, last, cached);
  }
  const wasFull = !compaction.entry.carried && last.context > FULL_SHARE * compactionLimit(run.recording.window);
  if (!wasFull || context >= FULL_SHARE * last.context) {
    compact(run);
    return cached;
  }
  postponeCompaction(run, last, request);
  return request.isCold ? cached : context;
}
