import { fitBudget } from './budget/fit.ts';
import type { Interest } from './budget/rank.ts';
import { budgetFor } from './budget/size.ts';
import type { Command } from './command/parse.ts';
import { digest } from './digest.ts';
import { isTestRun } from './reducers/tests/detect.ts';
import { plural } from './shape.ts';
import type { Reduction, ToolResult } from './types.ts';

/** Above this many characters a log is summarised, and never split into lines as a whole. */
const LARGE_CHARS = 2 ** 19;
/** Above this, so is any other output but a diff. */
export const HUGE_CHARS = 2 ** 21;

const END_CHARS = 2000;

function mayBeLog({ output }: ToolResult, command: Command, search: boolean): boolean {
  const ends = `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS)}`.split('\n');
  return !search && !/^\s*(?:[{<]|\[\s*[{["])/.test(output) && !isTestRun(command, ends);
}

/** A short summary of a large output, or `undefined` if the reducers should have it. */
export function summarise(result: ToolResult, command: Command, interest: Interest): Reduction | undefined {
  const { length } = result.output;
  const huge = length > HUGE_CHARS;
  if (length <= LARGE_CHARS || result.output.includes('\n@@ -')) return undefined;
  if (!huge && !mayBeLog(result, command, interest.search)) return undefined;
  const { lines, total, unlisted } = digest(result.output);
  if (!huge && lines.length + unlisted > total / 20) return undefined;
  const { budget, ceiling } = budgetFor(result, interest.options, 'failing');
  const fitted = fitBudget(lines, budget, ceiling, interest).lines;
  const rest = unlisted > 0 ? [`[… and ${plural(unlisted, 'line')} of other kinds, from all through the output]`] : [];
  return {
    lines: [...fitted, ...rest],
    dropped: `most of ${plural(total, 'line')} (${(length / 1e6).toFixed(1)} million characters)`,
  };
}
