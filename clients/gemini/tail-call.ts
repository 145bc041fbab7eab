import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { originalNamed } from '../../hooks/compress/eligible.ts';
import type { ToolResult } from '../../hooks/compress/types.ts';
import type { LiveConversation } from '../../hooks/conversation/conversation.ts';
import type { ResultEnvelope } from '../../hooks/conversation/events.ts';
import { writePrivate } from '../../hooks/platform/files.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { noteFolder } from '../../hooks/storage/folders.ts';
import { clientCut, mayReadFiles, readsWhole } from './limits.ts';

/**
 * Gemini CLI's one clean way to replace a result is to have `read_file` run in its place. The terminal then shows
 * that read instead of the command and its output, which is worth it only for a substantial win.
 */

const MIN_GAIN_CHARS = 1500;
const MIN_GAIN_SHARE = 0.25;
const TAIL_FILE = /^result-\d+-\d+\.txt$/;

/** In the project's temporary folder, the only place outside the workspace that `read_file` may open. */
export function ownFolder({ transcript }: LiveConversation): string | undefined {
  const chats = transcript ? dirname(transcript) : '';
  return basename(chats) === 'chats' ? join(dirname(chats), 'tersel') : undefined;
}

/** The envelope with the limits of a tail call, or `undefined` where none can be made. */
export function forTailCall(conversation: LiveConversation, envelope: ResultEnvelope): ResultEnvelope | undefined {
  const { machine } = conversation;
  const { result } = envelope;
  const spillFolder = ownFolder(conversation);
  if (!spillFolder || result.kind === 'read' || result.output.length < MIN_GAIN_CHARS || !mayReadFiles(machine)) {
    // The cost of reading an original back is counted all the same.
    return originalNamed(result.command) ? { ...envelope, accept: () => false } : undefined;
  }
  return { ...envelope, ...withGainRequired(machine, result), spillFolder };
}

export function withGainRequired(machine: Machine, result: ToolResult): ResultEnvelope {
  const baseline = clientCut(machine, result);
  const sentChars = (baseline ?? result.output).length;
  const minGain = Math.max(MIN_GAIN_CHARS, sentChars * MIN_GAIN_SHARE);
  return {
    result: { ...result, baseline },
    accept: (output, whole) => sentChars - output.length >= minGain && readsWhole(whole),
  };
}

/** Writes a replacement to a file, and returns the call that reads it. */
export function requestTailCall(conversation: LiveConversation, text: string): object {
  const folder = ownFolder(conversation);
  if (!folder) throw new Error('a result was replaced although no tail call can read it');
  const path = join(folder, `result-${Date.now()}-${process.pid}.txt`);
  noteFolder(conversation.machine, folder);
  writePrivate(path, text);
  return { name: 'read_file', args: { file_path: path } };
}

/** The hook hears of the tail call too, by which time its file has been read. */
export function removeTailFile(conversation: LiveConversation, path: string): void {
  if (dirname(path) === ownFolder(conversation) && TAIL_FILE.test(basename(path))) rmSync(path, { force: true });
}
