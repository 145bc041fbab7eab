import { estimateTokens } from './tokens.ts';
import type { Reduction } from './types.ts';

/** What has been done to an output so far. */
export interface Draft {
  lossless: boolean;
  steps: Set<string>;
  /** What was dropped, in the marker's words, with the tokens that each saved. */
  dropped: Map<string, number>;
}

export function startDraft(lossless: boolean): Draft {
  return { lossless, steps: new Set(), dropped: new Map() };
}

/** Takes a step's result if it is smaller and allowed, and otherwise keeps `lines`. */
export function adopt(draft: Draft, name: string, lines: string[], next: Reduction | undefined): string[] {
  if (!next || (draft.lossless && next.dropped)) return lines;
  const [before, after] = [lines.join('\n'), next.lines.join('\n')];
  const gain = after.length < before.length ? estimateTokens(before) - estimateTokens(after) : -1;
  if (gain < 0) return lines;
  draft.steps.add(name);
  if (next.dropped) draft.dropped.set(next.dropped, (draft.dropped.get(next.dropped) ?? 0) + gain);
  return next.lines;
}
