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

/** A pack's file, after those that it was merged from or that hold an abandoned branch of it. Each is marked forgotten. */
function markForgotten(machine: Machine, file: string): string[] {
  const header = describePack(file)?.header;
  const isCurrent = header !== undefined && file !== packPath(machine, basename(file, '.pack'), 'undone');
  if (isCurrent) writePrivate(forgottenMark({ machine, client: header.client, id: header.conversation }), '');
  const merged = (header?.sources ?? []).map((source) => packPath(machine, source, 'archive'));
  const undone = listPacks(machine, 'undone').filter(
    (one) => isCurrent && one.header && isOfSameConversation(one.header, header),
  );
  return [...[...merged, ...undone.map((one) => one.file)].flatMap((one) => markForgotten(machine, one)), file];
}

/** Removes those packs and all that was made from them. Returns the conversations that were told to look there. */
export function forgetPack(machine: Machine, file: string): string[] {
  // The marks come first, so that a conversation which ends meanwhile is not packed again.
  const files = markForgotten(machine, file);
  const ids = files.map((one) => basename(one, '.pack'));
  const needing = conversationFolders(machine).filter((folder) => packsNeededBy(folder).some((id) => ids.includes(id)));
  for (const path of listSpilled(machine))
    if (ids.includes(packOfHistoryFile(path) ?? '')) rmSync(path, { force: true });
  for (const id of ids) removeNotesOn(machine, id);
  removeFromStates(machine, ids);
  for (const one of files) rmSync(one, { force: true });
  return needing.map((folder) => basename(folder));
}
