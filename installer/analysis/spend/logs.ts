import { basename, dirname, join, resolve } from 'node:path';
import { cwdOf, findTranscripts, locateTranscript } from '../../../clients/shared/transcripts/find.ts';
import { openFound, openTranscript, READERS, readBilled, readerOf } from '../../../clients/shared/transcripts/open.ts';
import type { Opening } from '../../../clients/shared/transcripts/reader.ts';
import { type Found, findFiles } from '../../../clients/shared/transcripts/reader.ts';
import { type ModelRequest, modelRequest, splitContext } from '../../../hooks/billing/request.ts';
import type { Transcript } from '../../../hooks/history/model.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { errorText, statOf } from '../../../hooks/platform/files.ts';
import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import { parseObject } from '../../../hooks/platform/jsonc/parse.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { asText, valueAt } from '../../../hooks/values.ts';
import type { RequestLog } from './steps.ts';

export type Warn = (message: string) => void;

/** The neutral format holds no usage, client or model, so those may be in a `usage.json` beside the file. */
interface Beside extends Omit<RequestLog, 'pricing'> {
  agent?: string;
}

/** One transcript, of a conversation or of a subagent. `client` is the client whose format it has. */
export interface Log extends Found, Omit<Opening, 'id'> {
  /** What messages and `--json` call it. */
  name: string;
  /** The user asked for this one, so a failure to read it is an error. */
  isNamed: boolean;
  beside?: Beside;
  open: () => Transcript;
  readBilled: (skipped: number[]) => ModelRequest[];
}

const FOLDER_DEPTH = 4;

/** Context tokens, output tokens and, where they were logged, the context tokens read from the cache. */
type Counts = (number | null)[] | null;

const isCounts = (one: unknown): one is Counts =>
  one === null ||
  (Array.isArray(one) && one.every((count) => count === null || (Number.isFinite(count) && count >= 0)));

function usageBeside(path: string, tables: Map<string, unknown>): Beside | undefined {
  const file = join(dirname(path), 'usage.json');
  if (!tables.has(file)) tables.set(file, parseObject(file, readText(file) ?? ''));
  const entry = valueAt(tables.get(file), [basename(path)]);
  if (entry === undefined) return undefined;
  const usage = (Array.isArray(entry) ? entry : valueAt(entry, ['usage'])) ?? [];
  const text = (key: string): string | undefined => asText(valueAt(entry, [key])) || undefined;
  if (!Array.isArray(usage) || !usage.every(isCounts))
    throw new Error(
      `${file}: the usage of "${basename(path)}" is not a list of [context, output] token counts. Fix or remove it.`,
    );
  const requests = usage.map((counts) => {
    const [context, output, cacheRead] = counts ?? [];
    return modelRequest({ tokens: splitContext({ context, output, cacheRead }) });
  });
  const lacksCacheCounts = !usage.some((counts) => typeof counts?.[2] === 'number');
  return { requests, lacksCacheCounts, agent: text('agent'), model: text('model') };
}

function* rowsOf(path: string): Generator<Row> {
  for (const [row] of readJsonLines(path)) yield row;
}

/** Reads no more than the first lines. */
function logAt(machine: Machine, path: string, found?: Found): Log {
  const open = (): Transcript => (found ? openFound(machine, found) : openTranscript(machine, path));
  const transcript = open();
  const { client, time } = transcript;
  const opening = readerOf(client)?.readOpening?.(path, rowsOf(path));
  const id = opening?.id || transcript.id;
  const bytes = found?.bytes ?? statOf(path)?.size ?? 0;
  const cwd = cwdOf({ path, cwd: found?.cwd ?? transcript.cwd });
  const log = { ...opening, client, id, path, time, bytes, cwd, name: `${client} ${id}`, isNamed: false };
  return { ...log, open, readBilled: (skipped) => readBilled(machine, log, skipped) };
}

function warnOfCompressed(files: readonly Pick<Found, 'path'>[], warn: Warn): void {
  const unread = files.filter(({ path }) => !statOf(path.replace(/\.zst$/, '')));
  if (unread[0])
    warn(`left out ${unread.length} compressed transcript(s). To count one, run: zstd -d ${unread[0].path}`);
}

/** A transcript that was named must be readable. One that was only found is passed over with a warning. */
export function orPassOver<T>(isNamed: boolean, warn: Warn, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isNamed) throw error;
    warn(`passed over: ${errorText(error)}`);
    return undefined;
  }
}

function subagentLogs(machine: Machine, paths: readonly string[], warn: Warn): Log[] {
  return paths.flatMap((path) => orPassOver(false, warn, () => logAt(machine, path)) ?? []);
}

/** Every transcript on the machine of these clients, or of all if none is given. The newest conversation is first. */
export function findLogs(machine: Machine, clients: readonly string[], warn: Warn): Log[] {
  const isWanted = (client: string): boolean => clients.length === 0 || clients.includes(client);
  const logs = findTranscripts(machine, warn)
    .filter(({ client }) => isWanted(client))
    .flatMap((found) => orPassOver(false, warn, () => logAt(machine, found.path, found)) ?? []);
  const readers = READERS.filter(({ client }) => isWanted(client));
  const subagents = readers.flatMap((reader) => orPassOver(false, warn, () => reader.subagents?.find(machine)) ?? []);
  for (const reader of readers)
    orPassOver(false, warn, () => warnOfCompressed(reader.findCompressed?.(machine) ?? [], warn));
  return [...logs, ...subagentLogs(machine, subagents, warn)];
}

/** A client keeps its transcripts in a folder for each project or day. Those of subagents are added later. */
function filesIn(folder: string, warn: Warn): string[] {
  warnOfCompressed(findFiles(folder, FOLDER_DEPTH, /([^/]+)\.jsonl\.zst$/), warn);
  const within = (depth: number): string[] => findFiles(folder, depth, /([^/]+)\.jsonl$/).map(({ path }) => path);
  const own = within(0);
  const files = own.length > 0 ? own : within(FOLDER_DEPTH).filter((path) => basename(dirname(path)) !== 'subagents');
  if (files.length === 0)
    throw new Error(`${folder} has no .jsonl file. Name the transcripts, or the folder they are in.`);
  return files.sort();
}

/** Takes files, folders of them, or ids, and adds the transcripts of their subagents. */
export function namedLogs(machine: Machine, names: readonly string[], warn: Warn): Log[] {
  const tables = new Map<string, unknown>();
  const ofFile = (path: string): Log[] => {
    const log = logAt(machine, path);
    const subagents = readerOf(log.client)?.subagents?.of(path) ?? [];
    const beside = log.client === 'neutral' ? usageBeside(path, tables) : undefined;
    return [{ ...log, name: basename(path), isNamed: true, beside }, ...subagentLogs(machine, subagents, warn)];
  };
  const ofFound = (found: Found): Log[] => {
    const log = logAt(machine, found.path, found);
    // What is wrong with other conversations is no concern here.
    const others = findLogs(machine, [found.client], () => {});
    return [{ ...log, isNamed: true }, ...others.filter(({ parent }) => parent === log.id)];
  };
  return names.flatMap((name) => {
    const path = resolve(machine.cwd, name);
    // One empty file somewhere below a folder must not hide all the others.
    if (statOf(path)?.isDirectory())
      return filesIn(path, warn).flatMap((file) => orPassOver(dirname(file) === path, warn, () => ofFile(file)) ?? []);
    const found = locateTranscript(machine, name);
    return typeof found === 'string' ? ofFile(found) : ofFound(found);
  });
}
