import { fitBudget } from './budget/fit.ts';
import { budgetFor, type Content } from './budget/size.ts';
import type { Command } from './command/parse.ts';
import { isSearch } from './command/view.ts';
import { digest, HUGE_CHARS } from './digest.ts';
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
import { plural, sizeOf } from './shape.ts';
import { isErrorLine } from './signals.ts';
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
  return [...new Set(text.toLowerCase().match(/[\p{L}\d_]{4,}/gu))].slice(0, 12);
}

function contentOf({ kind, lines }: Part, search: boolean): Content {
  const half = sizeOf(lines) / 2;
  // JSON that does not parse, because something cut it or wrote into it, is data all the same.
  if (kind === 'json' || lines.some((line) => line.length > half && /^\[?\{"/.test(line))) return 'data';
  // An error word in the middle of a paragraph is talk about errors.
  return !search && !isBrokenJson(lines) && lines.some((line) => line.length < 300 && isErrorLine(line))
    ? 'failing'
    : 'quiet';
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
  const { budget, ceiling } = budgetFor(result, options, contentOf(part, search));
  return size <= budget
    ? part.lines
    : adopt(draft, 'budget', part.lines, fitBudget(part.lines, budget, ceiling, { options, words, search }));
}

/** A huge output gets a short summary, unless it is a diff or nothing may be dropped. Then it stays as it is. */
function condenseHuge(subject: Subject, draft: Draft): Condensed {
  const { result, options } = subject;
  if (draft.lossless || result.output.includes('\n@@ -')) return { ...draft, lines: [result.output], known: [] };
  const summary = digest(result.output);
  const { budget, ceiling } = budgetFor(result, options, 'failing');
  const { lines } = fitBudget(summary.lines, budget, ceiling, { options, words: wordsOf(subject), search: false });
  const size = `${plural(summary.total, 'line')} (${(result.output.length / 1e6).toFixed(1)} million characters)`;
  draft.steps.add('summary');
  draft.dropped.set(`most of ${size}`, Number.POSITIVE_INFINITY);
  return { ...draft, lines, known: lines };
}

/** Runs every step on one output: scrub, filters, reducers, repeats and, as the last resort, the budget. */
export function condense(subject: Subject, lossless: boolean): Condensed {
  const { result, command, seen, options } = subject;
  const draft = startDraft(lossless);
  if (result.output.length > HUGE_CHARS) return condenseHuge(subject, draft);
  const parts = splitParts(result.output, command, options.scrub);
  if (options.scrub && sizeOf(parts.flatMap(({ lines }) => lines)) < result.output.length) draft.steps.add('scrub');
  const text = parts.flatMap(({ kind, lines }) => (kind === 'text' ? lines : []));
  const tests = result.kind !== 'search' && isTestRun(command, isSearch(command) ? [] : text);
  const search = !tests && (result.kind === 'search' || isSearch(command));
  const budget = (content: Content): number =>
    lossless ? Number.POSITIVE_INFINITY : budgetFor(result, options, content).budget;
  const job = {
    command,
    search,
    tests,
    words: wordsOf(subject),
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
