import { countBy } from './shape.ts';

/** A line's words and numbers, and the runs of punctuation that give it its form. */
function featuresOf(line: string): string[] {
  return [...new Set(line.slice(0, 300).match(/[\p{L}_]+|\b\d+\b|[^\s\p{L}\d_]+/gu))];
}

/** The indexes of the lines, first those whose features the fewest other lines share. */
export function byOddness(lines: readonly string[]): number[] {
  const features = lines.map(featuresOf);
  const counts = countBy(features.flat());
  const usualness = features.map(
    (own) => own.reduce((sum, feature) => sum + (counts.get(feature) ?? 0), 0) / own.length,
  );
  const candidates = [...lines.keys()].filter((at) => !Number.isNaN(usualness[at]));
  return candidates.sort((a, b) => (usualness[a] ?? 0) - (usualness[b] ?? 0));
}
