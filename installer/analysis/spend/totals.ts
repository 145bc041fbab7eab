import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ModelRequest } from '../../../hooks/billing/request.ts';
import { hashText } from '../../../hooks/compress/hash.ts';
import { heardFolder } from '../../../hooks/conversation/heard.ts';
import { errorCode, pathsIn } from '../../../hooks/platform/files.ts';
import { removeDrafts } from '../../../hooks/platform/leftovers.ts';
import { type Machine, ownPath } from '../../../hooks/platform/machine.ts';
import { VERSION } from '../../install/program/program.ts';
import { recordPath } from '../../install/record/record.ts';
import { allows, entryOf } from '../figures.ts';
import { findSources, type Log, logAt, openSource, orPassOver, type Source, type Warn } from './logs.ts';
import { readTotals, type Summary, type Totals, writeTotals } from './totals-file.ts';
import type { Usage } from './usage.ts';

/** Joins the transcripts on the machine with the totals that are kept of them, which outlive them. */

const totalsFolder = (machine: Machine): string => ownPath(machine, 'state', 'spend');

/** A plugin that a client installed by itself has no record, but its hooks leave signs of life. */
export const isInstalled = (machine: Machine): boolean => [recordPath(machine), heardFolder(machine)].some(existsSync);

/** A transcript keeps its file of totals when it moves. */
function totalsPath(machine: Machine, { client, id, parent }: Log): string {
  return join(totalsFolder(machine), `${hashText(`${client} ${id} ${parent}`)}.jsonl`);
}

const stampOf = ({ path, found, time, bytes }: Source): string => hashText(`${path} ${found?.id} ${time} ${bytes}`);

/** What is known of one transcript. It can be in several files, as when its project's folder was copied. */
interface Known {
  path: string;
  kept?: Totals;
  fault?: 'damaged' | 'unreadable';
  files: Source[];
  /** Of a file that is new, has changed, or was last read by another version. */
  opened?: Log;
}

const inOrder = (requests: ModelRequest[]): ModelRequest[] => requests.sort((a, b) => (a.time ?? 0) - (b.time ?? 0));

/** The requests that were paid for but have left the transcript, as when a backup is restored or a turn is deleted. */
function lostFrom(kept: Totals, fresh: readonly ModelRequest[], bytes: number): ModelRequest[] {
  // The context of a reply that was still being written may have been corrected since.
  const hashOf = (id: string): string => id.slice(0, id.indexOf(' '));
  const outputs = new Map<string, number>();
  for (const { ids, tokens } of fresh)
    for (const id of ids.map(hashOf)) outputs.set(id, Math.max(outputs.get(id) ?? 0, tokens.output));
  // What another version found in the same text, and this one does not, was its mistake.
  const isCorrection = kept.readBy !== VERSION && bytes >= kept.bytes;
  const earlier = kept.requests().slice(0, isCorrection ? kept.lost : undefined);
  return earlier.filter(({ ids, tokens }) => !ids.some((id) => (outputs.get(hashOf(id)) ?? -1) >= tokens.output));
}

type Save = (summary: Summary, requests: readonly ModelRequest[]) => void;

function keptUsage({ requests, lost, basis }: Totals, skipped: number[] = []): Usage {
  return { requests: lost > 0 ? inOrder(requests()) : requests(), basis, skipped };
}

/** Reads the transcript's files, and saves what they and the earlier totals hold between them. */
function readAgain(machine: Machine, { kept, files }: Known, log: Log, save: Save, warn: Warn): Usage {
  const usages = orPassOver(false, warn, () => files.map((file) => logAt(machine, file).readUsage()));
  if (!usages) return kept ? keptUsage(kept) : { requests: [], basis: 'billed', skipped: [] };
  const { client, id, parent, forkedFrom, project, time, bytes } = log;
  const [{ basis, skipped }] = usages as [Usage];
  const fresh = usages.flatMap((usage) => usage.requests);
  const lost = kept ? lostFrom(kept, fresh, bytes) : [];
  const requests = [...lost, ...fresh];
  const reading = { readBy: VERSION, stamps: files.map(stampOf), lost: lost.length, basis, skipped };
  save({ client, id, parent, forkedFrom, project, time, bytes, ...reading }, requests);
  return { requests: lost.length > 0 ? inOrder(requests) : requests, basis, skipped };
}

