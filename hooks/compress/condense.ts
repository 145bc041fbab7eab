import { type Content, fitBudget, outputBudget } from './budget/fit.ts';
import { argsOf, type Command } from './command/parse.ts';
import { isSearch } from './command/view.ts';
import { adopt, type Draft, startDraft } from './draft.ts';
import { BUILT_IN_FILTERS } from './filters/built-in.ts';
import type { Part } from './kind.ts';
import type { Options } from './options.ts';
import { readOutput } from './read.ts';
import { looksLikeData } from './recognise/listings.ts';
import { isSource } from './recognise/text.ts';
import { type Reduced, reducePart, type Work } from './reduce.ts';
import { isPrefixHeading } from './reducer.ts';
import { foldAlike } from './reducers/logs/fold.ts';
import { FOLDER_OF_PLACE, LEADING_FOLDER, namePrefix } from './reducers/prefix.ts';
import { namesFile } from './reducers/search/group.ts';
import { isTestRun } from './reducers/tests/detect.ts';
import { listGoneLines } from './repeats/changes.ts';
import { pointToPassages } from './repeats/passages.ts';
import { pointsToLastRun, pointToRuns } from './repeats/runs.ts';
import { plural, sizeOf } from './shape.ts';
import { isErrorLine, isLoudError } from './signals.ts';
import { survey } from './survey.ts';
import type { Context, HeadingTest, Origin, Reduction, Seen, ToolResult } from './types.ts';

/** Above this many characters a log is summarised, and never split into lines as a whole. */
const LARGE_CHARS = 2 ** 19;
/** Above this, so is any other output but a diff. */
const HUGE_CHARS = 2 ** 21;

const END_CHARS = 4000;

