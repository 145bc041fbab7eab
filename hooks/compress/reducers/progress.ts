import { groupBy, matchLine, type Reducer, thinned } from '../reducer.ts';
import { isErrorLine, isWarningLine } from '../signals.ts';

/** A verb in -ing, one thing that it works on, and a counter before or after them. Nothing else is on the line. */
const COUNTED = /^\s*(?:[[(] ?\d+\/(\d+)[\])] (\w+ing) \S+|(\w+ing) \S+ [[(]\d+\/(\d+)[\])])(?:\.\.\.)?$/;
const LEAST = 10;

/** The verb and the total, which the lines of one task share. */
function taskOf(line: string | undefined): string {
  return line?.includes('ing ') && line.includes('/') ? (matchLine(COUNTED, line)?.slice(1).join(' ') ?? '') : '';
}

export function isProgressLine(line: string): boolean {
  return taskOf(line) !== '';
}

/** Drops the lines that count through a task. The last stays, and so does each that something else follows. */
export const dropProgress: Reducer = (lines) => {
  const tasks = groupBy(lines, taskOf);
  const isPassedOver = (line: string, at: number): boolean => {
    const task = taskOf(line);
    const counted = task !== '' && (tasks.get(task)?.length ?? 0) >= LEAST && taskOf(lines[at + 1]) === task;
    return counted && !isErrorLine(line) && !isWarningLine(line);
  };
  const kept = lines.filter((line, at) => !isPassedOver(line, at));
  return thinned(lines, kept, 'progress lines');
};
