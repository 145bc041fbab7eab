import type { CacheLifetime } from '../billing/request.ts';
import { parseRecord } from '../platform/files.ts';

/** What the client would have sent (`before`) against what it sent (`after`). A cost has nothing before. */
export interface LedgerRecord {
  /** The lever that lists this name says what the sizes mean. */
  event: string;
  charsBefore: number;
  charsAfter: number;
  tokensBefore: number;
  tokensAfter: number;
  /** The program or tool, never an argument. */
  label?: string;
  steps?: string[];
  /** The id of the original that was saved or read back, or `history-<pack>` for a look-up in a history file. */
  original?: string;
  /** The id of the shortened copy that was saved beside the original. */
  shortened?: string;
  requests?: number;
  model?: string;
  cacheLifetime?: CacheLifetime;
  /** Of the first request after a carry or a load: the tokens that stayed in the cache, or that a `memory` entry has counted. */
  tokensKept?: number;
  /** Of a look-up or a refetch after a carry: the context that only the carry made needed, as far as it was paid or credited. */
  requestTokens?: number;
  /** Of a refetch: what the model wrote in the requests that did nothing else. */
  outputTokens?: number;
  /** The cache had expired when the carry or the requests were made, so it would have been written again anyway. */
  wasCold?: boolean;
}

export interface LedgerEntry extends LedgerRecord {
  version: 1;
  time: number;
  client: string;
  project: string;
  /** A hash that the entries of one agent in one conversation share. It tells how long a token stayed in context. */
  context?: string;
  /** In a subagent's entry, the `context` of the conversation that started it. */
  conversation?: string;
}

const LAST_TIME = /* @__PURE__ */ Date.UTC(9999, 0);

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isCountOrAbsent = (value: unknown): boolean => value === undefined || isCount(value);
const isTextOrAbsent = (value: unknown): boolean => value === undefined || typeof value === 'string';

function isEntry(entry: LedgerEntry | undefined): entry is LedgerEntry {
  return (
    entry?.version === 1 &&
    isCount(entry.time) &&
    entry.time < LAST_TIME &&
    isCount(entry.charsBefore) &&
    isCount(entry.charsAfter) &&
    isCount(entry.tokensBefore) &&
    isCount(entry.tokensAfter) &&
    isCountOrAbsent(entry.requests) &&
    isCountOrAbsent(entry.tokensKept) &&
    isCountOrAbsent(entry.requestTokens) &&
    isCountOrAbsent(entry.outputTokens) &&
    typeof entry.event === 'string' &&
    typeof entry.client === 'string' &&
    typeof entry.project === 'string' &&
    isTextOrAbsent(entry.context) &&
    isTextOrAbsent(entry.conversation) &&
    isTextOrAbsent(entry.label) &&
    isTextOrAbsent(entry.model) &&
    isTextOrAbsent(entry.original) &&
    isTextOrAbsent(entry.shortened) &&
    (entry.steps === undefined || (Array.isArray(entry.steps) && entry.steps.every(isTextOrAbsent)))
  );
}

/** Visits the entries in the lines that have the text `wanted`, and returns the number of lines that could not be read. */
export function parseLines(text: string, visit: (entry: LedgerEntry) => void, wanted = ''): number {
  let damaged = 0;
  for (const line of text.replaceAll('\r', '\n').split('\n')) {
    if (!line.includes(wanted)) continue;
    const entry = parseRecord<LedgerEntry>(line.trim());
    if (isEntry(entry)) visit(entry);
    else if (line.trim()) damaged++;
  }
  return damaged;
}
