import { NOTHING_TO_UNDO } from '../../../rules/commands.ts';
import type { LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { UndoEvent } from '../../conversation/events.ts';
import { originIn } from '../../history/carry/opening.ts';
import {
  bodyOf,
  heldUnder,
  pictureFile,
  roleOf,
  standingCarries,
  titleOf,
  tokensOf,
} from '../../history/carry/records.ts';
import { CARRY_TEXT, type Entry, type Numbered, numbered } from '../../history/model.ts';
import { historyPath } from '../../storage/history-file.ts';
import { openWhole } from './pack.ts';

const TOO_LARGE = "tersel kept the carry, because the whole history would no longer fit this model's window.";

/** A client takes only text and calls back, so what it had attached becomes a titled message, and a picture a path. */
function asMessage(record: Numbered, historyFile: string): Entry[] {
  const [, entry] = record;
  const role = roleOf(entry);
  if (role === 'nothing') return [];
  if (role === 'call' || role === 'reply') return [entry];
  const body = role === 'picture' ? pictureFile(historyFile, record) : bodyOf(entry);
  const isPlain = role === 'request' && !entry.question;
  return [{ role: 'user', text: isPlain ? body : `[${titleOf(entry)}]\n${body}` }];
}

/** For a client that keeps nothing of a history that it has replaced. The turns since the carry stay. */
export async function rebuildHistory(
  conversation: LiveConversation,
  { window, untilWritten }: UndoEvent,
): Promise<Effects> {
  await untilWritten?.();
  const entries = [...((await openWhole(conversation))?.records ?? [])];
  const carries = standingCarries(entries);
  const last = carries.pop();
  const origin = last === undefined ? undefined : originIn(entries[last + 1]?.[CARRY_TEXT] ?? '');
  if (!origin || entries[last ?? 0]?.source === 'lost') return [{ type: 'reply', text: NOTHING_TO_UNDO }];
  const { carry, from } = heldUnder(entries, carries.at(-1));
  const historyFile = historyPath(conversation.machine, origin.id, conversation.readableFolder?.());
  const held = [...numbered(entries)].slice(from).flatMap((record) => asMessage(record, historyFile));
  const records: Entry[] = carry ? [{ role: 'user', text: carry }, ...held] : held;
  const tokens = records.reduce((sum, entry) => sum + tokensOf(entry), 0);
  return window && tokens > window ? [{ type: 'reply', text: TOO_LARGE }] : [{ type: 'restore-history', records }];
}
