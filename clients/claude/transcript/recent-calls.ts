import { closeSync, openSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hashText } from '../../../hooks/compress/hash.ts';
import { ifPresent, parseRecord, readStored, writePrivate } from '../../../hooks/platform/files.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { DAY_MS } from '../../../hooks/platform/time.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { type Found, findFiles } from '../../shared/transcripts/reader.ts';
import { ALL_DEFERRABLE } from '../deferrable.ts';
import { stateFile } from '../home.ts';
import { SHORT_TEXTS } from '../short-texts.ts';

/**
 * Which deferrable tools, bundled skills and bundled agents the user's transcripts have called lately. Those can be
 * gigabytes, so an index says how far each has been read, and only what was appended since is read.
 */

const RECENT_MS = 30 * DAY_MS;
const TOOLS = [...Object.keys(ALL_DEFERRABLE), ...SHORT_TEXTS.flatMap(({ use }) => use ?? [])];

interface Index {
  /** The tools that were looked for. With other tools, everything is read again. */
  tools: string;
  /** When each tool was last called, in milliseconds. */
  lastCalls: Record<string, unknown>;
  /** By the hash of a conversation's path, and then by file name: the bytes read of it and of its subagents. */
  read: Record<string, unknown>;
}

type File = Omit<Found, 'client'>;

const CHUNK_BYTES = 2 ** 20;
const NEWLINE = 10;
/** Quotes are everywhere in JSON, so the search is several times faster without the opening one. */
const CALL = Buffer.from('tool_use"');
/** A call's name stands this near to its type. */
const NAME_WITHIN_BYTES = 160;
const NAMED = new RegExp(`"(?:${TOOLS.join('|')}|Skill|Agent)"`);

function usesOf({ name, input }: Row): string[] {
  const { skill, subagent_type: agent = 'general-purpose' } = asFields(input);
  return [asText(name), name === 'Agent' ? `agent:${agent}` : `skill:${asText(skill).replace(/^\//, '')}`];
}

function noteUse({ lastCalls }: Index, name: string, time: number): void {
  if (TOOLS.includes(name)) lastCalls[name] = Math.max(time, Number(lastCalls[name]) || 0);
}

/** Only a row of the model's counts. A tool's definition, or a file that quotes a call, does not. */
function noteCalls(index: Index, file: File, line: string): void {
  const row = parseRecord<Row>(line.trim());
  if (row?.type !== 'assistant') return;
  const time = Date.parse(asText(row.timestamp)) || file.time;
  const calls = asRows(asFields(row.message).content).filter(({ type }) => type === 'tool_use');
  for (const name of calls.flatMap(usesOf)) noteUse(index, name, time);
}

function searchLines(index: Index, file: File, lines: Buffer): void {
  for (let at = lines.indexOf(CALL); at >= 0; at = lines.indexOf(CALL, at + 1)) {
    const near = lines.toString('latin1', Math.max(0, at - NAME_WITHIN_BYTES), at + NAME_WITHIN_BYTES);
    if (!NAMED.test(near)) continue;
    const start = lines.lastIndexOf(NEWLINE, at) + 1;
    at = lines.indexOf(NEWLINE, at) + 1 || lines.length;
    noteCalls(index, file, lines.toString('utf8', start, at));
    at--;
  }
}

/** A pass over the transcripts. Its buffer grows to hold the longest line. */
interface Reading {
  index: Index;
  deadline: number;
  buffer: Buffer;
}

/** Reads on from where the last pass stopped, and says whether it reached the end in time. */
function readOn(reading: Reading, file: File, offsets: Record<string, unknown>): boolean {
  const name = basename(file.path);
  const known = offsets[name];
  if (known === file.bytes) return true;
  const descriptor = ifPresent(() => openSync(file.path, 'r'));
  if (descriptor === undefined) return true;
  // A file that has shrunk was written anew.
  let offset = Number.isInteger(known) && Number(known) < file.bytes ? Math.max(0, Number(known)) : 0;
  try {
    while (Date.now() < reading.deadline) {
      const { buffer } = reading;
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
      const wholeLines = chunk.lastIndexOf(NEWLINE) + 1;
      const isLast = chunk.length < buffer.length;
      if (wholeLines === 0 && !isLast) reading.buffer = Buffer.allocUnsafe(2 * buffer.length);
      searchLines(reading.index, file, isLast ? chunk : chunk.subarray(0, wholeLines));
      // A last line without its end may still be being written, so the next pass reads it again.
      offset += wholeLines;
      offsets[name] = offset;
      if (isLast) return true;
    }
    return false;
  } finally {
    closeSync(descriptor);
  }
}

/** A subagent's work ends in its parent's file, so its folder is listed only when that has grown. */
function readConversation(reading: Reading, file: File, offsets: Record<string, unknown>): boolean {
  if (offsets[basename(file.path)] === file.bytes) return true;
  const subagents = findFiles(join(file.path.replace(/\.jsonl$/, ''), 'subagents'), 2, /\/(agent-[^/]+)\.jsonl$/);
  return [...subagents, file].every((one) => readOn(reading, one, offsets));
}

function indexPath(machine: Machine, root: string): string {
  return ownPath(machine, 'state', 'tool-calls', `claude-${hashText(root)}.json`);
}

/** The index is only a cache, so a damaged one is made anew. */
function loadIndex(path: string): Index {
  const tools = TOOLS.join();
  const stored = readStored(path);
  const { lastCalls, read } = stored.version === 1 && stored.tools === tools ? stored : asFields(undefined);
  return { tools, lastCalls: { ...asFields(lastCalls) }, read: asFields(read) };
}

/** Brings the index up to date with the transcripts under `root`. `undefined` if the time ran out first. */
function readNewRows(index: Index, machine: Machine, root: string, maxMs: number): string[] | undefined {
  // A skill that the user types leaves no call, but the client counts it.
  const { skillUsage } = readStored(stateFile(machine));
  for (const [name, usage] of Object.entries(asFields(skillUsage)))
    noteUse(index, `skill:${name}`, Number(asFields(usage).lastUsedAt) || 0);
  const now = Date.now();
  const reading = { index, deadline: now + maxMs, buffer: Buffer.allocUnsafe(CHUNK_BYTES) };
  const files = findFiles(join(root, 'projects'), 1, /\/([^/]+)\.jsonl$/).filter(({ time }) => now - time < RECENT_MS);
  const earlier = index.read;
  let isComplete = true;
  index.read = {};
  for (const file of files) {
    const key = hashText(file.path);
    const offsets = { ...asFields(earlier[key]) };
    index.read[key] = offsets;
    isComplete &&= readConversation(reading, file, offsets);
  }
  return isComplete ? TOOLS.filter((tool) => now - Number(index.lastCalls[tool]) < RECENT_MS) : undefined;
}

/** The tools called in the last 30 days, or `undefined` if the time ran out. Either way, what was read is kept. */
export function updateRecentCalls(machine: Machine, root: string, maxMs: number): string[] | undefined {
  const path = indexPath(machine, root);
  const index = loadIndex(path);
  const called = readNewRows(index, machine, root, maxMs);
  if (Object.keys(index.read).length > 0) writePrivate(path, JSON.stringify({ version: 1, ...index }));
  return called;
}

/** The same, however long it takes, and without writing anything. */
export function findRecentCalls(machine: Machine, root: string): string[] {
  return readNewRows(loadIndex(indexPath(machine, root)), machine, root, Number.POSITIVE_INFINITY) ?? [];
}
