import { isLogView } from './command/view.ts';
import { adopt, type Draft } from './draft.ts';
import { applyFilter } from './filters/apply.ts';
import type { Filter } from './filters/schema.ts';
import { encodeJson } from './json/encode.ts';
import type { Options } from './options.ts';
import type { Part } from './parts.ts';
import { reduceDiff } from './reducers/git/diff.ts';
import type { Step } from './reducers/index.ts';
import { foldLog } from './reducers/logs/fold.ts';
import { holdsCue, type Job } from './reducers/reducer.ts';
import { readReport } from './reducers/reports.ts';
import { isTestRun } from './reducers/tests/detect.ts';
import { foldRuns, renderLines, stripCodes } from './scrub.ts';

export interface Work {
  job: Job;
  options: Options;
  filters: readonly Filter[];
  reducers: readonly Step[];
}

function reduceText(draft: Draft, start: string[], { job, options, filters, reducers }: Work): string[] {
  let lines = start;
  for (const filter of draft.lossless ? [] : filters) {
    lines = adopt(draft, `filter:${filter.id}`, lines, { lines: applyFilter(filter, lines), dropped: 'boilerplate' });
  }
  const tidy = (least: number): string[] =>
    options.scrub && !job.search ? adopt(draft, 'scrub', lines, { lines: foldRuns(lines, least) }) : lines;
  // Long runs go first, losslessly. Short ones wait, since a count would set them apart from the lines that are alike.
  lines = tidy(10);
  let text = lines.join('\n');
  for (const [name, reducer, cues] of reducers) {
    if (!holdsCue(text, cues)) continue;
    const next = adopt(draft, name, lines, reducer(lines, job));
    if (next !== lines) [lines, text] = [next, next.join('\n')];
  }
  return tidy(3);
}

function reduceJson(draft: Draft, { lines }: Part, work: Work): Part {
  const { job, options } = work;
  const report =
    draft.lossless || job.command.pipelines.flat().some(({ program }) => program === 'jq')
      ? undefined
      : readReport(lines);
  const text =
    report && adopt(draft, 'report', lines, { lines: renderLines(report.map(stripCodes)), dropped: 'JSON fields' });
  if (text && text !== lines) {
    const tests = isTestRun(job.command, text) || text.some((line) => line.startsWith('FAIL  '));
    return { kind: 'text', lines: reduceText(draft, text, { ...work, job: { ...job, tests } }) };
  }
  // JSON Lines are data, unless the command says that they are a log.
  const folded = isLogView(job.command) ? adopt(draft, 'log', lines, foldLog(lines, job)) : lines;
  if (folded !== lines) return { kind: 'text', lines: folded };
  const encoded = encodeJson(lines.join('\n'), options);
  return {
    kind: 'json',
    lines: adopt(draft, `json:${encoded?.form}`, lines, encoded && { lines: encoded.text.split('\n') }),
  };
}

export function reducePart(draft: Draft, part: Part, work: Work): Part {
  if (part.kind === 'json') return reduceJson(draft, part, work);
  if (part.kind === 'text') return { ...part, lines: reduceText(draft, part.lines, work) };
  return { ...part, lines: adopt(draft, 'diff', part.lines, reduceDiff(part.lines, work.job.command)) };
}
