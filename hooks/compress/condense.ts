import { fitBudget } from './budget/fit.ts';
import { budgetFor } from './budget/size.ts';
import type { Command } from './command/parse.ts';
import { isSearch } from './command/view.ts';
import { adopt, type Draft, startDraft } from './draft.ts';
import { selectFilters } from './filters/apply.ts';
import type { Options } from './options.ts';
import { type Part, splitParts } from './parts.ts';
import { reducePart } from './reduce.ts';
import { PROSE_REDUCERS, REDUCERS } from './reducers/index.ts';
import { isTestRun } from './reducers/tests/detect.ts';
import { pointToRuns } from './repeats/runs.ts';
import { sizeOf } from './shape.ts';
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

/** Cuts each part that is over its budget. The changed lines of a diff are never cut. */
function fitPart(draft: Draft, part: Part, subject: Subject, search: boolean): string[] {
  const { result, options } = subject;
  const { kind, lines } = part;
  const size = sizeOf(lines);
  if (kind === 'diff' || draft.lossless || size <= budgetFor(result, options, 'failing').budget) return lines;
  const content = kind === 'json' ? 'data' : !search && lines.some(isErrorLine) ? 'failing' : 'quiet';
  const { budget, ceiling } = budgetFor(result, options, content);
  return size <= budget
    ? lines
    : adopt(draft, 'budget', lines, fitBudget(lines, budget, ceiling, { options, words: wordsOf(subject), search }));
}

/** Runs every step on one output: scrub, filters, reducers, repeats and, as the last resort, the budget. */
export function condense(subject: Subject, lossless: boolean): Condensed {
  const { result, command, seen, options } = subject;
  const draft = startDraft(lossless);
  const parts = splitParts(result.output, command, options.scrub);
  if (options.scrub && sizeOf(parts.flatMap(({ lines }) => lines)) < result.output.length) draft.steps.add('scrub');
  const text = parts.flatMap(({ kind, lines }) => (kind === 'text' ? lines : []));
  const tests = result.kind !== 'search' && isTestRun(command, isSearch(command) ? [] : text);
  const search = !tests && (result.kind === 'search' || isSearch(command));
  const job = { command, search, tests, budget: budgetFor(result, options, 'failing').budget };
  const filters = result.kind === 'shell' && !search ? selectFilters(options.filters ?? [], command, text) : [];
  const reducers = result.kind === 'web' || result.kind === 'agent' ? PROSE_REDUCERS : REDUCERS;
  const reduced = parts.map((part) => reducePart(draft, part, { job, options, filters, reducers }));
  const shown = reduced.map((part) => {
    const repeats =
      part.kind === 'text' && options.dedup && !lossless
        ? pointToRuns(part.lines, seen, options.recent ?? [], search)
        : undefined;
    const lines = adopt(draft, 'repeat', part.lines, repeats);
    const fitted = fitPart(draft, { ...part, lines }, subject, search);
    return { lines: fitted, known: fitted === lines ? part.lines : fitted };
  });
  return { ...draft, lines: shown.flatMap(({ lines }) => lines), known: shown.flatMap(({ known }) => known) };
}
