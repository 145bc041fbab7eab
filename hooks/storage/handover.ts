import { rmSync, unlinkSync } from 'node:fs';
import { hashText } from '../compress/hash.ts';
import type { Conversation } from '../conversation/conversation.ts';
import { describePack, packPath } from '../packs/folder.ts';
import { ifPresent, pathsIn, readStored, writePrivate } from '../platform/files.ts';
import { type Machine, ownPath, projectRoot } from '../platform/machine.ts';
import { DAY_MS } from '../platform/time.ts';
import type { Settings } from '../settings/schema.ts';
import { asText } from '../values.ts';

/** What one conversation leaves for the project's next. It is stored as text, so that no pack is opened for it. */

/** After this, a carry at the start of a conversation would be a surprise. */
const CARRY_DAYS = 1;

function notePath(machine: Machine, name: string): string {
  return ownPath(machine, 'state', 'handover', `${hashText(projectRoot(machine))}-${name}.json`);
}

export interface Note {
  text: string;
  /** Of a carry: the size of the context that it was made from. */
  contextTokens?: number;
  /** Of a carry: the history file that the text names. */
  historyFile?: string;
}

function writeNote(path: string, note: Note): void {
  writePrivate(path, JSON.stringify({ version: 1, time: Date.now(), ...note }));
}

function readNote(path: string, maxDays: number): Note | undefined {
  const { version, time, text, contextTokens, historyFile } = readStored(path);
  if (version !== 1 || typeof time !== 'number' || typeof text !== 'string') return undefined;
  if (Date.now() - time >= maxDays * DAY_MS) return undefined;
  return {
    text,
    contextTokens: Number(contextTokens) || 0,
    historyFile: asText(historyFile) || undefined,
  };
}

/** Each client has its own, since each has its own vendor. */
export function leaveMemory({ machine, client }: Conversation, text: string): void {
  writeNote(notePath(machine, `${client}-memory`), { text });
}

/** A note that names no client was written when all shared one. It goes to its pack's client, without its prose. */
function readSharedMemory({ machine, client }: Conversation, maxDays: number): string | undefined {
  const { text = '' } = readNote(notePath(machine, 'memory'), maxDays) ?? {};
  const [, opening, pointer, id] = /^(\[tersel: [^.]*\.).*( More: .* map (\w+)\])$/.exec(text) ?? [];
  const isOwn = id !== undefined && describePack(packPath(machine, id))?.header?.client === client;
  return isOwn ? `${opening}${pointer}` : undefined;
}

/** It lasts as long as the pack that it names. With spilling off, nothing from a conversation is kept or handed on. */
export function readMemory(conversation: Conversation, settings: Settings): string | undefined {
  const { machine, client } = conversation;
  if (!settings['compress.spill']) removeStaleNotes(machine, settings);
  const maxDays = settings['history.maxDays'];
  return readNote(notePath(machine, `${client}-memory`), maxDays)?.text ?? readSharedMemory(conversation, maxDays);
}

export function leaveCarry({ machine, client }: Conversation, carry: Note): void {
  writeNote(notePath(machine, `carry-${client}`), carry);
}

/** For one conversation only, since only one can delete the note. */
export function takeCarry({ machine, client }: Conversation, mayTake = (): boolean => true): Note | undefined {
  const path = notePath(machine, `carry-${client}`);
  const carry = readNote(path, CARRY_DAYS);
  return carry && mayTake() && ifPresent(() => [unlinkSync(path)]) ? carry : undefined;
}

function listNotes(machine: Machine): string[] {
  return pathsIn(ownPath(machine, 'state', 'handover'), '.json');
}

export function removeStaleNotes(machine: Machine, settings: Settings): void {
  const memoryDays = settings['compress.spill'] ? settings['history.maxDays'] : 0;
  for (const path of listNotes(machine)) {
    if (!readNote(path, path.endsWith('-memory.json') ? memoryDays : CARRY_DAYS)) rmSync(path, { force: true });
  }
}

/** A memory ends with the command for its pack's map, and a carry starts with its pack's id. */
export function removeNotesOn(machine: Machine, id: string): void {
  for (const path of listNotes(machine)) {
    const text = readNote(path, Number.POSITIVE_INFINITY)?.text ?? '';
    if (text.endsWith(` map ${id}]`) || text.includes(` of pack ${id},`)) rmSync(path, { force: true });
  }
}
