import { type Command, runs } from '../command/parse.ts';
import { holdsCue } from '../reducer.ts';
import { match } from './match.ts';
import type { Filter } from './schema.ts';

/** Compiling every shape would be much of a hook's time, so a built-in filter's are tried only if a cue is there. */
export type Cued = Filter & { cues?: string[] };

const SAMPLE_END = 60;
const SAMPLE_MIDDLE = 80;

/** Both ends, where banners and summaries are, and evenly spaced lines between them. */
function sampleLines(lines: readonly string[]): readonly string[] {
  const middle = lines.length - 2 * SAMPLE_END;
  if (middle <= SAMPLE_MIDDLE) return lines;
  const spaced = Array.from(
    { length: SAMPLE_MIDDLE },
    (_, at) => lines[SAMPLE_END + Math.floor((at * middle) / SAMPLE_MIDDLE)] ?? '',
  );
  return [...lines.slice(0, SAMPLE_END), ...spaced, ...lines.slice(-SAMPLE_END)];
}

/** The filters that suit this output, in the order given. */
export function selectFilters(filters: readonly Cued[], command: Command, lines: readonly string[]): Filter[] {
  const sample = sampleLines(lines);
  const text = sample.join('\n');
  const appears = ({ shapes = [], cues }: Cued): boolean =>
    holdsCue(text, cues) && shapes.some((shape) => sample.some((line) => match(shape, line)));
  return filters.filter(
    (filter) => (runs(command, ...filter.commands) || appears(filter)) && !runs(command, ...(filter.except ?? [])),
  );
}
