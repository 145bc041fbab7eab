import { basename, dirname, join, resolve } from 'node:path';
import { cwdOf, findTranscripts, locateTranscript } from '../../../clients/shared/transcripts/find.ts';
import { openFound, openTranscript, READERS, readerOf } from '../../../clients/shared/transcripts/open.ts';
import { type Found, findFiles, type Opening } from '../../../clients/shared/transcripts/reader.ts';
import { modelRequest, splitContext } from '../../../hooks/billing/request.ts';
import type { Transcript } from '../../../hooks/history/model.ts';
import { readText } from '../../../hooks/platform/encoding.ts';
import { errorText, statOf } from '../../../hooks/platform/files.ts';
import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import { parseObject } from '../../../hooks/platform/jsonc/parse.ts';
import { type Machine, projectRoot } from '../../../hooks/platform/machine.ts';
import { asText, valueAt } from '../../../hooks/values.ts';
import { allows } from '../figures.ts';
import { type Readable, readUsage, type Usage } from './usage.ts';

export type Warn = (message: string) => void;

/** One transcript, of a conversation or of a subagent. `client` is the client whose format it has. */
export interface Log extends Readable, Omit<Opening, 'id'> {
  /** What messages and `--json` call it. */
  name: string;
  /** The name of the project's folder, as the ledger has it. */
  project?: string;
  /** Its kept totals are up to date. */
  isKept?: boolean;
  /** Only those are left of it, so it cannot be opened. */
  isGone?: boolean;
  readUsage: (isFlat?: boolean) => Usage;
}

/** A transcript's file, or its part of a database. */
export interface Source extends Pick<Found, 'path' | 'time' | 'bytes'> {
  found?: Found;
}

const FOLDER_DEPTH = 4;

/** Context tokens, output tokens and, where they were logged, the context tokens read from the cache. */
type Counts = (number | null)[] | null;

const isCounts = (one: unknown): one is Counts =>
  one === null ||
  (Array.isArray(one) && one.every((count) => count === null || (Number.isFinite(count) && count >= 0)));

function usageBeside(path: string, tables: Map<string, unknown>): Log['beside'] {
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

export function projectName(machine: Machine, cwd: string): string {
  return basename(projectRoot({ ...machine, cwd }));
}

function sourceAt(path: string): Source {
  const { mtimeMs = 0, size = 0 } = statOf(path) ?? {};
  return { path, time: mtimeMs, bytes: size };
}

const sourceOf = (found: Found): Source => ({ path: found.path, time: found.time, bytes: found.bytes, found });

export function openSource(machine: Machine, { path, found }: Source): Transcript {
  return found ? openFound(machine, found) : openTranscript(machine, path);
}

/** Reads no more than the first lines. */
export function logAt(machine: Machine, source: Source, more?: (client: string) => Partial<Log>): Log {
  const { path, bytes, found } = source;
  const open = (): Transcript => openSource(machine, source);
  const transcript = open();
  const { client, time } = transcript;
  const opening = readerOf(client)?.readOpening?.(path, rowsOf(path));
  const id = opening?.id || transcript.id;
  const cwd = cwdOf({ path, cwd: found?.cwd ?? transcript.cwd });
  const place = { ...opening, client, id, path, time, bytes, project: cwd && projectName(machine, cwd) };
  const log = { ...place, name: `${client} ${id}`, isNamed: false, open, ...more?.(client) };
  return { ...log, readUsage: (isFlat) => readUsage(machine, log, isFlat) };
}

function warnOfCompressed(files: readonly Omit<Found, 'client'>[], warn: Warn, keptIds?: Set<string>): void {
  const unread = files.filter(({ id, path }) => !keptIds?.has(id) && !statOf(path.replace(/\.zst$/, '')));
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

function logsAt(machine: Machine, sources: readonly Source[], warn: Warn): Log[] {
  return sources.flatMap((source) => orPassOver(false, warn, () => logAt(machine, source)) ?? []);
}

/** Every transcript on the machine of these clients, or of all if none is given. The newest conversation is first. */
export function findSources(machine: Machine, clients: readonly string[], warn: Warn, keptIds?: Set<string>): Source[] {
  const found = findTranscripts(machine, warn).filter(({ client }) => allows(clients, client));
  const readers = READERS.filter(({ client }) => allows(clients, client));
  const subagents = readers.flatMap((reader) => orPassOver(false, warn, () => reader.subagents?.find(machine)) ?? []);
  for (const reader of readers)
    orPassOver(false, warn, () => warnOfCompressed(reader.findCompressed?.(machine) ?? [], warn, keptIds));
  return [...found.map(sourceOf), ...subagents.map(sourceAt)];
}

export function findLogs(machine: Machine, clients: readonly string[], warn: Warn): Log[] {
  return logsAt(machine, findSources(machine, clients, warn), warn);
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
    const log = logAt(machine, sourceAt(path), (client) => ({
      name: basename(path),
      isNamed: true,
      beside: client === 'neutral' ? usageBeside(path, tables) : undefined,
    }));
    const subagents = readerOf(log.client)?.subagents?.of(path) ?? [];
    return [log, ...logsAt(machine, subagents.map(sourceAt), warn)];
  };
  const ofFound = (found: Found): Log[] => {
    const log = logAt(machine, sourceOf(found));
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