function logOf(machine: Machine, known: Known, save: Save, warn: Warn): Log | undefined {
  const { kept, files, opened } = known;
  const first = opened ?? kept;
  if (!first) return undefined;
  const { client, id, parent, forkedFrom } = first;
  const [largest] = files.sort((a, b) => b.bytes - a.bytes);
  const source = largest ?? { path: known.path, time: first.time, bytes: first.bytes };
  let fresh: Usage | undefined;
  const log: Log = {
    client,
    id,
    parent,
    forkedFrom,
    // The project's folder may have gone since the totals were begun, and with it the way to its root.
    project: kept?.project ?? first.project,
    path: source.path,
    time: opened ? Math.max(...files.map(({ time }) => time)) : first.time,
    bytes: source.bytes,
    name: `${client} ${id}`,
    isNamed: false,
    isGone: !largest,
    isKept: !opened,
    open: () => openSource(machine, source),
    readUsage: () => {
      if (kept && !opened) return keptUsage(kept, largest && kept.skipped);
      fresh ??= readAgain(machine, known, log, save, warn);
      return fresh;
    },
  };
  return log;
}

function readKept(machine: Machine, warn: Warn): Map<string, Known> {
  const known = pathsIn(totalsFolder(machine), '.jsonl').map((path): Known => {
    const kept = orPassOver(false, warn, () => readTotals(path)) ?? 'unreadable';
    return typeof kept === 'string' ? { path, fault: kept, files: [] } : { path, kept, files: [] };
  });
  return new Map(known.map((one) => [one.path, one]));
}

function describeDamage({ path, files }: Known): string {
  if (files.length > 0) return `${path} was damaged, so its transcript is read again.`;
  return `${path} is damaged, and its transcript was not found, so that spend is missing. Restore either, or delete the file.`;
}

export interface Wanted {
  /** All, if there is none. */
  clients: readonly string[];
  warn: Warn;
  /** Is told why totals could not be saved. Without it, or without an install, nothing is written. */
  onSaveError?: Warn;
}

function saverOf(machine: Machine, { path, fault }: Known, { onSaveError }: Wanted): Save {
  return (summary, requests) => {
    try {
      // This is asked each time, so that a purge meanwhile is not undone.
      if (onSaveError && fault !== 'unreadable' && isInstalled(machine)) writeTotals(path, summary, requests);
    } catch (error) {
      onSaveError?.(`the spend cannot be kept in ${dirname(path)} (${errorCode(error)}). Make that folder writable.`);
    }
  };
}

/** Every transcript that is or was on the machine, newest first. Reading one's usage brings its totals up to date. */
export function findKnownLogs(machine: Machine, wanted: Wanted): Log[] {
  const { clients, warn } = wanted;
  const known = readKept(machine, warn);
  const byStamp = new Map<string, Known>();
  for (const one of known.values())
    if (one.kept?.readBy === VERSION) for (const stamp of one.kept.stamps) byStamp.set(stamp, one);
  const keptIds = new Set([...known.values()].flatMap(({ kept }) => kept?.id ?? []));
  for (const source of findSources(machine, clients, warn, keptIds)) {
    const unchanged = byStamp.get(stampOf(source));
    unchanged?.files.push(source);
    const opened = unchanged ? undefined : orPassOver(false, warn, () => logAt(machine, source));
    if (!opened) continue;
    const one = entryOf(known, totalsPath(machine, opened), (path): Known => ({ path, files: [] }));
    one.files.push(source);
    one.opened ??= opened;
  }
  for (const one of known.values()) if (one.fault === 'damaged') warn(describeDamage(one));
  return [...known.values()]
    .flatMap((one) => logOf(machine, one, saverOf(machine, one, wanted), warn) ?? [])
    .filter(({ client }) => allows(clients, client))
    .sort((a, b) => b.time - a.time || (a.id < b.id ? -1 : 1));
}

export function keepTotals(machine: Machine, logs: readonly Log[], progress: (share: number) => void): void {
  const changed = logs.filter(({ isKept }) => !isKept);
  if (changed.length > 0) removeDrafts(totalsFolder(machine));
  for (const [at, log] of changed.entries()) {
    progress(at / changed.length);
    log.readUsage();
  }
}
