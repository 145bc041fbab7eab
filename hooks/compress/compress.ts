import { labelOf } from './command/label.ts';
import { type Command, parseCommand, runs } from './command/parse.ts';
import { isFileView, isSearch, showsWordColours } from './command/view.ts';
import { type Condensed, condense, holdsSource, type Subject } from './condense.ts';
import { matchesWildcard, originalNamed, toolExclusion } from './eligible.ts';
import { revealsFailure, weigh } from './gate.ts';
import { hashText } from './hash.ts';
import { cutMarker, hiddenErrorsMarker, repeatMarker } from './marker.ts';
import { DEFAULT_OPTIONS, MIN_CHARS, type Options } from './options.ts';
import { isWorthSaving } from './preview.ts';
import { isTestRun } from './reducers/tests/detect.ts';
import { isTally } from './reducers/tests/passing.ts';
import { hiddenChanges } from './repeats/changes.ts';
import {
  bareRun,
  commandHash,
  findExactRepeat,
  findTargets,
  isAskingAgain,
  nameOfCall,
  storableName,
} from './repeats/exact.ts';
import { placeOfReread, withoutRereads } from './reread.ts';
import { stripCodes } from './scrub.ts';
import { isErrorLine } from './signals.ts';
import { estimateTokens } from './tokens.ts';
import type { Context, Kept, Outcome, Replaced, Seen, ToolResult } from './types.ts';

const MAX_ADDED_CHARS = 1000;
const MAX_LINE_CHARS = 300;

/** The first errors that the client's cut leaves out. A line that is too long to show whole is passed over. */
function hiddenErrors(output: string, baseline: string): string[] {
  const errors = new Set<string>();
  let chars = 0;
  for (const line of output.split(/[\r\n]+/)) {
    if (line.length > MAX_LINE_CHARS || errors.has(line) || !isErrorLine(line) || baseline.includes(line)) continue;
    chars += line.length;
    if (chars > MAX_ADDED_CHARS) break;
    errors.add(line);
  }
  return [...errors].map(stripCodes);
}

/**
 * For a failure that cannot be shortened, and whose cut part the client would lose for good. The client's text stays as
 * it is, and gains the errors from that part and the path of the whole.
 */
function withHiddenErrors(result: ToolResult, seen: Seen, savedAt: string | undefined): Replaced | undefined {
  const { output, baseline, isOnlyCopy } = result;
  if (!isOnlyCopy || baseline === undefined) return undefined;
  const errors = hiddenErrors(output, baseline);
  if (errors.length === 0) return undefined;
  const text = [baseline, hiddenErrorsMarker(savedAt), ...errors].join('\n');
  const { tokensBefore, tokensAfter } = weigh(result, text);
  const dropped = ['what the client cut'];
  return { action: 'replace', text, steps: ['hidden-errors'], dropped, savedAt, tokensBefore, tokensAfter, seen };
}

/** Dropping is a risk, so it must save this many tokens more than its marker costs. */
const MIN_DROP_GAIN = 15;
/** Longer text is not remembered for later runs of lines. Its hash still finds an exact repeat. */
const MAX_REMEMBERED_CHARS = 48_000;
const END_CHARS = 2000;
const MAX_TALLIES = 5;

function exclusion(result: ToolResult, command: Command, { tools, bypass }: Options): string | undefined {
  if (result.output.length < MIN_CHARS) return 'too small to gain from';
  const onlyRereads = originalNamed(result.command) && !(result.kind === 'shell' && placeOfReread(result.command));
  if (onlyRereads) return 'this reads a saved original';
  if (showsWordColours(command)) return 'its colours are its content';
  if (['1', 'true', 'on', 'yes'].includes(command.variables.get('TERSEL_RAW')?.toLowerCase() ?? ''))
    return 'the command sets TERSEL_RAW';
  if (
    result.command.includes('tersel') &&
    /\btersel(?:\.js)? (?:wrap|reduce|filter|decode|outline)\b/.test(result.command)
  )
    return "this is tersel's own output";
  const bypassed = bypass.some(
    (entry) =>
      runs(command, entry) || [result.toolName, result.command.trim()].some((text) => matchesWildcard(entry, text)),
  );
  return bypassed ? 'it is on the bypass list' : toolExclusion(result, tools);
}

function lastLines({ output }: ToolResult): string[] {
  const lines = stripCodes(output.slice(-END_CHARS)).split(/[\r\n]/);
  return lines.slice(output.length > END_CHARS ? 1 : 0).filter((line) => line.trim() !== '');
}

/** A test run's tally, which a pointer repeats. */
function verdictOf(result: ToolResult, command: Command): string[] {
  const lines = lastLines(result);
  const tallies = isTestRun(command, lines) ? lines.filter(isTally) : [];
  // Many tallies are those of many runs, and the last would be taken for the verdict on all.
  return tallies.length <= MAX_TALLIES ? tallies : [];
}

