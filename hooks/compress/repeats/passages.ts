import { isLoudError } from '../signals.ts';
import type { Reduction, Seen } from '../types.ts';

const LEAST_CHARS = 180;
/** Enough of its start for the model to find the passage by. */
const LEAD_CHARS = 60;

/** A long line's JSON strings, or the whole line if it has no long one. */
function passagesOf(line: string): string[] {
  // A ruled line is long but costs next to nothing.
  if (line.length < LEAST_CHARS || (line.slice(0, LEAST_CHARS).match(/[\p{L}\d]/gu)?.length ?? 0) < LEAD_CHARS)
    return [];
  const strings = line.match(/"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)/g)?.filter((text) => text.length >= LEAST_CHARS) ?? [];
  return strings.length > 0 ? strings : [line];
}

/** Shortens a long paragraph or string that an earlier output showed, such as the description that an API echoes. */
export function pointToPassages(
  lines: readonly string[],
  recent: readonly Seen[],
  exact: ReadonlySet<string>,
): Reduction | undefined {
  if (!lines.some((line) => line.length >= LEAST_CHARS)) return undefined;
  const shownBy = new Map<string, string>();
  for (const { text = '', name = 'this command' } of recent)
    for (const passage of text.split('\n').flatMap(passagesOf)) shownBy.set(passage, name);
  if (shownBy.size === 0) return undefined;
  const shorten = (line: string): string => {
    if (exact.has(line)) return line;
    let out = '';
    let copied = 0;
    for (const passage of passagesOf(line)) {
      const name = shownBy.get(passage);
      if (
        name === undefined ||
        passage.length < LEAST_CHARS + name.length ||
        isLoudError(passage.slice(0, LEAST_CHARS))
      )
        continue;
      const at = line.indexOf(passage, copied);
      const lead = [...passage.slice(0, 2 * LEAD_CHARS)].slice(0, LEAD_CHARS).join('');
      out += `${line.slice(copied, at)}${lead}[… as in the last run of ${name}]${passage === line ? '' : '"'}`;
      copied = at + passage.length;
    }
    return out + line.slice(copied);
  };
  return { lines: lines.map(shorten), dropped: 'text shown earlier' };
}
