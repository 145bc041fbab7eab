import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import type { Conversation } from '../conversation/conversation.ts';
import { heardFolder, SIGN_DAYS, signsOfLife } from '../conversation/heard.ts';
import { expirePacks, locatePack } from '../packs/folder.ts';
import { expireIndex } from '../packs/search-index.ts';
import { attempt, errorLogPath } from '../platform/error-log.ts';
import { listFolder, pathsIn, statOf } from '../platform/files.ts';
import { type Machine, ownPath } from '../platform/machine.ts';
import { keepSpendInBackground } from '../platform/program.ts';
import { DAY_MS } from '../platform/time.ts';
import type { Settings } from '../settings/schema.ts';
import { forgetMissingFolders, listSpilled, packOfHistoryFile } from './folders.ts';
import { conversationFolders, packsNeededBy } from './forget.ts';
import { removeStaleNotes } from './handover.ts';
import { expireOriginals } from './spill.ts';

/** Removes everything that is past its time. SECURITY.md has a row for each. */

const IDLE_DAYS = 30;

const isOlder = (path: string, days: number): boolean => Date.now() - (statOf(path)?.mtimeMs ?? 0) > days * DAY_MS;

function removeOlder(paths: readonly string[], days: number): void {
  for (const path of paths) if (isOlder(path, days)) rmSync(path, { force: true });
}

function sweepConversations(machine: Machine): void {
  for (const folder of conversationFolders(machine)) {
    const paths = pathsIn(folder);
    if (paths.every((path) => isOlder(path, IDLE_DAYS))) rmSync(folder, { recursive: true, force: true });
    // No pointer reaches back this far, so the text of those outputs is of no more use.
    else
      removeOlder(
        paths.filter((path) => basename(path).startsWith('recent')),
        1,
      );
  }
}

/** A client's newest sign stays, so that `doctor` can say when it went silent. */
function sweepSignsOfLife(machine: Machine): void {
  const earlier = listFolder(heardFolder(machine)).flatMap((client) => signsOfLife(machine, client).slice(1));
  for (const { path } of earlier) removeOlder([path], SIGN_DAYS);
}

/** A pack and its history files last while a conversation that names them is in use. */
function packsInUse(machine: Machine, settings: Settings): Set<string> {
  const isInUse = (folder: string): boolean =>
    pathsIn(folder).some((path) => !isOlder(path, settings['history.maxDays']));
  return new Set(conversationFolders(machine).filter(isInUse).flatMap(packsNeededBy));
}

/** What lies beside the saved originals: history files, and replacements that a client was to read at once. */
function sweepClientFolders(machine: Machine, settings: Settings): void {
  const needed = packsInUse(machine, settings);
  for (const path of listSpilled(machine)) {
    const pack = packOfHistoryFile(path);
    if (pack && needed.has(pack)) continue;
    const isOrphan = pack !== undefined && locatePack(machine, pack) === undefined;
    if (isOrphan) rmSync(path, { force: true });
    else if (pack) removeOlder([path], settings['history.maxDays']);
    else if (basename(path).startsWith('result-')) removeOlder([path], 1);
  }
  forgetMissingFolders(machine);
}

/** One kind that cannot be swept does not keep the others. */
export function sweep(conversation: Conversation, settings: Settings): void {
  const { machine } = conversation;
  const jobs = [
    () => keepSpendInBackground(machine),
    () => expireOriginals(machine, settings),
    () => expirePacks(machine, settings['history.maxDays'], packsInUse(machine, settings)),
    () => expireIndex(machine),
    () => sweepClientFolders(machine, settings),
    () => removeStaleNotes(machine, settings),
    () => sweepConversations(machine),
    () => sweepSignsOfLife(machine),
    // What is in use is simply made anew.
    () => removeOlder(pathsIn(ownPath(machine, 'state', 'tool-calls')), IDLE_DAYS),
    () => removeOlder([...pathsIn(ownPath(machine, 'state', 'code-cache')), errorLogPath(machine)], IDLE_DAYS),
  ];
  for (const job of jobs) attempt(conversation, job);
}
