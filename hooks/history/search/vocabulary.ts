import type { Numbered } from '../model.ts';
import type { Query } from './match.ts';
import { searchedText } from './search.ts';

/**
 * Tells which conversations are worth reading for a query. The records are dealt into 32 lots, and each word has a bit
 * for every lot that holds it. Words that share no bit are never in one record.
 */
export interface Vocabulary {
  /** Every word once, in lower case, each followed by a space. */
  words: string;
  /** For each word: where the next one starts, and its lots. */
  ends: Uint32Array;
  lots: Uint32Array;
  /** A Bloom filter of the joints between words, which tells whether a phrase can occur. */
  joints: Uint8Array;
}

/** What the user and the assistant said goes into the first half of the lots, and the rest into the second. */
export const LOTS = 32;
const HALF = LOTS / 2;
const SAID = 2 ** HALF - 1;

/** A joint is what stands between two words, with this much of each. */
const JOINT_CHARS = 4;
const PROBES = 3;

const isWordCode = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 48 && code <= 57) || code > 127;

function hashOf(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** `text` is in lower case. A joint is given as its hash. */
function scan(text: string, onWord: (word: string) => void, onJoint: (joint: number) => void): void {
  let jointStart = -1;
  for (let start = 0; start < text.length; start++) {
    let end = start;
    while (end < text.length && isWordCode(text.charCodeAt(end))) end++;
    if (end === start) continue;
    onWord(text.slice(start, end));
    if (jointStart >= 0) onJoint(hashOf(text, jointStart, Math.min(end, start + JOINT_CHARS)));
    jointStart = Math.max(start, end - JOINT_CHARS);
    start = end;
  }
}

/** Sets a joint's bits if asked to, and says whether all were set before. */
function probe(joints: Uint8Array, joint: number, adds: boolean): boolean {
  let isKnown = true;
  let hash = joint;
  for (let turn = 0; turn < PROBES; turn++) {
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    const at = (hash >>> 3) % joints.length;
    const bit = 1 << (hash & 7);
    const byte = joints[at] as number;
    isKnown &&= (byte & bit) !== 0;
    if (adds) joints[at] = byte | bit;
  }
  return isKnown;
}

export function vocabularyOf(records: Iterable<Numbered>): Vocabulary {
  let said = 0;
  const texts = Array.from(records, ([index, entry]) => {
    const lot = entry.role === 'user' || entry.role === 'assistant' ? said++ % HALF : HALF + (index % HALF);
    return { bit: 1 << lot, text: searchedText(entry).toLowerCase() };
  });
  // One bit for each character leaves about a dozen for each different joint.
  const joints = new Uint8Array(8 + Math.ceil(texts.reduce((chars, { text }) => chars + text.length, 0) / 8));
  const places = new Map<string, number>();
  const lots: number[] = [];
  for (const { bit, text } of texts) {
    const addWord = (word: string): void => {
      const place = places.get(word);
      if (place === undefined) places.set(word, lots.push(bit) - 1);
      else lots[place] = (lots[place] as number) | bit;
    };
    scan(text, addWord, (joint) => probe(joints, joint, true));
  }
  const words = [...places.keys()];
  let end = 0;
  const ends = words.map((word) => (end += word.length + 1));
  return { words: `${words.join(' ')} `, ends: new Uint32Array(ends), lots: new Uint32Array(lots), joints };
}

/** The lots in which a text may occur, and those in which all of its words occur whole. */
interface Occurrence {
  somehow: number;
  whole: number;
}

function findWord({ words, ends, lots }: Vocabulary, word: string): Occurrence {
  const found = { somehow: 0, whole: 0 };
  let place = 0;
  for (let at = words.indexOf(word); at >= 0; at = words.indexOf(word, ends[place])) {
    while ((ends[place] as number) <= at) place++;
    found.somehow |= lots[place] as number;
    if ((ends[place] as number) - (ends[place - 1] ?? 0) === word.length + 1) found.whole = lots[place] as number;
  }
  return found;
}

/** What a conversation's vocabulary says of a query. */
export interface Prospect {
  /** 2 if the whole query may occur as whole words, 1 if it may occur within longer ones, and else 0. */
  phrase: number;
  /** It may occur in what the user or the assistant said. */
  isSaid: boolean;
  /** For each of the query's terms, its lots. */
  terms: number[];
}

export function prospectOf(vocabulary: Vocabulary, query: Query): Prospect {
  const known = new Map<string, Occurrence>();
  const find = (text: string): Occurrence => {
    const found = { somehow: ~0, whole: ~0 };
    const narrow = (word: string): void => {
      if (found.somehow === 0) return;
      const { somehow, whole } = known.get(word) ?? findWord(vocabulary, word);
      known.set(word, { somehow, whole });
      found.somehow &= somehow;
      found.whole &= whole;
    };
    scan(text, narrow, (joint) => {
      if (!probe(vocabulary.joints, joint, false)) found.somehow = 0;
    });
    return { somehow: found.somehow, whole: found.whole & found.somehow };
  };
  const spellings = query.respelled.map(find);
  const somehow = spellings.reduce((lots, one) => lots | one.somehow, 0);
  const whole = spellings.reduce((lots, one) => lots | one.whole, 0);
  return {
    phrase: Number(somehow !== 0) + Number(whole !== 0),
    isSaid: ((whole || somehow) & SAID) !== 0,
    terms: query.terms.map((term) => find(term).somehow),
  };
}

export function countLots(lots: number): number {
  return (lots >>> 0).toString(2).replaceAll('0', '').length;
}

/** What was said is short, so words that share a lot there are more likely to share a record. */
const SAID_WEIGHT = 1.2;

/** The most that one record can have of a query's terms, each weighed by its rarity. */
export function promiseOf({ terms }: Prospect, rarity: readonly number[]): number {
  const weights = Array.from({ length: LOTS }, (_, lot) => {
    const weight = terms.reduce((sum, lots, at) => sum + ((lots >>> lot) & 1) * (rarity[at] ?? 0), 0);
    return lot < HALF ? SAID_WEIGHT * weight : weight;
  });
  return Math.max(...weights);
}
