import { type Command, runs, type Stage } from '../command/parse.ts';
import { match } from './match.ts';
import type { Filter } from './schema.ts';

const SAMPLE_END = 60;
const SAMPLE_MIDDLE = 80;
const SEARCHES = new Set(['grep', 'egrep', 'fgrep', 'rg', 'ag', 'findstr', 'select-string']);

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

/** What `cargo build | grep Compiling` prints was asked for, line by line. */
function picksLines({ program, args }: Stage): boolean {
  return SEARCHES.has(program) && !args.some((arg) => /^(?:-[a-zA-Z]{0,4}v[a-zA-Z]{0,4}|--invert-match)$/.test(arg));
}

/** Compiling every shape would be much of a hook's time, so one that spells out words is tried only if one is there. */
function sharesWord(shape: string, text: string): boolean {
  const words = shape.replace(/\\.|\[[^\]]*\]|.[?*]/g, '\n').match(/[A-Za-z][A-Za-z ]+[A-Za-z]/g);
  return words?.some((word) => text.includes(word)) ?? true;
}

/** The filters that suit this output, in the order given. */
export function selectFilters(filters: readonly Filter[], command: Command, lines: readonly string[]): Filter[] {
  const whole: Command = { ...command, pipelines: command.pipelines.filter((stages) => !stages.some(picksLines)) };
  if (whole.pipelines.length === 0 && command.pipelines.length > 0) return [];
  const sample = sampleLines(lines);
  const text = sample.join('\n');
  const appears = (shape: string): boolean => sharesWord(shape, text) && sample.some((line) => match(shape, line));
  return filters.filter(
    ({ commands, except = [], shapes = [] }) =>
      !runs(command, ...except) && (runs(whole, ...commands) || shapes.some(appears)),
  );
}
