import { readFileSync } from 'node:fs';
import type { ModelRequest } from '../../../hooks/billing/request.ts';
import { parseRecord, writePrivate } from '../../../hooks/platform/files.ts';
import { hashBytes } from '../../install/record/record.ts';
import type { Log } from './logs.ts';
import type { Usage } from './usage.ts';

/** The file that keeps one transcript's token counts. README.md in the folder above describes its three lines. */

export interface Summary
  extends Pick<Log, 'client' | 'id' | 'parent' | 'forkedFrom' | 'project' | 'time' | 'bytes'>,
    Omit<Usage, 'requests'> {
  /** The version of tersel that read the transcript. */
  readBy: string;
  /** For each of the transcript's files, a hash of its path, time and size when it was read. */
  stamps: string[];
  /** How many requests, at the start of the list, the transcript no longer had. */
  lost: number;
}

export interface Totals extends Summary {
  /** Parses them only when asked, since most runs need a part of a year's. */
  requests: () => ModelRequest[];
}

/** What many requests have in common. */
type Kind = Omit<ModelRequest, 'ids' | 'time' | 'tokens'>;
type StoredRequest = [
  kind: number,
  time: number | null,
  input: number,
  cacheWrite5m: number,
  cacheWrite1h: number,
  cacheRead: number,
  output: number,
  ids: string[],
];

function encode(requests: readonly ModelRequest[]): [Kind[], StoredRequest[]] {
  const kinds = new Map<string, number>();
  const rows = requests.map(({ model, agent, speed, isRegional, awaitsPerson, time, tokens, ids }): StoredRequest => {
    const kind = JSON.stringify({ model, agent: agent && 'subagent', speed, isRegional, awaitsPerson });
    const index = kinds.get(kind) ?? kinds.size;
    kinds.set(kind, index);
    const { input, cacheWrite5m, cacheWrite1h, cacheRead, output } = tokens;
    return [index, time ?? null, input, cacheWrite5m, cacheWrite1h, cacheRead, output, ids];
  });
  return [[...kinds.keys()].map((kind) => JSON.parse(kind)), rows];
}

function decode([kinds, rows]: [Kind[], StoredRequest[]]): ModelRequest[] {
  // Indexing is several times faster than destructuring in code that has not been optimised yet.
  return rows.map((row) => {
    const { model, agent, speed, isRegional, awaitsPerson } = kinds[row[0]] as Kind;
    const tokens = { input: row[2], cacheWrite5m: row[3], cacheWrite1h: row[4], cacheRead: row[5], output: row[6] };
    return { ids: row[7], time: row[1] ?? undefined, model, agent, speed, isRegional, awaitsPerson, tokens };
  });
}

export function writeTotals(path: string, summary: Summary, requests: readonly ModelRequest[]): void {
  const body = `${JSON.stringify(summary)}\n${JSON.stringify(encode(requests))}\n`;
  writePrivate(path, `${JSON.stringify({ version: 1, checksum: hashBytes(body) })}\n${body}`);
}

export function readTotals(path: string): Totals | 'damaged' {
  const bytes = readFileSync(path);
  const start = bytes.indexOf('\n') + 1;
  const { version = 0, checksum } =
    parseRecord<{ version?: number; checksum?: string }>(bytes.toString('utf8', 0, start)) ?? {};
  if (version > 1) throw new Error(`${path} was written by a newer tersel. Use that version or a later one.`);
  if (checksum !== hashBytes(bytes.subarray(start))) return 'damaged';
  const end = bytes.indexOf('\n', start);
  const summary: Summary = JSON.parse(bytes.toString('utf8', start, end));
  return { ...summary, requests: () => decode(JSON.parse(bytes.toString('utf8', end))) };
}
