import type { Options } from '../../compress/options.ts';
import { isBareRun } from '../../compress/repeats/exact.ts';
import type { Seen, ToolResult } from '../../compress/types.ts';
import type { Capabilities } from '../../conversation/capabilities.ts';
import type { Event, PromptEvent, ToolResultEvent } from '../../conversation/events.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Decision, Setup } from '../lever.ts';

/** Only this much is compared with an output, so the thousandth call costs what the fiftieth does. */
export const WINDOW_BYTES = 384 * 1024;
const WINDOW_OUTPUTS = 60;

export function optionsOf(settings: Settings): Options {
  return {
    scrub: settings['compress.scrub'],
    dedup: settings['compress.dedup'],
    maxChars: settings['compress.maxChars'],
    headLines: settings['compress.headLines'],
    tailLines: settings['compress.tailLines'],
    tools: settings['compress.tools'],
    bypass: settings['compress.bypass'],
    lossless: settings['compress.lossless'],
    abbreviateKeys: settings['compress.abbreviateKeys'],
  };
}

/** The latest outputs, with the runs between them whose output was not seen. */
export function latestOf(runs: Seen[]): Seen[] {
  const oldest = runs.filter((run) => !isBareRun(run)).at(-WINDOW_OUTPUTS);
  return oldest ? runs.slice(runs.indexOf(oldest)) : runs;
}

/** What the compressor is given of a result, unless the client would not take a replacement for it. */
export function shrinkableIn(
  { envelope, context: { tokens, window } = {} }: ToolResultEvent,
  { replacesFailures, allowsRepeatPointers }: Capabilities,
): { result: ToolResult; options?: Partial<Options> } | undefined {
  if (!envelope || (envelope.result.exitCode && !replacesFailures)) return undefined;
  const contextUsed = tokens && window ? Math.min(1, tokens / window) : undefined;
  return { result: { ...envelope.result, contextUsed }, options: allowsRepeatPointers ? undefined : { dedup: false } };
}

/** A client that does not say when turns are taken back may have lost any earlier output at a prompt. */
export function endsPointers({ machineMade }: PromptEvent, { announcesRewinds }: Capabilities): boolean {
  return !announcesRewinds && !machineMade;
}

export function isAvailable({ settings, capabilities }: Setup): boolean {
  return settings['compress.enabled'] && !capabilities.replacingIsOptIn;
}

function withinBytes(runs: Seen[]): Seen[] {
  let left = WINDOW_BYTES;
  const tooOld = runs.findLastIndex(({ text = '' }) => {
    left -= text.length;
    return left < 0;
  });
  return runs.slice(tooOld + 1);
}

/** The state is the outputs that the model still has in context. The hooks keep those in a file: see `recent.ts`. */
export function decide(
  recent: Seen[] = [],
  event: Event,
  { settings, capabilities, compress }: Setup,
): Decision<Seen[]> {
  if (event.type === 'history-replaced') return { state: [] };
  if (event.type === 'prompt' && endsPointers(event, capabilities)) return { state: [] };
  const call = event.type === 'tool-result' && shrinkableIn(event, capabilities);
  if (!call || !compress) return {};
  const outcome = compress(call.result, { ...optionsOf(settings), ...call.options, recent });
  const state = outcome.seen && latestOf(withinBytes([...recent, outcome.seen]));
  if (outcome.action === 'keep') return { state };
  const change = { historyTokens: outcome.tokensAfter - outcome.tokensBefore };
  return { state, effects: [{ type: 'replace-result', text: outcome.text }], change };
}
