import { type Command, runs, type Stage } from '../command/parse.ts';
import { findRuns, type Range, type Span, shareOf, spansOf } from '../kind.ts';
import { holdsCue, matchLine } from '../reducer.ts';
import { isPathLine, isSizedPath } from '../reducers/listing.ts';
import { isLongListingRow } from '../reducers/long-listing.ts';
import { isBranchLine } from '../reducers/tree.ts';
import { countBy } from '../shape.ts';
import type { Origin } from '../types.ts';

const LISTERS = 'find fd fdfind ls dir get-childitem locate git tar jar zipinfo rsync'.split(' ');

function setsOrder({ program, args }: Stage): boolean {
  if (['which', 'where', 'type', 'tr', 'tac'].includes(program)) return true;
  const sorts = program === 'ls' ? /^-\w*[tS]|^--sort/ : /^-\w*[knhr]/;
  return (program === 'ls' || program === 'sort') && args.some((arg) => sorts.test(arg));
}

/** Where the order is the answer, as in `$PATH` or `ls -t`, a list reads best as it was printed. */
function isOrdered({ pipelines }: Command): boolean {
  return pipelines.flat().some(setsOrder);
}

/** Lists of paths, listings with sizes, and drawn trees. */
export function findListings(lines: readonly string[], { command, searches }: Origin): Span[] {
  const text = lines.join('\n');

  const mostlyInFolders = ({ start, end }: Range): boolean =>
    shareOf(lines.slice(start, end), (line) => /[\\/]./.test(line)) >= 0.5;
  const trees = holdsCue(text, ['─ ', '┬ ', '+- ', '|-- ', '`-- ', '+--- ']) ? findRuns(lines, 5, isBranchLine) : [];
  if (isOrdered(command)) return spansOf('tree', trees);
  const guessed = !searches && !runs(command, ...LISTERS);
  const long = holdsCue(text, ['rw-', 'rwx', 'r--', 'r-x']) ? findRuns(lines, 4, isLongListingRow) : [];
  return [
    ...spansOf('tree', trees),
    ...spansOf('listing', long),
    ...spansOf('listing', findRuns(lines, 6, isSizedPath)),
    ...spansOf('paths', findRuns(lines, 6, isPathLine).filter(mostlyInFolders)).map((span) => ({ ...span, guessed })),
  ];
}

const CELLS = /\S\t|[|│].*[|│]|^[^, ]*,[^,]*,\S|\S {2,}\S/;
const FIELD = /^[\s+~-]*([\w"][\w ".()/-]{0,40}?) *[:=](?: |$)/;
const SAMPLE_LINES = 300;

/** Rows of cells, or records that repeat the same fields. */
export function looksLikeData(lines: readonly string[]): boolean {
  const sample = lines.slice(0, SAMPLE_LINES).filter((line) => line.trim() !== '');
  if (shareOf(sample, (line) => matchLine(CELLS, line)) >= 0.8) return true;
  const fields = countBy(sample.flatMap((line) => matchLine(FIELD, line)?.[1] ?? []));
  const repeated = [...fields.values()].filter((count) => count >= 3 && count <= sample.length / 2);
  return repeated.reduce((sum, count) => sum + count, 0) >= 0.3 * sample.length;
}
