import { basename, dirname } from 'node:path';
import { compress } from '../../compress/compress.ts';
import { BUILT_IN_FILTERS } from '../../compress/filters/built-in.ts';
import type { Options } from '../../compress/options.ts';
import { previewOf } from '../../compress/preview.ts';
import { commandHash } from '../../compress/repeats/exact.ts';
import type { Context, Kept, Outcome, Replaced, Reread, ToolResult } from '../../compress/types.ts';
import type { Conversation } from '../../conversation/conversation.ts';
import type { LedgerRecord } from '../../ledger/entry.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { attempt, logError } from '../../platform/error-log.ts';
import { readBytes, statOf } from '../../platform/files.ts';
import type { Settings } from '../../settings/schema.ts';
import { fingerprint } from '../../storage/fingerprint.ts';
import { defaultSpillFolder, saveOriginal, spillPath } from '../../storage/spill.ts';
import { optionsOf } from './decide.ts';
import { loadFilters } from './filters.ts';
import { saveLast } from './last.ts';
import { readRecent, remember } from './recent.ts';

export interface ToolCall {
  result: ToolResult;
  /** A folder that this client's model can read without a prompt. The default is in tersel's state folder. */
  spillFolder?: string;
  /** The saved original that the command reads beside its other work. */
  reread?: Reread;
  /** These win over the settings. */
  options?: Partial<Options>;
  /** No model will read the result, so it is kept out of the figures. */
  uncounted?: boolean;
  /** Lets a client decline a replacement before it is saved and counted. */
  accept?: (text: string) => boolean;
}

const FILTER_MS = 1000;
const MAX_COMPARED_CHARS = 2 ** 19;

function recall(conversation: Conversation, result: ToolResult): Pick<Context, 'recent' | 'lastRun'> {
  const recent = readRecent(conversation);
  const source = commandHash(result);
  const path = recent.findLast((one) => one.source === source && !(one.pointer && !one.text))?.savedAt;
  const comparable =
    path !== undefined &&
    result.output.length < MAX_COMPARED_CHARS &&
    (statOf(path)?.size ?? 0) < 2 * MAX_COMPARED_CHARS;
  return { recent, lastRun: comparable ? readBytes(path)?.toString() : undefined };
}

/** A filter that cannot be used is left out, and `doctor` says why. */
function contextOf(conversation: Conversation, call: ToolCall, settings: Settings): Context {
  const { filters } = loadFilters(conversation.machine);
  const context: Context = {
    ...optionsOf(settings),
    ...call.options,
    filters,
    reread: call.reread,
    hash: fingerprint(call.result.output),
  };
  if (context.dedup) attempt(conversation, () => Object.assign(context, recall(conversation, call.result)));
  return context;
}

/** A pattern of the user's may backtrack for ever. Then the output is reduced with the built-in filters alone. */
function compressInTime(conversation: Conversation, result: ToolResult, context: Context): Outcome {
  if (context.filters === BUILT_IN_FILTERS) return compress(result, context);
  const outcome = withDeadline(FILTER_MS + result.output.length / 2000, () => compress(result, context));
  if (outcome) return outcome;
  logError(
    conversation.machine,
    conversation.client,
    'a user or project filter was too slow and was skipped. "tersel verify" finds it.',
  );
  return compress(result, { ...context, filters: BUILT_IN_FILTERS });
}

function ifAccepted({ accept }: ToolCall, outcome: Outcome): Outcome {
  const declined = outcome.action === 'replace' && accept?.(outcome.text) === false;
  return declined ? { action: 'keep', reason: 'the client declined the replacement' } : outcome;
}

/** The client would send a preview and name the whole output. This names the shortened text first. */
function pointToShortened(conversation: Conversation, call: ToolCall, kept: Kept, original: string): Outcome {
  const { shortened: text } = kept;
  if (text === undefined) return kept;
  const shortened = spillPath(dirname(original), text);
  const preview = previewOf(call.result, kept, { shortened, original });
  if (!preview || call.accept?.(preview.text) === false) return kept;
  const saved = attempt(conversation, () => {
    saveOriginal(conversation.machine, original, call.result.output);
    saveOriginal(conversation.machine, shortened, text);
  });
  return saved ? preview : kept;
}

/** Nothing is dropped until the original is on disk. Where it cannot be saved, only lossless steps apply. */
function compressSafely(conversation: Conversation, call: ToolCall, context: Context): Outcome {
  const { machine } = conversation;
  const { result, spillFolder } = call;
  const savedAt = spillPath(spillFolder ?? defaultSpillFolder(machine), result.output, context.hash);
  const outcome = ifAccepted(call, compressInTime(conversation, result, { ...context, savedAt }));
  if (outcome.action === 'keep') return pointToShortened(conversation, call, outcome, savedAt);
  if (!outcome.savedAt) return outcome;
  const saved = attempt(conversation, () => saveOriginal(machine, savedAt, result.output));
  return saved ? outcome : ifAccepted(call, compress(result, { ...context, lossless: true }));
}

function ledgerRecordOf(
  result: ToolResult,
  { text, steps, tokensBefore, tokensAfter, seen, savedAt, shortenedAt }: Replaced,
): LedgerRecord {
  const chars = { charsBefore: (result.baseline ?? result.output).length, charsAfter: text.length };
  const original = savedAt && basename(savedAt, '.txt');
  const shortened = shortenedAt && basename(shortenedAt, '.txt');
  return { event: 'replace', ...chars, tokensBefore, tokensAfter, label: seen.label, steps, original, shortened };
}

export function shrink(conversation: Conversation, call: ToolCall, settings: Settings): Outcome {
  const context = contextOf(conversation, call, settings);
  const spill = settings['compress.spill'];
  const outcome = spill
    ? compressSafely(conversation, call, context)
    : ifAccepted(call, compressInTime(conversation, call.result, context));
  const { seen } = outcome;
  // With spilling off no output may reach the disk, so only its hash is remembered.
  if (seen && context.dedup)
    attempt(conversation, () => remember(conversation, spill ? seen : { ...seen, text: undefined }));
  if (outcome.action === 'keep' || call.uncounted) return outcome;
  attempt(conversation, () => recordInLedger(conversation, ledgerRecordOf(call.result, outcome)));
  attempt(conversation, () => saveLast(conversation, call.result, outcome, spill));
  return outcome;
}
