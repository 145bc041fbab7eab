import { type Entry, OTHER_SOURCE } from '../model.ts';
import { clip, entryText, labelOf } from '../text.ts';
import { findPhrase, findTerm, forStored, type Place, type Query } from './match.ts';

export interface Hit {
  index: number;
  role: string;
  /** The role, or the tool and how it ended. */
  label: string;
  /** The hundreds say how exactly the whole query occurs, and the rest is BM25 over its terms. */
  score: number;
  snippet: string;
}

interface Match {
  length: number;
  phrase: Place;
  terms: Place[];
}

interface Corpus {
  meanLength: number;
  rarity: number[];
}

/** How many records are read in full for each hit that is asked for. */
const SHORTLIST = 4;

/** A conversation that was brought into this one is found where it was held, and so not at all once it is forgotten. */
export const searchedText = (entry: Entry): string => (entry.source === OTHER_SOURCE ? '' : entryText(entry));

function matchText(text: string, query: Query): Match | undefined {
  const lower = text.toLowerCase();
  const phrase = findPhrase(text, lower, query);
  if (query.quoted && phrase.strength === 0) return undefined;
  const terms = query.terms.map((term) => findTerm(text, lower, term, query.stored));
  return phrase.strength > 0 || terms.some((term) => term.at >= 0) ? { length: text.length, phrase, terms } : undefined;
}

function weigh({ length, phrase, terms }: Match, { meanLength, rarity }: Corpus): { score: number; at: number } {
  const damping = 1.2 * (0.4 + (0.6 * length) / meanLength);
  const weights = terms.map(({ strength }, at) => ((rarity[at] ?? 0) * strength * 2.2) / (strength + damping));
  const relevance = weights.reduce((sum, weight) => sum + weight, 0);
  const place = phrase.strength > 0 ? phrase : terms[weights.indexOf(Math.max(...weights))];
  return { score: Math.round((phrase.strength * 100 + Math.min(99, relevance)) * 100) / 100, at: place?.at ?? 0 };
}

const bestFirst = (a: Pick<Hit, 'score' | 'index'>, b: typeof a): number => b.score - a.score || b.index - a.index;

/** BM25's weight of a term that `holders` of `total` texts have. */
export function rarityOf(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

function survey(lines: Iterable<[number, string]>, query: Query): [Pick<Hit, 'score' | 'index'>[], Corpus] {
  const matches: { index: number; match: Match }[] = [];
  let total = 0;
  let chars = 0;
  for (const [index, line] of lines) {
    const match = matchText(line, query);
    if (match) matches.push({ index, match });
    total++;
    chars += line.length;
  }
  const holders = query.terms.map((_, at) => matches.filter(({ match }) => match.terms[at]?.strength).length);
  const rarity = query.rarity ?? holders.map((count) => rarityOf(count, total));
  const corpus = { meanLength: chars / total, rarity };
  return [matches.map(({ index, match }) => ({ index, score: weigh(match, corpus).score })).sort(bestFirst), corpus];
}

function snippetAt(text: string, at: number): string {
  const start = Math.max(0, at - 80);
  return (start > 0 ? '…' : '') + clip(text.slice(start).replace(/^[\udc00-\udfff]/, ''), 240);
}

/**
 * The best records, best first. Parsing every record would be most of the work, so they are ranked as the JSON lines
 * that they are stored as, and only the leaders are read and scored for what they really say.
 */
export function searchLines(
  lines: Iterable<[number, string]>,
  entryAt: (index: number) => Entry,
  query: Query,
  limit: number,
): Hit[] {
  const [candidates, corpus] = survey(lines, forStored(query));
  let hits: Hit[] = [];
  for (const [read, { index, score: promised }] of candidates.entries()) {
    const weakest = hits[limit - 1];
    if (weakest && read >= limit * SHORTLIST && weakest.score >= Math.floor(promised / 100) * 100) break;
    const entry = entryAt(index);
    const text = searchedText(entry);
    const match = matchText(text, query);
    if (!match) continue;
    const { score, at } = weigh(match, corpus);
    hits.push({ index, role: entry.role, label: labelOf(entry), score, snippet: snippetAt(text, at) });
    hits = hits.sort(bestFirst).slice(0, limit);
  }
  return hits;
}

/** For records that are not in a pack. */
export function searchEntries(entries: readonly Entry[], query: Query, limit: number): Hit[] {
  function* lines(): Generator<[number, string]> {
    for (const [index, entry] of entries.entries()) yield [index, JSON.stringify({ ...entry, media: undefined })];
  }
  return searchLines(lines(), (index) => entries[index] as Entry, query, limit);
}
