import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Conversation, conversationFolder } from '../../conversation/conversation.ts';
import { appendRecord, errorCode, listFolder, readLastRecords } from '../../platform/files.ts';
import type { Call } from './nudge-causes.ts';

/** About the last 150 calls. */
const WINDOW_BYTES = 16 * 1024;
const GIVEN = 'nudged-';

const callsPath = (conversation: Conversation): string => join(conversationFolder(conversation), 'calls.jsonl');

export function recentCalls(conversation: Conversation): Call[] {
  const calls = readLastRecords<Call>(callsPath(conversation), WINDOW_BYTES);
  return calls.filter(
    ({ version, totals }) =>
      version === 1 && Array.isArray(totals) && totals.length === 3 && totals.every(Number.isFinite),
  );
}

export function noteCall(conversation: Conversation, call: Call): void {
  appendRecord(callsPath(conversation), call);
}

/** No nudge may speak of calls that the model no longer has. */
export function forgetCalls(conversation: Conversation): void {
  rmSync(callsPath(conversation), { force: true });
}

export function nudgesGiven(conversation: Conversation): number {
  return listFolder(conversationFolder(conversation)).filter((name) => name.startsWith(GIVEN)).length;
}

/** True for only one of the hooks that ask, even when they run at once. */
export function claimNudge(conversation: Conversation, id: string): boolean {
  try {
    writeFileSync(join(conversationFolder(conversation), GIVEN + id), '', { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}