/** The smallest text that is worth its risk: with what can be dropped left out, or else only restated. */
function bestText(subject: Subject): Condensed & { text: string } {
  const { lossless, savedAt, lastRun, recent } = subject.options;
  const first = condense(subject, lossless);
  if (first.dropped.size === 0) return { ...first, text: first.lines.join(first.newline) };
  const marker = cutMarker([...first.dropped.keys()], savedAt, subject.result.partial);
  // A diff shows its own changes, and only its headers are dropped.
  const compares = lastRun && recent?.length && !first.steps.has('diff');
  const changes = compares ? hiddenChanges(subject.result.output, lastRun, first.lines) : [];
  // A result is never the marker alone.
  const lines = first.lines.some((line) => line.trim() !== '') ? first.lines : lastLines(subject.result).slice(-1);
  const lossy = { ...first, text: [...lines, ...changes, marker].join(first.newline) };
  const cost = estimateTokens(marker) + MIN_DROP_GAIN;
  // A step that drops also restates, so its gain is only an upper bound on what dropping brought.
  if ([...first.dropped.values()].reduce((sum, gain) => sum + gain) > 4 * cost) return lossy;
  const safe = condense(subject, true);
  const text = safe.lines.join(safe.newline);
  return estimateTokens(lossy.text) + MIN_DROP_GAIN < estimateTokens(text) ? lossy : { ...safe, text };
}

/** Decides what a model should read in place of one tool result. It touches nothing: the caller saves the original. */
export function compress(result: ToolResult, context: Context = {}): Outcome {
  const given = Object.entries(context).filter(([, value]) => value !== undefined);
  const options: Subject['options'] = { ...DEFAULT_OPTIONS, ...Object.fromEntries(given) };
  const command = withoutRereads(parseCommand(result.kind === 'shell' ? result.command : ''));
  const excluded = exclusion(result, command, options);
  if (excluded) return { action: 'keep', reason: excluded, seen: bareRun(result) };

  const label = result.kind === 'shell' ? labelOf(command) : result.toolName;
  const seen: Seen = {
    hash: options.hash ?? hashText(result.output),
    source: commandHash(result),
    label,
    name: storableName(result),
    callId: result.callId,
  };
  const withText = (text: string): Seen => (text.length <= MAX_REMEMBERED_CHARS ? { ...seen, text } : seen);
  // What the client cuts by itself is not all in context, so nothing may point to it.
  const forgotten = { ...bareRun(result), label };
  const keep = (reason: string): Kept => ({
    action: 'keep',
    reason,
    seen: result.baseline === undefined ? withText(result.output) : forgotten,
  });
  const viewed = result.kind === 'skill' || isFileView(command);
  // A hook can run twice for one call, which must not be taken for its own repeat.
  const others = (options.recent ?? []).filter(({ callId }) => callId === undefined || callId !== result.callId);
  const askedAgain = isAskingAgain(seen, others, () => viewed || holdsSource({ result, command, seen, options }));
  // Two outputs that the client has cut may differ where it cut them.
  const mayPoint = options.dedup && !options.lossless && !askedAgain && !options.reread && !result.partial;
  options.recent = mayPoint ? findTargets(seen, others) : [];

  const copy = findExactRepeat(seen, options.recent);
  const name = copy?.source === seen.source ? (nameOfCall(result) ?? 'this command') : copy?.name;
  const pointer =
    name && [...(viewed ? [] : verdictOf(result, command)), repeatMarker(name, options.savedAt)].join('\n');
  if (pointer) {
    const { wins, ...tokens } = weigh(result, pointer);
    if (wins)
      return {
        action: 'replace',
        text: pointer,
        steps: ['repeat'],
        dropped: ['a repeat'],
        savedAt: options.savedAt,
        ...tokens,
        seen: { ...seen, pointer: true },
      };
  }
  if (viewed) return withHiddenErrors(result, forgotten, options.savedAt) ?? keep('source stays exact');

  const { text, steps, dropped, known } = bestText({ result, command, seen, options });
  const { wins, ...tokens } = weigh(result, text);
  if (!wins && (isSearch(command) || !revealsFailure(result, text, options.maxChars))) {
    const kept = { ...keep('no net gain'), ...(isWorthSaving(result, text) && { shortened: text }) };
    return withHiddenErrors(result, forgotten, options.savedAt) ?? kept;
  }
  const savedAt = dropped.size > 0 ? options.savedAt : undefined;
  const shown = { ...withText(known.join('\n')), pointer: steps.has('repeat') || undefined, savedAt };
  return { action: 'replace', text, steps: [...steps], dropped: [...dropped.keys()], savedAt, ...tokens, seen: shown };
}
