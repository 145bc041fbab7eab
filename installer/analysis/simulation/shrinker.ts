import { compress } from '../../../hooks/compress/compress.ts';
import { BUILT_IN_FILTERS } from '../../../hooks/compress/filters/built-in.ts';
import type { Context, Outcome, Seen, ToolResult } from '../../../hooks/compress/types.ts';
import { asText } from '../../../hooks/history/model.ts';
import { withDeadline } from '../../../hooks/platform/deadline.ts';
import { holds, withoutColour } from './facts.ts';
import type { Step } from './types.ts';

export interface Shrunk {
  result: ToolResult;
  outcome: Outcome;
  tokensSaved: number;
  /** The later-used facts that the output held, and those of them that its replacement lacks. */
  facts: number;
  dropped: number;
}

/** `recent` is what the model still has in context, and is brought up to date. */
export type Shrinker = (step: Step, recent: Seen[]) => Shrunk;

/** What clients put before a command's output. A hook never sees it. */
const CLIENT_HEADER =
  /^(?:Command: [\s\S]*?\n)?(?:Chunk ID: \w+|Exit code: \d+)\n(?:.*\n){1,4}?Output:\n|^<returncode>.*\n(?:<output>\n)?|^Exit code \d+\n/;
const ALREADY_CUT = /^<persisted-output>|^\[tersel: /m;
/** As long as the longest path that a marker has in any client, since its tokens count against the saving. */
export const SAVED_AT =
  '/home/user/.client/projects/-home-user-app/dc76c9b9-a2c4-4d02-98c9-ef2babfb1c1d/tool-results/tersel/123456789.txt';
const RECENT_OUTPUTS = 60;
const FILTER_MS = 5000;

const NOT_SEEN: Outcome = { action: 'keep', reason: "the client's hook leaves this tool alone" };

function resultOf({ entry, given }: Step): ToolResult {
  return {
    kind: entry.kind ?? 'other',
    toolName: asText(entry.tool),
    command: asText(entry.command) || JSON.stringify(entry.input ?? {}),
    exitCode: typeof entry.exitCode === 'number' ? entry.exitCode : Number(entry.isError === true),
    output: given.replace(CLIENT_HEADER, ''),
  };
}

function compressInTime(result: ToolResult, context: Context): Outcome {
  if (ALREADY_CUT.test(result.output)) return { action: 'keep', reason: 'it was cut already' };
  if (context.filters === BUILT_IN_FILTERS) return compress(result, context);
  const outcome = withDeadline(FILTER_MS, () => compress(result, context));
  if (!outcome) throw new Error('a user or project filter is too slow. "tersel verify" finds it.');
  return outcome;
}

function shrinkOnce(step: Step, context: Context): Shrunk {
  const result = resultOf(step);
  const outcome = step.shrinkable ? compressInTime(result, context) : NOT_SEEN;
  const original = withoutColour(result.output);
  const facts = step.used.filter((fact) => holds(original, fact));
  if (outcome.action === 'keep') return { result, outcome, tokensSaved: 0, facts: facts.length, dropped: 0 };
  const shown = withoutColour(outcome.text);
  const dropped = facts.filter((fact) => !holds(shown, fact)).length;
  return { result, outcome, tokensSaved: outcome.tokensBefore - outcome.tokensAfter, facts: facts.length, dropped };
}

/** The real compressor, with nothing saved or counted. */
export function shrinkerFor(context: Context): Shrinker {
  return (step, recent) => {
    const shrunk = shrinkOnce(step, { ...context, recent });
    const { outcome } = shrunk;
    if (outcome.seen && recent.push(outcome.seen) > RECENT_OUTPUTS) recent.shift();
    return shrunk;
  };
}
