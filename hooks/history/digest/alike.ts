import { countBy } from '../../compress/shape.ts';
import type { Numbered } from '../model.ts';
import { STOP_WORDS, termsOf } from '../search/terms.ts';
import { wordsOf } from '../user-text.ts';
import { touchedBy } from './touched.ts';

/** What a conversation was asked to do, and what it changed. */
export interface Job {
  id: string;
  lines: Set<string>;
  files: Set<string>;
}

export interface Pair {
  a: string;
  b: string;
  /** From 0 to 1. */
  similarity: number;
}

const SAME_JOB = 0.5;
/** "continue" and "run the tests" say nothing about which job it was. */
const MIN_TERMS = 3;

export function jobOf(id: string, records: Iterable<Numbered>): Job {
  const job: Job = { id, lines: new Set(), files: new Set() };
  for (const [, entry] of records) {
    if (entry.role === 'tool') for (const file of touchedBy(entry).changed) job.files.add(file);
    if (entry.role !== 'user') continue;
    for (const line of wordsOf(entry).split(/\n|(?<=[.!?]) /)) job.lines.add(line.trim());
  }
  return job;
}

/** A job with its lines split into words once, since it is compared with every other job. */
interface Indexed extends Job {
  wordsByLine: Map<string, string[]>;
  /** For each word, the number of lines that have it. */
  words: Map<string, number>;
}

function indexJob(job: Job): Indexed {
  const wordsIn = (line: string): string[] => termsOf(line).filter((term) => !STOP_WORDS.has(term));
  const wordsByLine = new Map([...job.lines].map((line) => [line, wordsIn(line)]));
  return { ...job, wordsByLine, words: countBy([...wordsByLine.values()].flat()) };
}

type Keyed = Set<string> | Map<string, unknown>;

function inBoth(a: Keyed, b: Keyed): string[] {
  return a.size > b.size ? inBoth(b, a) : [...a.keys()].filter((key) => b.has(key));
}

function overlap(shared: number, sizeA: number, sizeB: number): number {
  return (2 * shared) / (sizeA + sizeB || 1);
}

/** Sentences that both have word for word may be a template, so the rest decides wherever each has enough of its own. */
function wordOverlap(a: Indexed, b: Indexed): number {
  const template = countBy(inBoth(a.lines, b.lines).flatMap((line) => a.wordsByLine.get(line) ?? []));
  const isOwn = ({ words }: Indexed, word: string): boolean => words.get(word) !== template.get(word);
  const countOwn = (job: Indexed): number =>
    job.words.size - [...template.keys()].filter((word) => !isOwn(job, word)).length;
  const shared = inBoth(a.words, b.words);
  const ownA = countOwn(a);
  const ownB = countOwn(b);
  if (Math.min(ownA, ownB) < MIN_TERMS) return overlap(shared.length, a.words.size, b.words.size);
  return overlap(shared.filter((word) => isOwn(a, word) && isOwn(b, word)).length, ownA, ownB);
}

function similarityOf(a: Indexed, b: Indexed): number {
  if (Math.min(a.words.size, b.words.size) < MIN_TERMS) return 0;
  const words = wordOverlap(a, b);
  if (a.files.size === 0 || b.files.size === 0) return words;
  const files = overlap(inBoth(a.files, b.files).length, a.files.size, b.files.size);
  return files === 0 ? words * 0.45 : words * 0.7 + files * 0.3;
}

/** The pairs that did the same job, most alike first. */
export function findAlike(jobs: readonly Job[]): Pair[] {
  const indexed = jobs.map(indexJob);
  return indexed
    .flatMap((a, at) =>
      indexed.slice(at + 1).map((b) => ({ a: a.id, b: b.id, similarity: Math.round(similarityOf(a, b) * 100) / 100 })),
    )
    .filter(({ similarity }) => similarity >= SAME_JOB)
    .sort((one, other) => other.similarity - one.similarity);
}
