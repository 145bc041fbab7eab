import { listDropped } from '../../../hooks/compress/marker.ts';
import type { Options } from '../../../hooks/compress/options.ts';
import type { Outcome, ToolResult } from '../../../hooks/compress/types.ts';
import { postToolUse } from '../../../hooks/levers/output/apply.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';

export interface OutputToShrink {
  result: ToolResult;
  /** Only calls with the same id share their memory of earlier output. */
  session?: string;
  options?: Partial<Options>;
  uncounted?: boolean;
  accept?: (text: string) => boolean;
}

/** Shrinks a result as the hooks do, for a caller that is not a client. */
export function shrinkAlone(machine: Machine, { session, options, ...call }: OutputToShrink): Promise<Outcome> {
  const conversation = { machine, client: 'command-line', id: session ?? '' };
  return postToolUse(conversation, {
    ...call,
    options: session === undefined ? { ...options, dedup: false } : options,
  });
}

/** What was done and why, as `--json` and `reduce-json` print it. */
export function describeOutcome({ output, baseline }: ToolResult, outcome: Outcome): object {
  if (outcome.action === 'keep')
    return { output: baseline ?? output, changed: false, reason: outcome.reason, steps: [], dropped: [] };
  const { text, steps, dropped, tokensBefore, tokensAfter, savedAt } = outcome;
  const reason = dropped.length > 0 ? `cut ${listDropped(dropped)}` : 'restated without loss';
  return { output: text, changed: true, reason, steps, dropped, tokensBefore, tokensAfter, original: savedAt };
}
