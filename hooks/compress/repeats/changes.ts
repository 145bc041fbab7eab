import { stripCodes } from '../scrub.ts';
import { linesNotIn } from '../shape.ts';

/** With more, it is times and ids that differ, and not the outcome. */
const FEW = 10;
const MAX_LISTED = 20;

/** All the lines in which a run differs from the last, if they are few and a step has taken the change for noise. */
export function hiddenChanges(output: string, lastRun: string, shown: readonly string[]): string[] {
  const before = stripCodes(lastRun).split('\n');
  const lines = stripCodes(output).split('\n');
  const added = linesNotIn(lines, before);
  const removed = linesNotIn(before, lines);
  const isFew = (changed: string[]): boolean =>
    changed.length <= Math.min(FEW, lines.length / 5) && changed.every((line) => line.length < 500);
  const text = shown.join('\n');
  const isHidden = (added.length > 0 ? added : removed).some((line) => !text.includes(line.trim()));
  if (!isHidden || !isFew(added) || !isFew(removed)) return [];
  return [
    '[changed since the last run:]',
    ...removed.map((line) => `was: ${line.trim()}`),
    ...added.map((line) => `now: ${line.trim()}`),
  ];
}

/** What the last run showed, and this one has neither as printed nor as restated in `current`. */
export function listGoneLines(lastShown: string, current: readonly string[], output: string): string[] {
  const present = new Set([...current, ...output.split(/\r?\n/)]);
  const gone = lastShown.split('\n').filter((line) => line !== '' && !present.has(line) && !line.startsWith('[… '));
  if (gone.length > MAX_LISTED) return [`[${gone.length} lines of the last run have gone]`];
  return gone.length > 0 ? ['[gone since the last run:]', ...gone.map((line) => `- ${line}`)] : [];
}
