import { byOddness } from '../../oddness.ts';
import { type Job, type Reducer, rewriteRuns } from '../../reducer.ts';
import { countBy, plural, sizeOf } from '../../shape.ts';
import { groupHits } from './group.ts';
import { type Hit, hitReader, isMatch, writeHit } from './hits.ts';

const SHOWN_CHARS = 160;
/** So many of the hits that are least like the others go before any file's second hit. */
const ODD_HITS = 10;
/** The room for the note on a file's other hits. */
const NOTE_CHARS = 12;

/** The stretch of a long line around the first word of the search. */
function around(text: string, words: readonly string[]): string {
  if (text.length <= 1.5 * SHOWN_CHARS) return text;
  const lower = text.toLowerCase();
  const found = words.map((word) => lower.indexOf(word)).filter((at) => at >= 0);
  const start = text.lastIndexOf(' ', Math.max(0, Math.min(...found, text.length) - 30)) + 1;
  const from = found.length === 0 ? 0 : Math.max(start, Math.min(...found) - SHOWN_CHARS / 2);
  return `${from > 0 ? '…' : ''}${text.slice(from, from + SHOWN_CHARS)}${from + SHOWN_CHARS < text.length ? '…' : ''}`;
}

/** The odd hits, then each file's first, each file's second, and so on. */
function byPriority(matches: readonly Hit[]): Hit[] {
  const counts = new Map<string, number>();
  const turns = matches.map((hit) => {
    const turn = counts.get(hit.file) ?? 0;
    counts.set(hit.file, turn + 1);
    return { hit, turn };
  });
  const odd = byOddness(matches.map(({ text }) => text)).slice(0, ODD_HITS);
  const inTurn = turns.sort((a, b) => a.turn - b.turn).map(({ hit }) => hit);
  return [...new Set([...odd.map((at) => matches[at] as Hit), ...inTurn])];
}

/** As many hits as fit. Every file keeps one, even if that takes more than the budget. */
function choose(matches: readonly Hit[], budget: number): Set<Hit> {
  const chosen = new Set<Hit>();
  const named = new Set<string>();
  let used = 0;
  for (const hit of byPriority(matches)) {
    const first = !named.has(hit.file);
    const cost = hit.number.length + hit.text.length + 1 + (first || !hit.number ? hit.file.length + NOTE_CHARS : 0);
    if (!first && chosen.size >= ODD_HITS && used + cost > budget) continue;
    chosen.add(hit);
    named.add(hit.file);
    used += cost;
  }
  return chosen;
}

function thin(hits: Hit[], job: Job, budget: number): string[] {
  const short = hits.map((hit) => (hit.file ? { ...hit, text: around(hit.text, job.words) } : hit));
  const all = short.map(writeHit);
  if (sizeOf(groupHits(all, job)?.lines ?? all) <= budget) return all;
  const matches = short.filter(isMatch);
  const chosen = choose(matches, budget);
  const hidden = countBy(matches.filter((hit) => !chosen.has(hit)).map(({ file }) => file));
  const shown = matches.filter((hit) => chosen.has(hit));
  const lastOfFile = new Map(shown.map((hit) => [hit.file, hit]));
  return shown.map((hit) => {
    const more = lastOfFile.get(hit.file) === hit && hidden.get(hit.file);
    return more ? `${writeHit(hit)} [+${more} more]` : writeHit(hit);
  });
}

/** Above the budget, long lines are clipped, and then the context and as many hits go as it takes. */
export const thinHits: Reducer = (lines, job) => {
  if (sizeOf(lines) <= job.wideBudget || sizeOf(groupHits(lines, job)?.lines ?? lines) <= job.wideBudget)
    return undefined;
  const read = hitReader(lines);
  const hitLines = lines.filter(read);
  const room = Math.max(job.wideBudget / 2, job.wideBudget - sizeOf(lines) + sizeOf(hitLines));
  const kept = rewriteRuns(lines, 3, read, (hits) => thin(hits, job, (room * hits.length) / hitLines.length));
  if (!kept) return undefined;
  const gone = lines.length - kept.length;
  return { lines: kept, dropped: gone > 0 ? plural(gone, 'search result') : 'parts of long lines' };
};
