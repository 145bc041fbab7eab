import { stripCodes } from '../scrub.ts';

/** With more, it is times and ids that differ, and not the outcome. */
const FEW = 10;

/** The few lines in which a run differs from the last, as far as `shown` lacks them: a reducer took them for noise. */
export function hiddenChanges(output: string, lastRun: string, shown: readonly string[]): string[] {
  const before = new Set(lastRun.split('\n'));
  const lines = output.split('\n');
  const changed = lines.filter((line) => !before.has(line));
  if (changed.length > Math.min(FEW, lines.length / 5)) return [];
  const text = shown.join('\n');
  const hidden = changed
    .map((line) => stripCodes(line).trim())
    .filter((line) => line.length < 500 && !text.includes(line));
  return hidden.length > 0 ? ['[changed since the last run:]', ...hidden] : [];
}
