import { compress } from '../../../hooks/compress/compress.ts';
import { BUILT_IN_FILTERS } from '../../../hooks/compress/filters/built-in.ts';
import type { Context, Outcome, ToolResult } from '../../../hooks/compress/types.ts';
import { withDeadline } from '../../../hooks/platform/deadline.ts';
import { asText } from '../../../hooks/values.ts';
import { holds, withoutColour } from './facts.ts';
import type { Need, Step } from './recording.ts';

/** Gives a recorded output to the real compressor, and finds the facts that a replacement or a carry has lost. */

/** What clients put before a command's output. A hook never sees it. */
const CLIENT_HEADER =
  /^(?:Command: [\s\S]*?\n)?(?:Chunk ID: \w+|Exit code: \d+)\n(?:.*\n){1,4}?Output:\n|^<returncode>.*\n(?:<output>\n)?|^Exit code \d+\n/;
const ALREADY_CUT = /^<persisted-output>|^\[tersel: /m;
/** As long as the longest path that a marker has in any client, since its tokens count against the saving. */
export const SAVED_AT =
  '/home/user/.client/projects/-home-user-app/dc76c9b9-a2c4-4d02-98c9-ef2babfb1c1d/tool-results/tersel/123456789.txt';
const FILTER_MS = 5000;

export function resultOf({ entry, given }: Step): ToolResult {
  return {
    kind: entry.kind ?? 'other',
    toolName: asText(entry.tool),
    command: asText(entry.command) || JSON.stringify(entry.input ?? {}),
    exitCode: typeof entry.exitCode === 'number' ? entry.exitCode : Number(entry.isError === true),
    output: given.replace(CLIENT_HEADER, ''),
  };
}

export function compressRecorded(step: Step, result: ToolResult, context: Context): Outcome {
  if (!step.shrinkable) return { action: 'keep', reason: "the client's hook leaves this tool alone" };
  if (ALREADY_CUT.test(result.output)) return { action: 'keep', reason: 'it was cut already' };
  if (context.filters === BUILT_IN_FILTERS) return compress(result, context);
  const outcome = withDeadline(FILTER_MS, () => compress(result, context));
  if (!outcome) throw new Error('a user or project filter is too slow. "tersel verify" finds it.');
  return outcome;
}

/** How many of the later-used facts of an output its replacement lacks. */
export function countDropped({ used }: Step, original: string, replacement: string): number {
  const before = withoutColour(original);
  const after = withoutColour(replacement);
  return used.filter((fact) => holds(before, fact) && !holds(after, fact)).length;
}

/** The facts that a step needs and that are no longer in context. Their records count as read back from then on. */
export type TakeMissing = (step: Step) => Need[];

/** `text` has taken the place of the records before the step with the index `end`. */
export function trackMissing(text: string, end: number): TakeMissing {
  const readBack = new Set<Step>();
  const findReadBack = (fact: string): Step | undefined =>
    [...readBack].find(({ given, written }) => holds(given, fact) || holds(written, fact));
  return ({ needs }) => {
    const missing = needs.filter(({ fact, holder }) => holder.index < end && !holds(text, fact) && !findReadBack(fact));
    return missing.map(({ fact, holder }) => {
      // One record often holds several of the facts, and is read only once.
      const source = findReadBack(fact) ?? holder;
      readBack.add(source);
      return { fact, holder: source };
    });
  };
}

/**
 * What Claude Code read again after 65 of its own compactions in public transcripts, beyond what it did in like
 * stretches without one. Each row is the total within that many requests.
 */
const REREADING = [
  { within: 0, tokens: 0, requests: 0 },
  { within: 10, tokens: 6400, requests: 0.8 },
  { within: 20, tokens: 7600, requests: 1.5 },
  { within: 40, tokens: 9000, requests: 2.5 },
];

/** The part of that which falls on one request after a carry, counted from 1. */
export function rereadAt(request: number): { tokens: number; requests: number } {
  const at = REREADING.findIndex(({ within }) => request <= within);
  const before = REREADING[at - 1];
  const upTo = REREADING[at];
  if (!before || !upTo) return { tokens: 0, requests: 0 };
  const span = upTo.within - before.within;
  return { tokens: (upTo.tokens - before.tokens) / span, requests: (upTo.requests - before.requests) / span };
}
