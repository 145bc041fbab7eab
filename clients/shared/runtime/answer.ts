import type { LiveConversation } from '../../../hooks/conversation/conversation.ts';
import { findEffect } from '../../../hooks/conversation/effects.ts';
import { handle } from '../../../hooks/events/handle.ts';
import type { Machine } from '../../../hooks/platform/machine.ts';
import type { Dialect, Payload } from '../dialect.ts';

/** These know every client, so they are loaded only when they are called. */
function withReaders(conversation: LiveConversation): LiveConversation {
  return {
    ...conversation,
    openTranscript: async () => (await import('../transcripts/open.ts')).openConversation(conversation),
    memoryFiles: async () => (await import('../context/files.ts')).projectMemoryFiles(conversation.machine),
  };
}

/** Starts this program again, as a task that outlives the hook. */
async function packInBackground({ machine, id, transcript = '' }: LiveConversation): Promise<void> {
  const { spawn } = await import('node:child_process');
  const options = { cwd: machine.cwd, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [process.argv[1] ?? '', 'pack', id, transcript], options)
    .on('error', () => {})
    .unref();
}

/** The path of every event: decode, handle, encode. */
export async function answer(
  dialect: Dialect,
  payload: Payload,
  machine: Machine,
  args: string[] = [],
): Promise<object | undefined> {
  const { client, capabilities } = dialect;
  const input = { payload, args, base: { machine, client, capabilities } };
  const decoded = dialect.decode(input);
  if (!decoded) return undefined;
  const effects = await handle(withReaders(decoded.conversation), decoded.event);
  if (findEffect(effects, 'pack-in-background')) await packInBackground(decoded.conversation);
  return dialect.encode(effects, { ...input, ...decoded });
}
