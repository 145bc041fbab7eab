import { groupBy, type Reducer, rewriteRuns } from '../../reducer.ts';
import { sizeOf } from '../../shape.ts';
import { byFolder } from '../paths.ts';
import { type Hit, hitReader, isMatch, SEPARATOR, writeHit } from './hits.ts';

/** A line that starts with its number is in the file that was named last. */
const CONTINUATION = /^\d+[:=-]/;

/** Whether the line names a file for those under it. No cut may separate them from it. */
export function namesFile(line: string, at: number, lines: readonly string[]): boolean {
  const next = lines[at + 1] === '--' ? lines[at + 2] : lines[at + 1];
  return line !== '--' && !CONTINUATION.test(line) && CONTINUATION.test(next ?? '');
}

/** Names a file with its first match, or on a line of its own where context comes first. */
export const groupHits: Reducer = (lines) => {
  // Lines that have a number and no file already, as those of a second search may, would seem to be in the file above.
  if (lines.some((line) => CONTINUATION.test(line))) return undefined;
  const read = hitReader(lines);
  let named: string | undefined;
  const grouped = lines.flatMap((line) => {
    const hit = read(line);
    if (hit === SEPARATOR) return line;
    const continues = hit?.file === named;
    named = hit?.number ? hit.file : undefined;
    if (!hit?.number) return line;
    if (continues) return hit.number + hit.text;
    return isMatch(hit) ? line : [hit.file, hit.number + hit.text];
  });
  return { lines: grouped };
};

function byText(hits: Hit[]): string[] | undefined {
  if (!hits.every(isMatch)) return undefined;
  const place = ({ file, number }: Hit): [string, string] => [file, `:${number}`.slice(0, -1)];
  return [...groupBy(hits, ({ text }) => text).values()].flatMap(([first, ...others]) => {
    const line = writeHit(first as Hit);
    return others.length > 0 ? [line, ` same line at: ${byFolder(others.map(place)).join(' ')}`] : line;
  });
}

/** The hits of one file belong together, so an order by text must win clearly. */
const CLEAR_SHARE = 0.6;

/** For a search that finds the same few lines in many files. */
export const groupEqualHits: Reducer = (lines, job) => {
  const grouped = rewriteRuns(lines, 3, hitReader(lines), byText);
  const byFile = groupHits(lines, job)?.lines ?? lines;
  const wins = grouped && sizeOf(grouped) < CLEAR_SHARE * sizeOf(byFile) && sizeOf(grouped) <= job.wideBudget;
  return wins ? { lines: grouped, dropped: 'copies of equal lines' } : undefined;
};

/** With `-C`, some tools name a file in two ways by turns. Its context lines then take the name that its matches have. */
export const unifyFileNames: Reducer = (lines) => {
  const read = hitReader(lines);
  const hits = lines.map(read);
  const matched = [...new Set(hits.flatMap((hit) => (hit && isMatch(hit) ? hit.file : [])))];
  const names = new Map<string, string>();
  for (const file of new Set(hits.flatMap((hit) => (hit?.file[0] === '/' && !isMatch(hit) ? hit.file : [])))) {
    const [only, second] = matched.filter((name) => file === name || file.endsWith(`/${name}`));
    if (only && !second) names.set(file, only);
  }
  const renamed = hits.map((hit, at) => {
    const file = hit && names.get(hit.file);
    return hit && file ? writeHit({ ...hit, file }) : (lines[at] ?? '');
  });
  return { lines: renamed, dropped: 'absolute paths' };
};
