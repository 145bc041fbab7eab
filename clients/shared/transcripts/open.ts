import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { ModelRequest } from '../../../hooks/billing/request.ts';
import type { LiveConversation } from '../../../hooks/conversation/conversation.ts';
import { type Entry, LINE, type Transcript } from '../../../hooks/history/model.ts';
import { readStart, statOf } from '../../../hooks/platform/files.ts';
import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { queryDatabase } from '../../../hooks/platform/sqlite.ts';
import { asText } from '../../../hooks/values.ts';
import { CLIENTS } from '../../registry.ts';
import type { Facts, Found, TranscriptReader } from './reader.ts';

export const READERS: readonly TranscriptReader[] = CLIENTS.flatMap(({ transcripts }) => transcripts ?? []);

export const readerOf = (client: string): TranscriptReader | undefined => READERS.find((one) => one.client === client);

/** A number outside a string, as far as a pattern can tell, that JavaScript might not write back the same. */
const FRAGILE_NUMBER = /[:,[] ?(?:-?\d{16}|-?\d{1,15}[.eE][\d+-]|-0)/;

const SQLITE_HEADER = 'SQLite format 3';

function isNeutral({ role, text, output, tool }: Row): boolean {
  if (role === 'tool') return output !== undefined || tool !== undefined;
  return role === 'compact' || (['user', 'assistant', 'note'].includes(asText(role)) && text !== undefined);
}

/** Search looks at lines as they are stored, so text is spelled there in one way: `é`, not `\u00e9`. */
function withPlainEscapes(line: string): string {
  return line.replace(/(?:\\u[\da-f]{4}){1,200}|\\./gi, (run) => JSON.stringify(JSON.parse(`"${run}"`)).slice(1, -1));
}

function* readNeutral(path: string, skipped: number[]): Generator<Entry> {
  for (const [row, line] of readJsonLines(path, skipped)) {
    const fragile = FRAGILE_NUMBER.test(line) && !line.includes('\n') && JSON.stringify(row) !== line;
    yield (fragile ? { ...row, [LINE]: withPlainEscapes(line) } : row) as unknown as Entry;
  }
}

const startOf = (path: string): string => readStart(path, 16)?.toString('latin1') ?? '';

function openDatabase(machine: Machine, path: string, id: string | undefined): Transcript {
  const tables = [...queryDatabase(machine, path, 'SELECT name FROM sqlite_master')].map(({ name }) => name);
  const able = READERS.filter(({ database }) => [database?.table].flat().some((table) => tables.includes(table)));
  const reader = able.find(({ database }) => database?.owns?.(machine, path)) ?? able[0];
  if (!reader?.database)
    throw new Error(`${path} is not a database of conversations. See: tersel packs --conversations`);
  const { client, database } = reader;
  const all = database.list(machine, path).sort((a, b) => b.time - a.time);
  const found = all.find((one) => id === undefined || one.id === id);
  if (!found) throw new Error(`${path} has no conversation${id ? ` ${id}` : 's'}. See: tersel packs --conversations`);
  return openFound(machine, { ...found, client });
}

/** Opens a conversation that has been listed, without listing its database again. */
export function openFound(machine: Machine, { client, id, path, cwd, time }: Found): Transcript {
  const reader = readerOf(client);
  if (!reader?.database) return openTranscript(machine, path, id);
  const { database } = reader;
  const facts: Facts = { client, id, cwd, time, requests: [], thinking: [], skipped: [] };
  const rows = (): Iterable<Row> => database.rows(machine, path, id);
  return Object.assign(facts, { records: reader.read({ path, facts, rows }) });
}

export class NoMessages extends Error {}

/** Opens any client's transcript, told by its content. In a database, `id` picks one; the default is the newest. */
export function openTranscript(machine: Machine, path: string, id?: string): Transcript {
  const stat = statOf(path);
  if (!stat?.isFile())
    throw new Error(`${path} is ${stat ? 'not a file' : 'missing'}. See: tersel packs --conversations`);
  const start = startOf(path);
  if (start.startsWith(SQLITE_HEADER)) return openDatabase(machine, path, id);
  if (start.startsWith('tersel pack '))
    throw new Error(`${path} is a pack already. To see it, run: tersel read ${path}`);
  const name = id ?? basename(path).replace(/\.jsonl?$/, '');
  const facts: Facts = { client: 'neutral', id: name, time: stat.mtimeMs, requests: [], thinking: [], skipped: [] };
  function* rows(): Generator<Row> {
    facts.skipped.length = 0;
    for (const [row] of readJsonLines(path, facts.skipped)) yield row;
  }
  const invalid: number[] = [];
  for (const [row] of readJsonLines(path, invalid)) {
    if (isNeutral(row)) return Object.assign(facts, { records: readNeutral(path, facts.skipped) });
    const reader = READERS.find(({ recognises }) => recognises(row));
    if (reader) return Object.assign(facts, { client: reader.client, records: reader.read({ path, facts, rows }) });
  }
  const cause = invalid.length > 0 ? ` (what starts on line ${invalid[0]} is not a valid JSON object)` : '';
  const known = READERS.map(({ client }) => client).join(', ');
  throw new NoMessages(
    `${path} ${stat.size ? 'has no line that is a message' : 'is empty'}${cause}. Give a transcript of ${known}, or one JSON record a line such as {"role":"user","text":"hello"}.`,
  );
}

/** Nothing, where only the conversation's records tell of its requests. */
export function readBilled(machine: Machine, { client, path, id }: Found, skipped: number[]): ModelRequest[] {
  const reader = readerOf(client);
  const database = reader?.database && startOf(path).startsWith(SQLITE_HEADER) ? reader.database : undefined;
  return database?.readBilled?.(machine, path, id) ?? reader?.readBilled?.(path, skipped) ?? [];
}

/** The conversation that a hook is working for. A client can be told to keep no record of it. */
export function openConversation(
  conversation: Pick<LiveConversation, 'machine' | 'client' | 'id' | 'transcript'>,
): Transcript | undefined {
  const { machine, client, id, transcript } = conversation;
  const reader = readerOf(client);
  const path = transcript ?? (reader?.database && reader.find(machine).find((one) => one.id === id)?.path);
  return path && existsSync(path) ? openTranscript(machine, path, id) : undefined;
}
