import type { Conversation } from '../../../hooks/conversation/conversation.ts';
import type { Transcript } from '../../../hooks/history/model.ts';
import { withEarlierRecords } from '../../../hooks/packs/continuation.ts';
import { assertNotForgotten, findPackIfAny, isForgotten, type Listed, listPacks } from '../../../hooks/packs/folder.ts';
import { type History, historyOf } from '../../../hooks/packs/load.ts';
import { firstRequestOf, type Source, sourceOfPack } from '../../../hooks/packs/search.ts';
import { type Machine, projectRoot } from '../../../hooks/platform/machine.ts';
import { findTranscripts, isInProject, locateTranscript, pickById, resolveTranscript } from './find.ts';
import { NoMessages, openFound, openTranscript, readBilled } from './open.ts';
import type { Found } from './reader.ts';

/** All past work on the machine, packed or not. */

/** Longer than a pack's id, so that neither is taken for the other. */
export const MIN_NAME_CHARS = 8;

/** An id stands for the newest file that has it, so an older one goes by its path. */
function shortestName({ id, path }: Found, all: readonly Found[]): string {
  if (all.find((other) => other.id === id)?.path !== path) return path;
  for (let length = MIN_NAME_CHARS; length < id.length; length += 5) {
    const start = id.slice(0, length);
    if (all.every((other) => other.id === id || !other.id.startsWith(start))) return start;
  }
  return id;
}

/** Its records have the numbers that a pack of it would give them. */
function readHistory(machine: Machine, transcript: Transcript, id: string, file: string): History {
  return historyOf(machine, withEarlierRecords(machine, transcript), { id, file });
}

/** The pack of a conversation whose client has deleted it, by the conversation's id or the start of that. */
export function findOutliving(machine: Machine, name: string): Listed | undefined {
  if (name.length < MIN_NAME_CHARS) return undefined;
  const packs = [...listPacks(machine), ...listPacks(machine, 'archive')];
  const named = packs.filter(({ header }) => header?.conversation.startsWith(name));
  if (named.length === 0 || findTranscripts(machine).some(({ id }) => id.startsWith(name))) return undefined;
  return pickById(named, name, ({ header }) => header?.conversation);
}

/** The file of the pack that a name means, unless it means a transcript. */
export function findPackNamed(machine: Machine, name: string): string | undefined {
  return findPackIfAny(machine, name) ?? findOutliving(machine, name)?.file;
}

/** A conversation by its id, the start of one, or its file. */
export function openHistory(machine: Machine, name: string, warn?: (message: string) => void): History {
  const found = locateTranscript(machine, name, warn);
  if (typeof found === 'string') return readHistory(machine, openTranscript(machine, found), name, found);
  assertNotForgotten({ machine, ...found });
  return readHistory(machine, openFound(machine, found), found.id, found.path);
}

/** A client may leave a file for a conversation in which nothing was ever said. */
function openIfSpoken(machine: Machine, found: Found): Transcript {
  try {
    return openFound(machine, found);
  } catch (error) {
    if (!(error instanceof NoMessages)) throw error;
    return { ...found, requests: [], skipped: [], records: [] };
  }
}

/** Each conversation once, newest first: as its pack where that is up to date, and else as its client has it. */
export function findPast(machine: Machine, everywhere: boolean, warn?: (message: string) => void): Source[] {
  const packs = listPacks(machine);
  const found = findTranscripts(machine, warn).filter((one) => !isForgotten({ machine, ...one }));
  const keyOf = (client: string, id: string): string => `${client} ${id}`;
  const packedAt = new Map<string, number>();
  for (const { header } of [...packs, ...listPacks(machine, 'archive')])
    if (header?.trimmed === 0) packedAt.set(keyOf(header.client, header.conversation), header.packed);
  const unpacked = found.filter(({ client, id, time }) => time > (packedAt.get(keyOf(client, id)) ?? 0));
  const transcripts = unpacked.filter((one) => everywhere || isInProject(machine, one));
  const outdated = new Set(transcripts.map(({ client, id }) => keyOf(client, id)));
  const project = projectRoot(machine);
  return [
    ...packs
      .filter(({ header }) => everywhere || header?.project === project)
      .map(sourceOfPack)
      .filter(({ client, id }) => !outdated.has(keyOf(client, id))),
    ...transcripts.map((one) => ({
      ...one,
      open: () => readHistory(machine, openIfSpoken(machine, one), shortestName(one, found), one.path),
    })),
  ].sort((a, b) => b.time - a.time);
}

/** A client also writes to a transcript when it is resumed or cleared, so the time of its last request counts. */
function lastWorkedOn(machine: Machine, sources: Source[]): Source | undefined {
  const transcripts = findTranscripts(machine);
  let last: { source: Source; time: number } | undefined;
  for (const source of sources) {
    if (last && source.time <= last.time) break;
    if (!firstRequestOf(source.open())) continue;
    const found = transcripts.find(({ client, id }) => client === source.client && id === source.id);
    const time = (found && readBilled(machine, found, []).at(-1)?.time) ?? source.time;
    if (!last || time > last.time) last = { source, time };
  }
  return last?.source;
}

/** What `/carry <name>` means: a pack's file, or a transcript. `last` is the project's newest but for the one that asks. */
export function findOther({ machine, client, id }: Conversation, name: string): string | Transcript {
  if (name !== 'last') return findPackNamed(machine, name) ?? resolveTranscript(machine, name);
  const others = findPast(machine, false).filter((one) => one.client !== client || one.id !== id);
  const last = lastWorkedOn(machine, others);
  if (!last) throw new Error('this project has no other conversation. To find one, run: tersel search --all "words"');
  return last.path.endsWith('.pack') ? last.path : openFound(machine, last);
}
