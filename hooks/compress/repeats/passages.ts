import { isLoudError } from '../signals.ts';
import type { Reduction, Seen } from '../types.ts';

const LEAST_CHARS = 180;
/** Enough of its start for the model to find the passage by. */
const LEAD_CHARS = 60;

/** A long line's JSON strings, or the whole line if it has no long one. */
function passagesOf(line: string): string[] {
  if (line.length < LEAST_CHARS) return [];
  const strings = line.match(/"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)/g)?.filter((text) => text.length >= LEAST_CHARS) ?? [];
  return strings.length > 0 ? strings : [line];
}

/** Shortens a long paragraph or string that an earlier output showed, such as the description that an API echoes. */
export function pointToPassages(lines: readonly string[], recent: readonly Seen[]): Reduction | undefined {
  if (!lines.some((line) => line.length >= LEAST_CHARS)) return undefined;
  const shownBy = new Map<string, string>();
  for (const { text = '', label } of recent)
    for (const passage of text.split('\n').flatMap(passagesOf)) shownBy.set(passage, label);
  if (shownBy.size === 0) return undefined;
  const shorten = (line: string): string => {
    let [out, copied] = ['', 0];
    for (const passage of passagesOf(line)) {
      const label = shownBy.get(passage);
      if (label === undefined || isLoudError(passage.slice(0, LEAST_CHARS))) continue;
      const at = line.indexOf(passage, copied);
      const lead = [...passage.slice(0, 2 * LEAD_CHARS)].slice(0, LEAD_CHARS).join('');
      out += `${line.slice(copied, at)}${lead}[… as in the earlier ${label} output]${passage === line ? '' : '"'}`;
      copied = at + passage.length;
    }
    return out + line.slice(copied);
  };
  return { lines: lines.map(shorten), dropped: 'repeated text' };
}
