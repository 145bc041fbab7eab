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
 * Removes a pack, those that it was merged from or that hold an abandoned branch of it, and all that was made from
 * them. Returns the conversations whose models were told to look things up there.
 */
export function forgetPack(machine: Machine, file: string): string[] {
  const header = describePack(file)?.header;
  const id = basename(file, '.pack');
  const isCurrent = header !== undefined && file !== packPath(machine, id, 'undone');
  // The mark comes first, so that a conversation which ends meanwhile is not packed again.
  if (isCurrent) writePrivate(forgottenMark({ machine, client: header.client, id: header.conversation }), '');
  const merged = (header?.sources ?? []).map((source) => packPath(machine, source, 'archive'));
  const undone = listPacks(machine, 'undone').filter(
    (one) => isCurrent && one.header && isOfSameConversation(one.header, header),
  );
  const others = [...merged, ...undone.map((one) => one.file)].flatMap((one) => forgetPack(machine, one));
  const needing = conversationFolders(machine).filter((folder) => packsNeededBy(folder).includes(id));
  for (const path of listSpilled(machine)) if (packOfHistoryFile(path) === id) rmSync(path, { force: true });
  removeNotesOn(machine, id);
  removeFromStates(machine, id);
  rmSync(file, { force: true });
  return [...new Set([...others, ...needing.map((folder) => basename(folder))])];
}
