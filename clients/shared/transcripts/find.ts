import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Transcript } from '../../../hooks/history/model.ts';
import { errorText } from '../../../hooks/platform/files.ts';
import { readJsonLines } from '../../../hooks/platform/json-lines.ts';
import { type Machine, projectRoot } from '../../../hooks/platform/machine.ts';
import { asFields, asText } from '../../../hooks/values.ts';
import { openTranscript, READERS } from './open.ts';
import type { Found } from './reader.ts';

/** Every client's conversations, newest first. A store that cannot be read is told to `warn` and hides no other. */
export function findTranscripts(machine: Machine, warn: (message: string) => void = () => {}): Found[] {
  const found = READERS.flatMap(({ client, find }) => {
    try {
      return find(machine).map((one) => ({ client, ...one }));
    } catch (error) {
      warn(errorText(error));
      return [];
    }
  });
  return found.sort((a, b) => b.time - a.time);
}

const OPENING_LINES = 60;

/** The clients that log their folder do so in one of the first lines. */
export function cwdOf({ cwd, path }: Pick<Found, 'cwd' | 'path'>): string | undefined {
  if (cwd || !path.endsWith('.jsonl')) return cwd;
  let left = OPENING_LINES;
  for (const [row] of existsSync(path) ? readJsonLines(path) : []) {
    const logged = asText(row.cwd ?? asFields(row.payload).cwd ?? asFields(asFields(row.data).context).cwd);
    if (logged || --left === 0) return logged || undefined;
  }
  return undefined;
}

export function isInProject(machine: Machine, found: Found): boolean {
  const cwd = cwdOf(found);
  return cwd !== undefined && projectRoot({ ...machine, cwd }) === projectRoot(machine);
}

/** This project's newest conversation, in one client or in any. */
export function lastTranscript(machine: Machine, client?: string): Transcript | undefined {
  const found = findTranscripts(machine).find((one) => (!client || one.client === client) && isInProject(machine, one));
  return found && openTranscript(machine, found.path, found.id);
}

/** The first that has this id, or else the first whose id starts so. A start that fits several ids is an error. */
export function pickById<T>(all: readonly T[], name: string, idOf: (one: T) => string | undefined): T | undefined {
  const named = all.filter((one) => idOf(one)?.startsWith(name));
  const exact = named.find((one) => idOf(one) === name);
  if (exact) return exact;
  const { size } = new Set(named.map(idOf));
  if (size > 1) throw new Error(`"${name}" starts the ids of ${size} conversations. Give more of the id.`);
  return named[0];
}

export class NoSuchConversation extends Error {}

/** By path, by id or the start of one, or as `last` or `longest`: of this project if it has any, else of all. */
export function locateTranscript(machine: Machine, name: string, warn?: (message: string) => void): Found | string {
  const ranked = name === 'last' || name === 'longest';
  const path = resolve(machine.cwd, name);
  if (!ranked && (existsSync(path) || /[\\/]|\.(?:jsonl?|db)$/.test(name))) return path;
  const all = findTranscripts(machine, warn);
  if (name === 'longest') all.sort((a, b) => b.bytes - a.bytes);
  const found = ranked ? (all.find((one) => isInProject(machine, one)) ?? all[0]) : pickById(all, name, ({ id }) => id);
  if (!found)
    throw new NoSuchConversation(`no conversation or file matches "${name}". See: tersel packs --conversations`);
  return found;
}

export function resolveTranscript(machine: Machine, name: string, warn?: (message: string) => void): Transcript {
  const found = locateTranscript(machine, name, warn);
  return typeof found === 'string' ? openTranscript(machine, found) : openTranscript(machine, found.path, found.id);
}
