import { adopt, type Draft } from './draft.ts';
import { applyFilter } from './filters/apply.ts';
import { selectFilters } from './filters/select.ts';
import { encodeJson } from './json/encode.ts';
import type { Kind, Part } from './kind.ts';
import type { Options } from './options.ts';
import { recogniseText } from './recognise/text.ts';
import { holdsCue, type Job } from './reducer.ts';
import { FIRST_STEPS, STEPS, type Step } from './reducers/index.ts';
import { readReport } from './reducers/reports.ts';
import { isTestRun } from './reducers/tests/detect.ts';
import { closeGaps, stripCodes } from './scrub.ts';
import { sizeOf } from './shape.ts';
import { type HeldSpans, hold, holdsAll, release, startHolding } from './stand-ins.ts';
import type { Origin } from './types.ts';

export interface Work {
  draft: Draft;
  job: Job;
  options: Options;
  origin: Origin;
  /** The part was asked for and fits its budget, so it gets only the lossless steps. */
  spared?: boolean;
}

/** A part after its steps. */
export interface Reduced {
  kind: Kind;
  lines: string[];
  /** The lines that are source or compared values. What comes later may leave them out, but never alters them. */
  exact: Set<string>;
}

const EXACT_KINDS: Kind[] = ['source', 'compared'];
/** Short of a budget, the steps of these kinds keep every value and change only the layout. */
const RESTATED_KINDS: Kind[] = ['blame', 'cut-json', 'hits', 'paths', 'listing', 'tree'];

function filterSteps({ kind, lines }: Part, { origin }: Work): Step[] {
  if (kind !== 'report' && kind !== 'prefixed' && kind !== 'log') return [];
  return selectFilters(origin.filters, origin.command, lines).map((filter) => ({
    name: `filter:${filter.id}`,
    kinds: [kind],
    run: (text) => ({ lines: applyFilter(filter, text), dropped: 'routine messages' }),
  }));
}

function stepsFor(part: Part, work: Work): Step[] {
  const steps = [...FIRST_STEPS, ...filterSteps(part, work), ...STEPS];
  const mayDrop = !work.draft.lossless && !(work.spared && !RESTATED_KINDS.includes(part.kind));
  return steps.filter(
    ({ name, kinds, lossless }) =>
      kinds.includes(part.kind) && (lossless || mayDrop) && (name !== 'scrub' || work.options.scrub),
  );
}

/** Runs the steps for the part's kind. A result that has lost one of the `spans` that stand-ins hold is not taken. */
function runSteps(part: Part, spans: HeldSpans, work: Work): string[] {
  let { lines } = part;
  let text = lines.join('\n');
  for (const step of stepsFor(part, work)) {
    const result = holdsCue(text, step.cues) ? step.run(lines, work.job) : undefined;
    if (!result || sizeOf(result.lines) >= text.length + 1 || !holdsAll(result.lines, spans)) continue;
    const next =
      step.lossless && !part.guessed
        ? result
        : { lines: closeGaps(lines, result.lines), dropped: result.dropped ?? step.drops ?? 'layout' };
    if (adopt(work.draft, step.name, lines, next) === lines) continue;
    lines = next.lines;
    text = lines.join('\n');
    // Counted folders are no longer the paths that the next step expects.
    if (part.kind === 'paths') break;
  }
  return lines;
}

/** A span's share of the budgets is its share of the part. */
function shareOfWork(work: Work, share: number): Work {
  const { budget, wideBudget } = work.job;
  return { ...work, job: { ...work.job, budget: budget * share, wideBudget: wideBudget * share } };
}

/** Each span gets its own steps. While those of the part run, a stand-in takes its place, which they cannot alter. */
function reduceWithSpans(part: Part, work: Work): Reduced {
  const held = startHolding();
  const exact = new Set<string>();
  const outer: string[][] = [];
  const size = sizeOf(part.lines);
  let copied = 0;
  for (const { kind, guessed, start, end } of part.spans ?? []) {
    const original = part.lines.slice(start, end);
    const { lines } = reducePart({ kind, guessed, lines: original }, shareOfWork(work, sizeOf(original) / size));
    if (EXACT_KINDS.includes(kind)) for (const line of lines) exact.add(line);
    outer.push(part.lines.slice(copied, start), [hold(lines, held)]);
    copied = end;
  }
  const lines = runSteps({ ...part, lines: [...outer, part.lines.slice(copied)].flat() }, held, work);
  return { kind: part.kind, lines: release(lines, held), exact };
}

/** Text that a step has unwrapped is another program's output, so it is recognised afresh. */
function reduceUnwrapped(lines: string[], work: Work, tests = false): Reduced {
  const job = { ...work.job, tests: tests || isTestRun(work.job.command, lines) };
  const part = recogniseText(lines, work.origin, { unwrapped: true, tests: job.tests });
  return reduceWithSpans(part, { ...work, job });
}

function reduceJson({ lines }: Part, work: Work): Reduced {
  const { draft, options, spared } = work;
  const report = draft.lossless || spared ? undefined : readReport(lines);
  const text = adopt(draft, 'report', lines, report && { lines: report.map(stripCodes), dropped: 'other JSON fields' });
  if (text !== lines)
    return reduceUnwrapped(
      text,
      work,
      text.some((line) => line.startsWith('FAIL  ')),
    );
  const encoded = encodeJson(lines.join('\n'), options);
  const next = encoded && { lines: encoded.text.split('\n') };
  return { kind: 'json', lines: adopt(draft, `json:${encoded?.form}`, lines, next), exact: new Set() };
}

export function reducePart(part: Part, work: Work): Reduced {
  if (part.kind === 'json') return reduceJson(part, work);
  const reduced = reduceWithSpans(part, work);
  if (part.kind === 'prefixed' && !work.spared) return reduceUnwrapped(reduced.lines, work);
  const unfolded = part.kind === 'log' && reduced.lines.length === part.lines.length;
  return unfolded && part.lines.every((line) => line[0] === '{') ? reduceJson(part, work) : reduced;
}
