import { maskSecrets } from '../history/digest/secrets.ts';
import { parseQuery, type Query } from '../history/search/match.ts';
import { type Hit, rarityOf } from '../history/search/search.ts';
import { countLots, LOTS, type Prospect, promiseOf, prospectOf, vocabularyOf } from '../history/search/vocabulary.ts';
import { clip, dayOf } from '../history/text.ts';
import { wordsOf } from '../history/user-text.ts';
import { errorText } from '../platform/files.ts';
import type { Machine } from '../platform/machine.ts';
import type { Listed } from './folder.ts';
import { damageReport, type History, loadPack } from './load.ts';
import { expireIndex, type Indexed, readIndex, writeIndex } from './search-index.ts';

/** Searches many conversations. Their vocabularies say which to read, and only those are read. */

export interface Source extends Indexed {
  open: () => History;
}

/** `pack` is what `map`, `range` and `/carry` take, and `title` is the first request. */
export type NamedHit = Hit & Partial<Omit<NonNullable<History['header']>, 'trimmed'>> & { pack: string; title: string };

export interface Result {
  hits: NamedHit[];
  /** What is damaged, or could not be read or indexed. */
  problems: string[];
}

/** Where no record has the whole query, this many records are read in search of the best. */
const ENOUGH_RECORDS = 1500;
/** After this many hits on the whole query, the other conversations come first. */
const HITS_IN_A_ROW = 3;

export function sourceOfPack({ file, bytes, header }: Listed): Source {
  const { client = '', conversation = '', time = 0 } = header ?? {};
  return { client, id: conversation, path: file, time, bytes, open: () => loadPack(file) };
}

export function firstRequestOf(history: History): string {
  for (const [, entry] of history.records()) {
    const words = wordsOf(entry);
    if (words) return clip(maskSecrets(words.slice(0, 2000), []), 100);
  }
  return '';
}

export function searchHistory(history: History, query: Query, limit: number): Result {
  const found = history.search(query, limit);
  const { client, conversation, project, time } = history.header ?? {};
  const named = { pack: history.id, client, conversation, project, time, title: firstRequestOf(history) };
  return { hits: found.map((hit) => ({ ...hit, ...named })), problems: [damageReport(history) ?? []].flat() };
}

const exactness = ({ score }: Hit): number => Math.floor(score / 100);

/** The best first. A fork repeats its parent's records, and an agent its calls, so each text is given once. */
function rank(hits: NamedHit[]): { hit: NamedHit; turn: number }[] {
  const seen = new Set<string>();
  const counts = new Map<string, number>();
  const ranked = hits.flatMap((hit) => {
    const text = `${hit.title} ${hit.label} ${hit.snippet}`;
    if (seen.has(text)) return [];
    seen.add(text);
    const before = counts.get(hit.pack) ?? 0;
    counts.set(hit.pack, before + 1);
    return { hit, turn: exactness(hit) > 0 ? Math.floor(before / HITS_IN_A_ROW) : 0 };
  });
  return ranked.sort((a, b) => exactness(b.hit) - exactness(a.hit) || a.turn - b.turn || b.hit.score - a.hit.score);
}

/** Hears the bytes that have been indexed, and all that have to be. */
export type Progress = (done: number, total: number) => void;

type Candidate = Prospect & { source: Source };

function survey(
  machine: Machine,
  sources: Source[],
  query: Query,
  problems: Set<string>,
  progress?: Progress,
): Candidate[] {
  const candidates: Candidate[] = [];
  const missing: Source[] = [];
  for (const source of sources) {
    const vocabulary = readIndex(machine, source);
    if (vocabulary) candidates.push({ ...prospectOf(vocabulary, query), source });
    else missing.push(source);
  }
  const total = missing.reduce((bytes, source) => bytes + source.bytes, 0);
  let done = 0;
  for (const source of missing) {
    progress?.(done, total);
    done += source.bytes;
    try {
      const history = source.open();
      const vocabulary = vocabularyOf(history.records());
      candidates.push({ ...prospectOf(vocabulary, query), source });
      // Without an index a damaged pack is read, and reported, each time.
      const damage = damageReport(history);
      if (damage) problems.add(damage);
      else writeIndex(machine, source, history.header?.project ?? machine.cwd, vocabulary);
    } catch (error) {
      // A folder that cannot be written fails alike for every file.
      problems.add(errorText(error).replace(/\w+\.index\.\d+\.tersel-tmp/, ''));
    }
  }
  return candidates;
}

export function searchSources(
  machine: Machine,
  sources: Source[],
  typed: string,
  limit: number,
  progress?: Progress,
): Result {
  const query = parseQuery(typed);
  const problems = new Set<string>();
  expireIndex(machine);
  const candidates = survey(machine, sources, query, problems, progress);
  const rarity = query.terms.map((_, at) => {
    const holders = candidates.reduce((count, { terms }) => count + countLots(terms[at] ?? 0), 0);
    return rarityOf(holders, LOTS * candidates.length);
  });
  const queue = candidates
    .map((one) => ({ ...one, promise: one.phrase > 0 ? Number(one.isSaid) : promiseOf(one, rarity) }))
    .filter(({ phrase, promise }) => phrase > 0 || (promise > 0 && !query.quoted))
    .sort((a, b) => b.phrase - a.phrase || b.promise - a.promise || b.source.time - a.source.time);
  const hits: NamedHit[] = [];
  let records = 0;
  for (const { phrase, source } of queue) {
    const ranked = rank(hits);
    if (ranked.filter(({ hit, turn }) => exactness(hit) > 0 && turn === 0).length >= limit) break;
    if (phrase === 0 && ranked.length >= limit && records >= ENOUGH_RECORDS) break;
    const history = source.open();
    const found = searchHistory(history, { ...query, rarity }, limit);
    hits.push(...found.hits);
    for (const problem of found.problems) problems.add(problem);
    records += history.count;
  }
  const best = rank(hits).slice(0, limit);
  return { hits: best.map(({ hit }) => hit), problems: [...problems] };
}

export function describeHit({ pack, index, label, snippet }: NamedHit): string {
  return `${pack} #${index} ${label}: ${snippet}`;
}

export const NO_HIT = 'No record matches.';

export function describeConversation({ time, client, project, title }: Omit<NamedHit, keyof Hit | 'pack'>): string {
  return [dayOf(time ?? Number.NaN), client, project, title && `"${title}"`].filter(Boolean).join('  ');
}
