import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelRequest } from '../../../hooks/billing/request.ts';
import type { Entry, Transcript } from '../../../hooks/history/model.ts';
import { ifPresent, statOf } from '../../../hooks/platform/files.ts';
import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { asRows, asText } from '../../../hooks/values.ts';

/** A conversation in a client's store. */
export interface Found {
  client: string;
  id: string;
  path: string;
  time: number;
  /** In a database, of the conversation's own rows. */
  bytes: number;
  cwd?: string;
}

/** What a reader fills in as it goes. */
export type Facts = Omit<Transcript, 'records'>;

export interface Source {
  path: string;
  facts: Facts;
  /** Starts from the top each time. */
  rows: () => Iterable<Row>;
}

/** What the first lines of a transcript say about it. */
export interface Opening {
  id?: string;
  /** In a subagent's own file, the id of the conversation that started it. It is empty if that is not logged. */
  parent?: string;
  /** The id of the conversation whose requests this one starts with a copy of. */
  forkedFrom?: string;
}

export interface TranscriptReader {
  client: string;
  /** Whether a line of a file is this client's. */
  recognises: (row: Row) => boolean;
  read: (source: Source) => Iterable<Entry>;
  find: (machine: Machine) => Omit<Found, 'client'>[];
  /**
   * What was paid for, as against what was said: a rewound turn and a subagent's requests are here too. The numbers of
   * damaged lines go to `skipped`. Without this, the requests are those of the conversation's records.
   */
  readBilled?: (path: string, skipped: number[]) => ModelRequest[];
  readOpening?: (path: string, rows: Iterable<Row>) => Opening;
  /** The subagents' files that `find` leaves out: all on the machine, and those of one transcript. */
  subagents?: { find: (machine: Machine) => string[]; of: (path: string) => string[] };
  /** The transcripts that `find` leaves out because the client has compressed them. */
  findCompressed?: (machine: Machine) => Omit<Found, 'client'>[];
  /** The title that the client or its user gave a conversation. */
  readTitle?: (machine: Machine, found: Found) => unknown;
  /** The start of a five-hour window of quota is rounded down to this. The default is a minute. */
  windowStepMs?: number;
  /** The deferrable tools that the user has called lately. */
  findRecentCalls?: (machine: Machine) => string[];
  /** For a client that keeps its conversations in SQLite. */
  database?: {
    /** A table that tells its database from another client's, or several of which any does. */
    table: string | string[];
    /** Tells it from that of a client with the same tables. */
    owns?: (machine: Machine, path: string) => boolean;
    list: (machine: Machine, path: string) => Omit<Found, 'client'>[];
    rows: (machine: Machine, path: string, id: string) => Iterable<Row>;
    readBilled?: (machine: Machine, path: string, id: string) => ModelRequest[];
  };
}

/** The files at most `depth` folders down whose path matches `name`. Its first group is the conversation's id. */
export function findFiles(folder: string, depth: number, name: RegExp): Omit<Found, 'client'>[] {
  return (ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((item) => {
    const path = join(folder, item.name);
    const id = name.exec(path.replaceAll('\\', '/'))?.[1];
    const stat = id ? statOf(path) : undefined;
    if (id && stat?.isFile()) return [{ id, path, time: stat.mtimeMs, bytes: stat.size }];
    return depth > 0 && !item.isFile() ? findFiles(path, depth - 1, name) : [];
  });
}

/** The last line of a file that holds the text `cue` and is wanted. */
export function lastRowOf(path: string, cue: string, isWanted: (row: Row) => unknown): Row | undefined {
  return ifPresent(() => [...readJsonLines(path, [], [cue])].findLast(([row]) => isWanted(row))?.[0]);
}

/** A string, or the text among a list of parts. A picture leaves a note that it was there. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  const texts = asRows(content).map((part) => asText(part.text) || (/image/.test(asText(part.type)) ? '[image]' : ''));
  return texts.filter(Boolean).join('\n');
}

/** Several clients keep a call's arguments as a JSON string. */
export function parsedIfJson(value: unknown): unknown {
  try {
    return typeof value === 'string' && /^\s*[{[]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export function sum(...counts: unknown[]): number {
  return counts.reduce<number>((total, count) => total + (typeof count === 'number' ? count : 0), 0);
}

export function logThinking(facts: Facts, req: number, ...texts: unknown[]): void {
  const all = [facts.thinking?.[req], ...texts].map(asText).filter(Boolean);
  if (facts.thinking && all.length > 0) facts.thinking[req] = all.join('\n');
}
