import { fitBudget } from './budget.ts';
import { labelOf } from './command/label.ts';
import { parseCommand } from './command/parse.ts';
import { isFileView } from './command/view.ts';
import { originalNamed, toolExclusion } from './eligible.ts';
import { weigh } from './gate.ts';
import { hashText } from './hash.ts';
import { cutMarker, repeatMarker } from './marker.ts';
import { DEFAULT_OPTIONS, MIN_CHARS, type Options } from './options.ts';
import { findExactRepeat } from './repeats/exact.ts';
import { foldRuns, renderLines } from './scrub.ts';
import { sizeOf } from './shape.ts';
import type { Outcome, Seen, ToolResult } from './types.ts';

export interface Context extends Partial<Options> {
  /** The outputs that the model still has in context, oldest first. */
  recent?: readonly Seen[];
  /** Where the caller will save the original if anything is dropped. The marker names it. */
  savedAt?: string;
}

export function compress(result: ToolResult, context: Context = {}): Outcome {
  const options = { ...DEFAULT_OPTIONS, ...context };
  const excluded = toolExclusion(result, options.tools);
  if (excluded) return { action: 'keep', reason: excluded };
  if (result.output.length < MIN_CHARS) return { action: 'keep', reason: 'too small to gain from' };
  if (originalNamed(result.command)) return { action: 'keep', reason: 'this reads a saved original' };
  const command = parseCommand(result.kind === 'shell' ? result.command : '');
  const label = result.kind === 'shell' ? labelOf(command) : result.toolName;
  const seen: Seen = { hash: hashText(result.output), source: hashText(result.command), label, callId: result.callId };
  const keep = (reason: string): Outcome => ({ action: 'keep', reason, seen: result.baseline ? undefined : seen });
  const offer = (text: string, steps: string[], dropped: string[], pointer?: boolean): Outcome => {
    const { wins, ...tokens } = weigh(result, text);
    return wins
      ? { action: 'replace', text, steps, dropped, ...tokens, seen: { ...seen, pointer } }
      : keep('no net gain');
  };
  const source = isFileView(command) || /^@@ -\d/m.test(result.output);
  const recent = (context.recent ?? []).filter(({ callId }) => callId === undefined || callId !== result.callId);
  const copy = options.dedup && !options.lossless ? findExactRepeat(seen, recent, source) : undefined;
  if (copy) return offer(repeatMarker(copy.label, context.savedAt), ['repeat'], ['a repeat'], true);
  if (source) return keep('source stays exact');
  const lines = options.scrub ? foldRuns(renderLines(result.output)) : result.output.split('\n');
  const budget = Math.min(options.maxChars, (result.baseline?.length ?? Number.POSITIVE_INFINITY) * 0.75);
  if (options.lossless || sizeOf(lines) <= budget) return offer(lines.join('\n'), ['scrub'], []);
  const { lines: kept, dropped = '' } = fitBudget(lines, budget, options);
  return offer([...kept, cutMarker([dropped], context.savedAt)].join('\n'), ['scrub', 'budget'], [dropped]);
}
