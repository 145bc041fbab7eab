import type { Numbered } from './model.ts';
import { STOP_WORDS, termsOf } from './terms.ts';
import { clip, labelOf, textOf } from './text.ts';

export interface Hit {
  index: number;
  role: string;
  /** The role, or the tool and how it ended. */
  label: string;
  /** The hundreds say how exactly the whole query occurs, and the rest is BM25 over its terms. */
  score: number;
  snippet: string;
}

const MAX_TERMS = 24;
/** BM25 has all but levelled off by here. */
const MAX_COUNT = 8;
const WORD = /\w/;

/** A term counts where a word or a part of an identifier starts: `log` is in `getLog` and `logs`, not in `catalog`. */
function startsPart(text: string, at: number): boolean {
  const [before = ' ', first = ''] = [text[at - 1], text[at]];
  return !/[a-z]/i.test(before) || !/[a-z]/.test(first);
}

function findTerm(text: string, lower: string, term: string): { count: number; at: number } {
  const found = { count: 0, at: -1 };
  // A few letters change length with their case, and then offsets hold only in the lower-case text.
  const cased = text.length === lower.length ? text : lower;
  for (let at = lower.indexOf(term); at >= 0 && found.count < MAX_COUNT; at = lower.indexOf(term, at + term.length)) {
    if (startsPart(cased, at) && found.count++ === 0) found.at = at;
  }
  return found;
}

/** 3: the query as typed, and not inside a longer word. 2: as typed. 1: in another case or naming style. */
function findPhrase(text: string, lower: string, phrase: string, respelled: string[]): { tier: number; at: number } {
  const first = text.indexOf(phrase);
  for (let at = first; at >= 0; at = text.indexOf(phrase, at + phrase.length)) {
    if (!WORD.test(text[at - 1] ?? '') && !WORD.test(text[at + phrase.length] ?? '')) return { tier: 3, at };
  }
  if (first >= 0) return { tier: 2, at: first };
  const at = Math.max(...respelled.map((spelling) => lower.indexOf(spelling)));
  return { tier: at < 0 ? 0 : 1, at };
}

function respell(phrase: string): string[] {
  const parts = /^[\w-]+$/.test(phrase) ? phrase.split(/[_-]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean) : [];
  const styles = parts.length > 1 ? ['', '_', '-'].map((joint) => parts.join(joint)) : [];
  return [...new Set([phrase, ...styles].map((spelling) => spelling.toLowerCase()))];
}

function snippetAt(text: string, at: number): string {
  const start = Math.max(0, at - 80);
  return (start > 0 ? '…' : '') + clip(text.slice(start).replace(/^[\udc00-\udfff]/, ''), 240);
}

/** The best records for a query, best first. A query in double quotes matches only as a whole. */
export function search(records: Iterable<Numbered>, query: string, limit: number): Hit[] {
  const typed = query.trim();
  if (!typed) return [];
  const quoted = /^"([^"]+)"$/.exec(typed)?.[1];
  const all = termsOf(typed);
  const telling = all.filter((term) => !STOP_WORDS.has(term));
  const terms = (telling.length > 0 ? telling : all).slice(0, MAX_TERMS);
  const respelled = quoted ? [quoted.toLowerCase()] : respell(typed);
  const holders = terms.map(() => 0);
  const candidates = [];
  let [total, chars] = [0, 0];
  for (const [index, entry] of records) {
    const text = textOf(entry);
    const lower = text.toLowerCase();
    total++;
    chars += text.length;
    const found = terms.map((term) => findTerm(text, lower, term));
    for (const [at, { count }] of found.entries()) if (count > 0) holders[at] = (holders[at] ?? 0) + 1;
    const withQuotes = quoted !== undefined && text.includes(typed);
    const phrase = findPhrase(text, lower, withQuotes ? typed : (quoted ?? typed), respelled);
    if (withQuotes) phrase.tier = 4;
    if (phrase.tier > 0 || (quoted === undefined && found.some(({ count }) => count > 0)))
      candidates.push({ index, role: entry.role, label: labelOf(entry), text, found, phrase });
  }
  const rarity = holders.map((count) => Math.log(1 + (total - count + 0.5) / (count + 0.5)));
  const scored = candidates.map((candidate) => {
    const damping = 1.2 * (0.4 + (0.6 * candidate.text.length * total) / chars);
    const weights = candidate.found.map(({ count }, at) => ((rarity[at] ?? 0) * count * 2.2) / (count + damping));
    const relevance = weights.reduce((sum, weight) => sum + weight, 0);
    const { tier, at } = candidate.phrase;
    const best = tier > 0 ? at : (candidate.found[weights.indexOf(Math.max(...weights))]?.at ?? 0);
    return { candidate, best, score: Math.round((tier * 100 + Math.min(99, relevance)) * 100) / 100 };
  });
  return scored
    .sort((a, b) => b.score - a.score || b.candidate.index - a.candidate.index)
    .slice(0, limit)
    .map(({ candidate: { index, role, label, text }, best, score }) => {
      return { index, role, label, score, snippet: snippetAt(text, best) };
    });
}
