import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describePack, forgottenMark, isOfSameConversation, listPacks, packPath } from '../packs/folder.ts';
import { pathsIn, readStored, writePrivate } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import { listSpilled, packOfHistoryFile } from './folders.ts';
import { removeNotesOn } from './handover.ts';

/** The folder of each conversation that tersel has state for. Its name is the client's id and the conversation's. */
export function conversationFolders(machine: Machine): string[] {
  return pathsIn(ownPath(machine, 'state', 'conversations'));
}

/** The packs whose history files that conversation's model has been told of. */
export function packsNeededBy(folder: string): string[] {
  return [readStored(join(folder, 'state.json')).historyFiles]
    .flat()
    .flatMap((path) => packOfHistoryFile(String(path)) ?? []);
}

/** A map or a working state that a conversation has yet to be given. */
function removeFromStates(machine: Machine, id: string): void {
  for (const folder of conversationFolders(machine)) {
    const state = readStored(join(folder, 'state.json'));
    const quoting = ['owed', 'workingState'].filter((field) => String(state[field]).includes(` of pack ${id},`));
    for (const field of quoting) delete state[field];
    if (quoting.length > 0) writePrivate(join(folder, 'state.json'), JSON.stringify(state));
  }
}

/**
 * Removes a pack, those that it was merged from, and all that was made from them. Returns the conversations whose
 * models were told to look things up there.
 */
function removePack(machine: Machine, file: string): string[] {
  const id = basename(file, '.pack');
  const merged = (describePack(file)?.header?.sources ?? []).map((source) => packPath(machine, source, 'archive'));
  const others = merged.flatMap((one) => forgetPack(machine, one));
  const needing = conversationFolders(machine).filter((folder) => packsNeededBy(folder).includes(id));
  for (const path of listSpilled(machine)) if (packOfHistoryFile(path) === id) rmSync(path, { force: true });
  removeNotesOn(machine, id);
  removeFromStates(machine, id);
  rmSync(file, { force: true });
  return [...others, ...needing.map((folder) => basename(folder))];
}

/** Removes every pack of a conversation, and keeps it from being packed or searched again. */
export function forgetConversation(machine: Machine, client: string, id: string): string[] {
  // The mark comes first, so that a conversation which ends meanwhile is not packed again.
  writePrivate(forgottenMark({ machine, client, id }), '');
  const packs = [...listPacks(machine), ...listPacks(machine, 'undone')];
  const own = packs.filter(({ header }) => header && isOfSameConversation(header, { client, conversation: id }));
  return own.flatMap(({ file }) => removePack(machine, file));
}

/** The pack of an abandoned branch goes alone. Any other takes its conversation with it. */
export function forgetPack(machine: Machine, file: string): string[] {
  const header = describePack(file)?.header;
  const isCurrent = header !== undefined && file !== packPath(machine, header.id, 'undone');
  const others = isCurrent ? forgetConversation(machine, header.client, header.conversation) : [];
  return [...others, ...removePack(machine, file)];
}
