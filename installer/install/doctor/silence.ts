import { openTranscript } from '../../../clients/shared/transcripts/open.ts';
import type { Found } from '../../../clients/shared/transcripts/reader.ts';
import type { Client } from '../../../clients/types.ts';
import { fileName } from '../../../hooks/conversation/conversation.ts';
import { SIGN_DAYS, signsOfLife } from '../../../hooks/conversation/heard.ts';
import { statOf } from '../../../hooks/platform/files.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import { DAY_MS } from '../../../hooks/platform/time.ts';
import { PROGRAM_ID } from '../program/program.ts';
import type { Installation, InstallRecord } from '../record/record.ts';

/** Sets the client's own transcripts against the signs of life that tersel's hooks and plugins leave. */

export interface Silence {
  /** Of the newest conversation that tersel missed. */
  id: string;
  began: number;
  /** When tersel last heard of a new conversation, if it ever has. */
  lastHeard?: number;
}

/** The sign of a conversation that began this recently cannot have been swept. */
const LOOK_BACK_MS = (SIGN_DAYS - 2) * DAY_MS;
const MAX_OPENED = 20;

/** A client loads tersel's files when it starts, and an earlier program may have left no sign. So an update counts. */
function installTime(record: InstallRecord, installation: Installation): number {
  const program = record.installations.filter(({ client }) => client === PROGRAM_ID);
  const files = [installation, ...program].flatMap(({ entries }) => entries).filter(({ kind }) => kind === 'file');
  return Math.max(0, ...files.map(({ path }) => statOf(path)?.mtimeMs ?? 0));
}

/** When the model first answered. Undefined if it never did, or if the client logs no time. */
function firstRequestTime(machine: Machine, { path, id }: Omit<Found, 'client'>): number | undefined {
  try {
    const transcript = openTranscript(machine, path, id);
    const first = (): number | undefined => transcript.requests?.find((request) => request?.time)?.time;
    for (const _ of transcript.records) if (first()) break;
    return first();
  } catch {
    // A client that was closed before the first prompt leaves a file with no message in it.
    return undefined;
  }
}

/** The newest conversation that began after the install and after all that tersel has heard of, if there is one. */
export function findSilence(
  machine: Machine,
  record: InstallRecord,
  installation: Installation,
  client: Client,
): Silence | undefined {
  const { transcripts, dialect, home } = client;
  // The transcripts that can be found from here are those of the client's usual folder.
  if (!dialect || !transcripts || installation.project || installation.root !== home?.(machine)) return undefined;
  const signs = signsOfLife(machine, client.id);
  const lastHeard = signs[0]?.time;
  const cutoff = Math.max(installTime(record, installation), lastHeard ?? 0, Date.now() - LOOK_BACK_MS);
  const recent = transcripts.find(machine).filter(({ time }) => time > cutoff);
  recent.sort((a, b) => b.time - a.time);
  // Some clients name a transcript by only the start of the id.
  const heard = recent.find(({ id }) => signs.some(({ name }) => name.startsWith(fileName(id))));
  // What began while a known conversation went on may be its subagent, which some clients give a transcript of its own.
  const since = heard?.time ?? cutoff;
  for (const found of recent.filter(({ time }) => time > since).slice(0, MAX_OPENED)) {
    const began = firstRequestTime(machine, found);
    if (began && began > since) return { id: found.id, began, lastHeard };
  }
  return undefined;
}

/** In local time, to the minute. */
export function describeTime(time: number): string {
  const local = time - new Date(time).getTimezoneOffset() * 60_000;
  return new Date(local).toISOString().slice(0, 16).replace('T', ' ');
}

export function describeHearing(machine: Machine, { id, dialect }: Client): string | undefined {
  if (!dialect) return undefined;
  const [last] = signsOfLife(machine, id);
  return last ? `last heard of a conversation on ${describeTime(last.time)}` : 'no conversation heard of yet';
}
