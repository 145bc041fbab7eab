import { basename } from 'node:path';
import { findReread, placeOfReread } from '../../compress/reread.ts';
import { stripCodes } from '../../compress/scrub.ts';
import type { Reread, ToolResult } from '../../compress/types.ts';
import type { Conversation } from '../../conversation/conversation.ts';
import { recordInLedger } from '../../ledger/ledger.ts';
import { attempt } from '../../platform/error-log.ts';
import { readBytes } from '../../platform/files.ts';
import { listSpilled } from '../../storage/folders.ts';
import { describeLookUp } from '../carry/account.ts';
import { costOf } from '../lever.ts';

/** The id picks among tersel's own originals, so no path that the command names is ever opened. */
function readOriginal({ machine }: Conversation, id: string): string {
  const path = listSpilled(machine).find((one) => basename(one) === `${id}.txt`);
  return (path && readBytes(path)?.toString()) || '';
}

function rereadPart(sent: string, reread: Reread): string {
  const lines = stripCodes(sent).split(/\r?\n/);
  return findReread(lines, reread)
    .flatMap(({ start, end }) => lines.slice(start, end))
    .join('\n');
}

/**
 * Counts what a call read from a saved original as a cost. If its command also ran something else, this gives what the
 * compressor needs to tell the two apart.
 */
export function recordReread(conversation: Conversation, result: ToolResult, original: string): Reread | undefined {
  const place = result.kind === 'shell' ? placeOfReread(result.command) : undefined;
  const reread = place && { place, text: readOriginal(conversation, original) };
  const sent = result.baseline ?? result.output;
  const text = reread ? rereadPart(sent, reread) : sent;
  if (text === '') return reread;
  attempt(conversation, () => {
    const lookUp = original.startsWith('history-') && !conversation.agent ? describeLookUp(conversation) : {};
    recordInLedger(conversation, { ...costOf('reread', text), original, ...lookUp });
  });
  return reread;
}
