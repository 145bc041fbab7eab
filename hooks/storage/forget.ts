import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  describePack,
  forgottenMark,
  isOfSameConversation,
  type Listed,
  listPacks,
  packPath,
} from '../packs/folder.ts';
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
function removeFromStates(machine: Machine, ids: string[]): void {
  for (const folder of conversationFolders(machine)) {
    const state = readStored(join(folder, 'state.json'));
    const quoting = ['owed', 'workingState'].filter((field) =>
      ids.some((id) => String(state[field]).includes(` of pack ${id},`)),
    );
    for (const field of quoting) delete state[field];
    if (quoting.length > 0) writePrivate(join(folder, 'state.json'), JSON.stringify(state));
  }
}

/** The mark comes before any removal, so that a conversation which ends meanwhile is not packed again. */
function markForgotten(machine: Machine, packs: Listed[], client: string, id: string): string[] {
  writePrivate(forgottenMark({ machine, client, id }), '');
  const own = packs.filter(({ header }) => header && isOfSameConversation(header, { client, conversation: id }));
  return own.map(({ file }) => file);
}

/** A pack's file, after those that it was merged from or that hold an abandoned branch of it. */
function withRelatives(machine: Machine, file: string): string[] {
  const header = describePack(file)?.header;
  if (header === undefined || file === packPath(machine, header.id, 'undone')) return [file];
  const undone = markForgotten(machine, listPacks(machine, 'undone'), header.client, header.conversation);
  const merged = (header.sources ?? []).map((source) => packPath(machine, source, 'archive'));
  return [...merged.flatMap((one) => withRelatives(machine, one)), ...undone, file];
}

/** Removes packs and all that was made from them. Returns the conversations that were told to look there. */
function removePacks(machine: Machine, files: string[]): string[] {
  const ids = files.map((file) => basename(file, '.pack'));
  const needing = conversationFolders(machine).filter((folder) => packsNeededBy(folder).some((id) => ids.includes(id)));
  const historyFiles = listSpilled(machine).filter((path) => ids.includes(packOfHistoryFile(path) ?? ''));
  for (const path of historyFiles) rmSync(path, { force: true });
  for (const id of ids) removeNotesOn(machine, id);
  removeFromStates(machine, ids);
  for (const file of files) rmSync(file, { force: true });
  return needing.map((folder) => basename(folder));
}

/** The pack of an abandoned branch goes alone. Any other takes those with it, and marks its conversation. */
export const forgetPack = (machine: Machine, file: string): string[] =>
  removePacks(machine, withRelatives(machine, file));

/** Removes every pack of a conversation, and keeps it from being packed or searched again. */
export function forgetConversation(machine: Machine, client: string, id: string): string[] {
  const own = markForgotten(machine, [...listPacks(machine), ...listPacks(machine, 'undone')], client, id);
  return removePacks(
    machine,
    own.flatMap((file) => withRelatives(machine, file)),
  );
}
