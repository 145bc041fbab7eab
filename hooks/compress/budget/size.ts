import type { Options } from '../options.ts';
import type { ToolResult } from '../types.ts';

/** Without an error to steer by, a cut is blind, so it starts later. Data that was asked for is cut later still. */
const WIDTH = { failing: 1, quiet: 2, data: 8 };
const CROWDED = 0.8;
/** How far essential lines may stretch a budget. */
const STRETCH = 3;
/** Room for the marker, and the margin by which a replacement must win. */
const MARKER_CHARS = 250;

export type Content = keyof typeof WIDTH;

interface Budget {
  budget: number;
  ceiling: number;
}

export function outputBudget(result: ToolResult, options: Options, content: Content): Budget {
  const own = options.maxChars * WIDTH[content] * ((result.contextUsed ?? 0) >= CROWDED ? 0.5 : 1);
  const limit = (result.limit ?? Number.POSITIVE_INFINITY) - MARKER_CHARS;
  if (result.baseline === undefined)
    return { budget: Math.min(own, limit), ceiling: Math.min(Math.max(own, STRETCH * options.maxChars), limit) };
  // The client's own cut is the size to beat. Only a failure that it would hide may go past that.
  const budget = Math.max(100, Math.min(own, 0.85 * result.baseline.length - MARKER_CHARS, limit));
  return { budget, ceiling: Math.min(Math.max(budget, options.maxChars), limit) };
}