function mayBeLog(output: string, ends: readonly string[], { command, searches }: Origin): boolean {
  return !searches && !/^\s*(?:[{<]|\[\s*[{["])/.test(output) && !isTestRun(command, ends);
}

/** A short summary of a large output, or `undefined` if it is source or the reducers should have it. */
function summarise(result: ToolResult, origin: Origin, options: Options, words: string[]): Reduction | undefined {
  const { output } = result;
  const { length } = output;
  const huge = length > HUGE_CHARS;
  if (length <= LARGE_CHARS || output.includes('\n@@ -')) return undefined;
  const ends = `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS)}`.split('\n');
  if (isSource(ends, origin) || (!huge && !mayBeLog(output, ends, origin))) return undefined;
  const interest = { options, words, search: origin.searches };
  const { lines, total, unlisted } = survey(output);
  if (!huge && lines.length + unlisted > total / 20) return undefined;
  const { budget, ceiling } = outputBudget(result, options, 'failing');
  const fitted = fitBudget(lines, budget, ceiling, interest).lines;
  const rest = unlisted > 0 ? [`[… and ${plural(unlisted, 'line')} of other kinds, from all through the output]`] : [];
  return {
    lines: [...fitted, ...rest],
    dropped: `most of ${plural(total, 'line')} (${(length / 1e6).toFixed(1)} million characters)`,
  };
}

export interface Subject {
  result: ToolResult;
  command: Command;
  seen: Seen;
  options: Options & Context;
}

export interface Condensed extends Draft {
  lines: string[];
  /** What ends a line in the output. */
  newline: string;
  /** The lines before pointers took the place of some: what the model can piece together. */
  known: string[];
}

function wordsOf({ result, command }: Subject): string[] {
  const operands = argsOf(command).filter((arg) => !arg.startsWith('-'));
  const text = result.kind === 'shell' ? operands.join(' ') : result.command;
  // These ranges are nearly all letters, and far quicker to compile than the class of all letters.
  return [...new Set(text.toLowerCase().match(/[\w\u00c0-\u1fff\u3040-\ud7ff]{4,}/g))].slice(0, 12);
}

function originOf({ result, command, options }: Subject): Origin {
  return {
    command,
    tool: result.kind,
    input: result.command,
    failed: Boolean(result.exitCode),
    searches: result.kind === 'search' || isSearch(command),
    filters: result.kind === 'shell' ? (options.filters ?? BUILT_IN_FILTERS) : [],
  };
}

/** Whether the output has source, a diff or search hits in it. */
export function holdsSource(subject: Subject): boolean {
  const { output } = subject.result;
  const origin = originOf(subject);
  return origin.searches || output.includes('\n@@ -') || isSource(output.slice(0, 50_000).split('\n'), origin);
}

function contentOf({ kind, lines, asked, spans }: Part, { origin, job }: Work): Content {
  const half = sizeOf(lines) / 2;
  // JSON that does not parse, because something cut it or wrote into it, is data all the same.
  if (kind === 'json' || kind === 'data' || lines.some((line) => line.length > half && /^\[?\{"/.test(line)))
    return 'data';
  if (kind === 'hits' || kind === 'cut-json') return 'quiet';
  // A log that an MCP tool passes on is read for its errors, as any other is.
  const relaysLog = origin.tool === 'mcp' && spans?.some((span) => span.kind === 'log');
  if (lines.some(origin.failed ? isErrorLine : isLoudError)) return asked && !relaysLog ? 'quiet' : 'failing';
  if (asked) return 'data';
  return kind === 'report' && !job.tests && looksLikeData(lines) ? 'data' : 'quiet';
}

const headingTest = ({ kind }: Reduced): HeadingTest => (kind === 'hits' ? namesFile : isPrefixHeading);

/** Cuts a part that is over its budget. */
function fitPart(part: Reduced & Part, { result, options }: Subject, work: Work): string[] {
  const { draft, job } = work;
  if (sizeOf(part.lines) <= job.budget) return part.lines;
  const { budget, ceiling } = outputBudget(result, options, contentOf(part, work));
  if (sizeOf(part.lines) <= budget) return part.lines;
  const isExact = (line: string): boolean => part.exact.has(line);
  const folds = part.kind === 'unknown' || part.kind === 'report';
  const lines = adopt(draft, 'log', part.lines, folds ? foldAlike(part.lines, isExact) : undefined);
  if (sizeOf(lines) <= budget) return lines;
  const interest = { options, words: job.words, search: part.kind === 'hits', isExact, isHeading: headingTest(part) };
  return adopt(draft, 'budget', lines, fitBudget(lines, budget, ceiling, interest));
}

function pointToRepeats(part: Reduced, { seen, options }: Subject, draft: Draft): string[] {
  const recent = options.recent ?? [];
  const stays = headingTest(part);
  const runs = part.kind === 'json' ? undefined : pointToRuns(part.lines, seen, recent, part.kind === 'hits', stays);
  const lines = adopt(draft, 'repeat', part.lines, runs);
  return adopt(draft, 'repeat', lines, pointToPassages(lines, recent, part.exact));
}

/** A folder gets its name last, so that no cut or pointer can take the definition away. */
function shortenFolders({ kind, lines, exact }: Reduced, listsPaths: boolean, draft: Draft): string[] {
  if (kind !== 'hits' && kind !== 'report' && !listsPaths) return lines;
  const folders = kind === 'hits' || listsPaths ? LEADING_FOLDER : FOLDER_OF_PLACE;
  return adopt(
    draft,
    'prefix',
    lines,
    namePrefix(lines, folders, (line) => exact.has(line)),
  );
}

/** Recognises the parts of one output, and runs on each its steps, the pointers and, as the last resort, the budget. */
export function condense(subject: Subject, lossless: boolean): Condensed {
  const { result, command, options } = subject;
  const draft = startDraft(lossless);
  const origin = originOf(subject);
  const words = wordsOf(subject);
  const summary = lossless ? undefined : summarise(result, origin, options, words);
  if (summary || result.output.length > HUGE_CHARS) {
    const lines = adopt(draft, 'summary', [result.output], summary);
    return { ...draft, lines, newline: '\n', known: lines };
  }
  const { parts, newline } = readOutput(result.output, origin, options, draft);
  const text = parts.flatMap(({ kind, lines }) => (kind === 'report' ? lines : []));
  const budget = (content: Content): number =>
    lossless ? Number.POSITIVE_INFINITY : outputBudget(result, options, content).budget;
  const tests = result.kind !== 'search' && isTestRun(command, text);
  const job = { command, tests, words, budget: budget('failing'), wideBudget: budget('quiet') };
  const work = { draft, job, options, origin };
  const reducedParts = parts.map((part) => {
    const size = sizeOf(part.lines);
    const spared = part.asked && (size <= job.budget || size <= budget(contentOf(part, work)));
    return { ...part, ...reducePart(part, { ...work, spared }) };
  });
  const shown = reducedParts.map((reduced) => {
    // Source and the changed lines of a diff are never cut, and only ever pointed to as a whole.
    if (['source', 'diff', 'blame'].includes(reduced.kind)) return { lines: reduced.lines, known: reduced.lines };
    const pointed = pointToRepeats(reduced, subject, draft);
    const fitted = fitPart({ ...reduced, lines: pointed }, subject, work);
    const listsPaths =
      reduced.spans?.some(({ kind, guessed }) => kind === 'paths' && (!guessed || draft.dropped.size > 0)) === true;
    const lines = shortenFolders({ ...reduced, lines: fitted }, listsPaths, draft);
    return { lines, known: fitted === pointed ? reduced.lines : fitted };
  });
  const lines = shown.flatMap((part) => part.lines);
  const lastShown = options.recent?.findLast(({ source }) => source === subject.seen.source)?.text;
  const current = reducedParts.flatMap((part) => part.lines);
  const gone = lastShown && lines.some(pointsToLastRun) ? listGoneLines(lastShown, current, result.output) : [];
  return { ...draft, newline, lines: [...lines, ...gone], known: shown.flatMap(({ known }) => known) };
}
