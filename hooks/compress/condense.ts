import { fitBudget } from './budget/fit.ts';
import { budgetFor, type Content } from './budget/size.ts';
import type { Command } from './command/parse.ts';
import { isSearch } from './command/view.ts';
import { adopt, type Draft, startDraft } from './draft.ts';
import { selectFilters } from './filters/apply.ts';
import { BUILT_IN_FILTERS } from './filters/built-in.ts';
import type { Options } from './options.ts';
import { type Part, splitParts } from './parts.ts';
import { reducePart } from './reduce.ts';
import { isBrokenJson } from './reducers/broken-json.ts';
import { reducersFor } from './reducers/index.ts';
import type { Job } from './reducers/reducer.ts';
import { isTestRun } from './reducers/tests/detect.ts';
import { pointToPassages } from './repeats/passages.ts';
import { pointToRuns } from './repeats/runs.ts';
import { sizeOf } from './shape.ts';
import { isErrorLine, isLoudError } from './signals.ts';
import { HUGE_CHARS, summarise } from './summary.ts';
import type { Context, Seen, ToolResult } from './types.ts';

export interface Subject {
  result: ToolResult;
  command: Command;
  seen: Seen;
  options: Options & Context;
}

export interface Condensed extends Draft {
  lines: string[];
  /** The lines before pointers took the place of some: what the model can piece together. */
  known: string[];
}

function wordsOf({ result, command }: Subject): string[] {
  const text =
    result.kind === 'shell'
      ? command.pipelines
          .flat()
          .flatMap(({ args }) => args.filter((arg) => !arg.startsWith('-')))
          .join(' ')
      : result.command;
  // These ranges are nearly all letters, and far quicker to compile than the class of all letters.
  return [...new Set(text.toLowerCase().match(/[\w\u00c0-\u1fff\u3040-\ud7ff]{4,}/g))].slice(0, 12);
}

function contentOf({ kind, lines }: Part, { exitCode }: ToolResult, search: boolean): Content {
  const half = sizeOf(lines) / 2;
  // JSON that does not parse, because something cut it or wrote into it, is data all the same.
  if (kind === 'json' || lines.some((line) => line.length > half && /^\[?\{"/.test(line))) return 'data';
  return !search && !isBrokenJson(lines) && lines.some(exitCode ? isErrorLine : isLoudError) ? 'failing' : 'quiet';
}

/** Cuts a part that is over its budget. The changed lines of a diff are never cut. */
function fitPart(
  draft: Draft,
  part: Part,
  { result, options }: Subject,
  { search, words, budget: least }: Job,
): string[] {
  const size = sizeOf(part.lines);
  if (part.kind === 'diff' || size <= least) return part.lines;
  const { budget, ceiling } = budgetFor(result, options, contentOf(part, result, search));
  return size <= budget
    ? part.lines
    : adopt(draft, 'budget', part.lines, fitBudget(part.lines, budget, ceiling, { options, words, search }));
}

/** Runs every step on one output: scrub, filters, reducers, repeats and, as the last resort, the budget. */
export function condense(subject: Subject, lossless: boolean): Condensed {
  const { result, command, seen, options } = subject;
  const draft = startDraft(lossless);
  const [words, searches] = [wordsOf(subject), result.kind === 'search' || isSearch(command)];
  const summary = lossless ? undefined : summarise(result, command, { options, words, search: searches });
  if (summary || result.output.length > HUGE_CHARS) {
    const lines = adopt(draft, 'summary', [result.output], summary);
    return { ...draft, lines, known: lines };
  }
  const parts = splitParts(result.output, command, options.scrub);
  if (options.scrub && sizeOf(parts.flatMap(({ lines }) => lines)) < result.output.length) draft.steps.add('scrub');
  const text = parts.flatMap(({ kind, lines }) => (kind === 'text' ? lines : []));
  const tests = result.kind !== 'search' && isTestRun(command, searches ? [] : text);
  const search = searches && !tests;
  const budget = (content: Content): number =>
    lossless ? Number.POSITIVE_INFINITY : budgetFor(result, options, content).budget;
  const job = {
    command,
    search,
    tests,
    words,
    budget: budget('failing'),
    wideBudget: budget('quiet'),
  };
  const filters =
    result.kind === 'shell' && !search ? selectFilters(options.filters ?? BUILT_IN_FILTERS, command, text) : [];
  const reducers = reducersFor(result.kind, search ? [] : text);
  const reduced = parts.map((part) => reducePart(draft, part, { job, options, filters, reducers }));
  const shown = reduced.map((part) => {
    const recent = part.kind === 'diff' ? [] : (options.recent ?? []);
    const runs = adopt(
      draft,
      'repeat',
      part.lines,
      part.kind === 'text' ? pointToRuns(part.lines, seen, recent, search) : undefined,
    );
    const lines = adopt(draft, 'repeat', runs, pointToPassages(runs, recent));
    const fitted = fitPart(draft, { ...part, lines }, subject, job);
    return { lines: fitted, known: fitted === lines ? part.lines : fitted };
  });
  return { ...draft, lines: shown.flatMap(({ lines }) => lines), known: shown.flatMap(({ known }) => known) };
}
