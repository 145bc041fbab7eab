import { type Command, parseCommand, type Stage } from './command/parse.ts';
import { originalNamed } from './eligible.ts';
import type { Range } from './kind.ts';
import { groupBy } from './reducer.ts';
import { stripCodes } from './scrub.ts';
import type { Reread } from './types.ts';

const readsOriginal = (stages: readonly Stage[]): boolean =>
  stages.some(({ program, args }) => originalNamed([program, ...args].join(' ')) !== undefined);

const printsHeading = (stages: readonly Stage[]): boolean =>
  stages.every(({ program }) => program === 'echo' || program === 'printf');

/** The command without the pipelines that read a saved original. */
export function withoutRereads(command: Command): Command {
  return { ...command, pipelines: command.pipelines.filter((stages) => !readsOriginal(stages)) };
}

/** Where a shell command reads a saved original among the other things that it runs. `undefined` if it runs nothing else. */
export function placeOfReread(text: string): Reread['place'] | undefined {
  const reads = parseCommand(text)
    .pipelines.filter((stages) => !printsHeading(stages))
    .map(readsOriginal);
  if (!reads.includes(true) || !reads.includes(false)) return undefined;
  if (reads.lastIndexOf(true) < reads.indexOf(false)) return 'first';
  return reads.indexOf(true) > reads.lastIndexOf(false) ? 'last' : 'between';
}

/** What `grep -n` and `cat -n` put before a line. */
const LINE_NUMBER = /^ *\d+[:\t-]/;

/** The runs of lines that the original has too, in its order. */
function findCopies(lines: readonly string[], original: string): Range[] {
  const saved = stripCodes(original).split(/\r?\n/);
  const places = groupBy(saved.keys(), (at) => saved[at] ?? '');
  const placesOf = (line: string): number[] => places.get(line) ?? places.get(line.replace(LINE_NUMBER, '')) ?? [];
  const copies: Range[] = [];
  let position = Number.POSITIVE_INFINITY;
  for (const [at, line] of lines.entries()) {
    const open = copies.at(-1)?.end === at ? copies.at(-1) : undefined;
    const next = placesOf(line).find((place) => place > position);
    if (open && (next !== undefined || line === '--')) open.end++;
    else if (line !== '' && placesOf(line).length > 0) copies.push({ start: at, end: at + 1 });
    position = open && next !== undefined ? next : (placesOf(line)[0] ?? position);
  }
  return copies;
}

/** The lines that came from the saved original. The other program may print the same ones again, so the place counts. */
export function findReread(lines: readonly string[], { text, place }: Reread): Range[] {
  const copies = findCopies(lines, text);
  if (place === 'between') return copies;
  return place === 'first' ? copies.slice(0, 1) : copies.slice(-1);
}
