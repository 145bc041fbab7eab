import { basename } from 'node:path';
import { type Context, compress } from './compress/compress.ts';
import { hashText } from './compress/hash.ts';
import type { Outcome, Replaced, ToolResult } from './compress/types.ts';
import type { ToolCall } from './post-tool-use.ts';
import type { Conversation } from './state/conversation.ts';
import { attempt } from './state/errors.ts';
import { type Booking, book } from './state/ledger.ts';
import { readRecent, remember } from './state/recent.ts';
import type { Settings } from './state/schema.ts';
import { defaultSpillFolder, saveOriginal, spillPath, sweepIfDue } from './state/spill.ts';

function contextOf(conversation: Conversation, settings: Settings): Context {
  const context: Context = {
    scrub: settings['compress.scrub'],
    dedup: settings['compress.dedup'],
    maxChars: settings['compress.maxChars'],
    headLines: settings['compress.headLines'],
    tailLines: settings['compress.tailLines'],
    tools: settings['compress.tools'],
  };
  if (context.dedup) attempt(conversation, () => Object.assign(context, { recent: readRecent(conversation) }));
  return context;
}

/** Nothing is dropped until the original is on disk. Where it cannot be saved, only lossless steps apply. */
function compressSafely(conversation: Conversation, call: ToolCall, context: Context): [Outcome, string?] {
  const { machine } = conversation;
  const { output } = call.result;
  const savedAt = spillPath(call.spillFolder ?? defaultSpillFolder(machine), output, hashText(output));
  const outcome = compress(call.result, { ...context, savedAt });
  if (outcome.action === 'keep' || outcome.dropped.length === 0) return [outcome];
  if (attempt(conversation, () => saveOriginal(machine, savedAt, output))) return [outcome, basename(savedAt, '.txt')];
  return [compress(call.result, { ...context, lossless: true })];
}

function bookingOf(result: ToolResult, outcome: Replaced, original: string | undefined): Booking {
  const { text, steps, tokensBefore, tokensAfter, seen } = outcome;
  const chars = { charsBefore: (result.baseline ?? result.output).length, charsAfter: text.length };
  return { event: 'replace', ...chars, tokensBefore, tokensAfter, label: seen.label, steps, original };
}

export function shrink(conversation: Conversation, call: ToolCall, settings: Settings): Outcome {
  const context = contextOf(conversation, settings);
  const spill = settings['compress.spill'];
  const [outcome, original] = spill ? compressSafely(conversation, call, context) : [compress(call.result, context)];
  const { seen } = outcome;
  // With spilling off no output may reach the disk, so only its hash is remembered.
  if (seen && context.dedup)
    attempt(conversation, () => remember(conversation, spill ? seen : { ...seen, text: undefined }));
  if (outcome.action === 'replace')
    attempt(conversation, () => book(conversation, bookingOf(call.result, outcome, original)));
  if (original) attempt(conversation, () => sweepIfDue(conversation.machine, settings));
  return outcome;
}
