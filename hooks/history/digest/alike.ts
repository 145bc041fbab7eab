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

/** Every job is compared with every other, so its lines, words and files are numbers that can index an array. */
interface Indexed {
  id: string;
  lines: { line: number; words: number[] }[];
  /** Each word with the number of lines that have it. */
  words: { word: number; lines: number }[];
  files: number[];
}

function indexJob({ id, lines, files }: Job, numberOf: (key: string) => number): Indexed {
  const split = [...lines].map((line) => ({
    line: numberOf(`line ${line}`),
    words: termsOf(line)
      .filter((term) => !STOP_WORDS.has(term))
      .map(numberOf),
  }));
  const counts = countBy(split.flatMap(({ words }) => words));
  return {
    id,
    lines: split,
    words: Array.from(counts, ([word, lines]) => ({ word, lines })),
    files: [...files].map((file) => numberOf(`file ${file}`)),
  };
}

/** Arrays that are indexed by those numbers. */
interface Tables {
  /** How often the first job of a pair has each line, word and file. */
  inFirst: Int32Array;
  /** How many of the lines that both jobs share have each word. It is all zeros between comparisons. */
  inTemplate: Int32Array;
}

function overlap(shared: number, sizeA: number, sizeB: number): number {
  return (2 * shared) / (sizeA + sizeB || 1);
}

/** Sentences that both have word for word may be a template, so the rest decides wherever each has enough of its own. */
function wordOverlap(a: Indexed, b: Indexed, { inFirst, inTemplate }: Tables): number {
  for (const { line, words } of b.lines) if (inFirst[line]) for (const word of words) (inTemplate[word] as number)++;
  let shared = 0;
  let sharedOwn = 0;
  let ownA = a.words.length;
  let ownB = b.words.length;
  for (const { word, lines } of b.words) {
    if (!inFirst[word]) continue;
    const isOwnOfA = inFirst[word] !== inTemplate[word];
    const isOwnOfB = lines !== inTemplate[word];
    inTemplate[word] = 0;
    shared++;
    if (!isOwnOfA) ownA--;
    if (!isOwnOfB) ownB--;
    if (isOwnOfA && isOwnOfB) sharedOwn++;
  }
  if (Math.min(ownA, ownB) < MIN_TERMS) return overlap(shared, a.words.length, b.words.length);
  return overlap(sharedOwn, ownA, ownB);
}

function similarityOf(a: Indexed, b: Indexed, tables: Tables): number {
  if (a.files.length === 0 || b.files.length === 0) return wordOverlap(a, b, tables);
  const files = overlap(b.files.filter((file) => tables.inFirst[file]).length, a.files.length, b.files.length);
  return files === 0 ? 0 : wordOverlap(a, b, tables) * 0.7 + files * 0.3;
}

/** The pairs that did the same job, most alike first. */
export function findAlike(jobs: readonly Job[]): Pair[] {
  const numbers = new Map<string, number>();
  const numberOf = (key: string): number => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  const indexed = jobs.map((job) => indexJob(job, numberOf)).filter(({ words }) => words.length >= MIN_TERMS);
  const inFirst = new Int32Array(numbers.size);
  const tables = { inFirst, inTemplate: new Int32Array(numbers.size) };
  const pairs: Pair[] = [];
  for (const [at, a] of indexed.entries()) {
    inFirst.fill(0);
    for (const { line } of a.lines) inFirst[line] = 1;
    for (const { word, lines } of a.words) inFirst[word] = lines;
    for (const file of a.files) inFirst[file] = 1;
    for (const b of indexed.slice(at + 1)) {
      const similarity = Math.round(similarityOf(a, b, tables) * 100) / 100;
      if (similarity >= SAME_JOB) pairs.push({ a: a.id, b: b.id, similarity });
    }
  }
  return pairs.sort((one, other) => other.similarity - one.similarity);
}

export interface Group {
  ids: string[];
  /** That of the two which are least alike. */
  similarity: number;
}

/** Groups in which every two are alike, so that a chain of resemblances does not join different jobs. */
export function groupAlike(pairs: readonly Pair[]): Group[] {
  const likes = new Map<string, Map<string, number>>();
  const likesOf = (id: string) => likes.get(id) ?? (likes.set(id, new Map()).get(id) as Map<string, number>);
  for (const { a, b, similarity } of pairs) {
    likesOf(a).set(b, similarity);
    likesOf(b).set(a, similarity);
  }
  const groups: Group[] = [];
  for (const [id, own] of likes) {
    const group = groups.find(({ ids }) => ids.every((other) => own.has(other)));
    if (group) {
      group.similarity = Math.min(group.similarity, ...group.ids.map((other) => own.get(other) ?? 0));
      group.ids.push(id);
    } else groups.push({ ids: [id], similarity: 1 });
  }
  return groups.filter(({ ids }) => ids.length > 1);
}
