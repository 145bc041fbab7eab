import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import type { Conversation, LiveConversation } from '../../conversation/conversation.ts';
import { noteHistoryFile, readState, updateState } from '../../conversation/state.ts';
import type { PlanFile } from '../../history/carry/essentials.ts';
import { type Origin, originIn } from '../../history/carry/opening.ts';
import { startOfContext } from '../../history/carry/records.ts';
import type { Digest } from '../../history/digest/digest.ts';
import { renderMemory, renderWorkingState } from '../../history/digest/map.ts';
import { CARRY_TEXT, type Numbered, numbered, type Transcript } from '../../history/model.ts';
import { standsForLost, withEarlierRecords } from '../../packs/continuation.ts';
import { isForgotten } from '../../packs/folder.ts';
import { loadPack } from '../../packs/load.ts';
import { type Saved, savePack } from '../../packs/save.ts';
import { readText } from '../../platform/encoding.ts';
import { programCommand } from '../../platform/program.ts';
import { loadSettings } from '../../settings/load.ts';
import { packOfHistoryFile } from '../../storage/folders.ts';
import { leaveMemory } from '../../storage/handover.ts';
import { historyPath, saveHistoryFile, type Writing } from '../../storage/history-file.ts';

type Packable = Conversation & Pick<LiveConversation, 'openTranscript'>;

function handedOrigin(conversation: Conversation): Origin | undefined {
  return originIn(readState(conversation).continues ?? '');
}

/** The whole conversation, with what came before a carry that it started from. */
export async function openWhole(conversation: Packable, { required = false } = {}): Promise<Transcript | undefined> {
  const transcript = await conversation.openTranscript?.();
  const from = handedOrigin(conversation);
  return transcript && withEarlierRecords(conversation.machine, transcript, { from, required });
}

/** Returns once the pack has been read back, and leaves the project's next conversation a memory of it. */
export function packTranscript(conversation: Conversation, transcript: Transcript, automatic: boolean): Saved {
  const { machine } = conversation;
  const saved = savePack(machine, transcript, { automatic, quick: true });
  const named = { ...saved.header, program: programCommand(machine) };
  if (loadSettings(machine).memory) leaveMemory(conversation, renderMemory(named, saved.digest));
  return saved;
}

/** Gives nothing if the client has kept no record, or the user has had the conversation forgotten. */
export async function packConversation(
  conversation: Packable,
  { automatic }: { automatic: boolean },
): Promise<Saved | undefined> {
  const transcript = isForgotten(conversation) ? undefined : await openWhole(conversation);
  return transcript && packTranscript(conversation, transcript, automatic);
}

export function readPlanFile({ plan }: Digest): PlanFile | undefined {
  const text = plan && readText(plan.text);
  return plan && text ? { path: plan.text, text } : undefined;
}

/** Writes a pack's history file where this conversation's model can read it, and returns its path. */
export function provideHistoryFile(
  conversation: LiveConversation,
  id: string,
  records: Iterable<Numbered>,
  writing: Writing = {},
): string {
  // The pack's own conversation may have its exact file in the same folder.
  const name = writing.secrets ? `${id}-masked` : id;
  const path = historyPath(conversation.machine, name, conversation.readableFolder?.());
  saveHistoryFile(conversation.machine, path, records, writing);
  noteHistoryFile(conversation, path);
  return path;
}

/** Packs a history that the client is about to summarise, and gives what the model gets beside the summary. */
export async function packForWorkingState(conversation: LiveConversation): Promise<string | undefined> {
  const saved = await packConversation(conversation, { automatic: true });
  if (!saved) return undefined;
  const historyFile = provideHistoryFile(conversation, saved.header.id, loadPack(saved.file).records());
  return renderWorkingState({ ...saved.header, historyFile }, saved.digest);
}

/** Finds the history file that the carry in the model's context names, and writes it again if it is gone. */
export async function restoreHistoryFile(conversation: LiveConversation): Promise<void> {
  const { machine, readableFolder } = conversation;
  const { historyFiles = [] } = readState(conversation);
  updateState(conversation, { historyFiles: historyFiles.filter(existsSync) });
  const transcript = await openWhole(conversation);
  const entries = [...(transcript?.records ?? [])];
  const carries = entries.slice(startOfContext(entries)).flatMap((entry) => entry[CARRY_TEXT] ?? []);
  const carry = carries.at(-1) ?? '';
  const origin = originIn(carry);
  const path = /read and grep: (.+)/.exec(carry)?.[1] ?? '';
  if (!origin || !isAbsolute(path) || packOfHistoryFile(path) !== origin.id) return;
  // The path comes from a transcript, so it is written only if it is the one that tersel would choose.
  const isOwn = dirname(path) === dirname(historyPath(machine, origin.id, readableFolder?.()));
  const mayWrite = isOwn && !isForgotten(conversation) && !entries.some(standsForLost);
  if (mayWrite && !existsSync(path))
    saveHistoryFile(machine, path, numbered(entries.slice(0, origin.count)), { thinking: transcript?.thinking });
  if (existsSync(path)) noteHistoryFile(conversation, path);
}
