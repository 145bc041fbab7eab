import { join } from 'node:path';
import { hashText } from '../../compress/hash.ts';
import { conversationFolder, type LiveConversation } from '../../conversation/conversation.ts';
import type { Effects } from '../../conversation/effects.ts';
import type { ToolNoteEvent } from '../../conversation/events.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { readStored, writePrivate } from '../../platform/files.ts';
import { ownPath, projectRoot } from '../../platform/machine.ts';
import { asText } from '../../values.ts';
import { changeOf } from '../lever.ts';

/** Keeps a text that is of no use without a deferred tool, until that tool is loaded. That may be after a resume. */
export function onToolNote(conversation: LiveConversation, { tool, text }: ToolNoteEvent): Effects {
  const { machine, client } = conversation;
  const name = `note-${hashText(`${client}\n${tool}`)}`;
  const ownFile = join(conversationFolder(conversation), `${name}.json`);
  // A fork has a new id and no state, so it gets the project's latest note.
  const projectFile = ownPath(machine, 'state', 'tool-calls', `${name}-${hashText(projectRoot(machine))}.json`);
  const own = readStored(ownFile);

  if (text) {
    // A loaded tool can outlast a compaction, and then no load would bring its note back.
    if (own.wasSent) return [];
    for (const path of [ownFile, projectFile]) writePrivate(path, JSON.stringify({ version: 1, text }));
    recordInLedger(conversation, changeOf('trimmed', text, ''));
    return [{ type: 'defer-tools', tools: [tool] }];
  }
  const note = asText(own.text) || asText(readStored(projectFile).text);
  if (!note) return [];
  if (!conversation.agent) writePrivate(ownFile, JSON.stringify({ version: 1, text: note, wasSent: true }));
  recordInLedger(conversation, changeOf('trimmed', '', note));
  return [{ type: 'context', text: note }];
}
