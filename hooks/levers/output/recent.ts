import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { bareRun } from '../../compress/repeats/exact.ts';
import type { Seen, ToolResult } from '../../compress/types.ts';
import { type Conversation, conversationFolder, fileName } from '../../conversation/conversation.ts';
import { attempt } from '../../platform/error-log.ts';
import { appendRecord, listFolder, readLastRecords, writeAtomic } from '../../platform/files.ts';
import { latestOf, WINDOW_BYTES } from './decide.ts';

/** Clients clear old tool results by themselves after a long pause, and no hook hears of it. */
const WINDOW_MS = 3_600_000;

type Stored = Seen & { version: 1; time: number };

function recentPath(conversation: Conversation): string {
  const agent = conversation.agent === undefined ? '' : `-${fileName(conversation.agent)}`;
  return join(conversationFolder(conversation), `recent${agent}.jsonl`);
}

/** The outputs that this agent still has in context, oldest first. */
export function readRecent(conversation: Conversation): Seen[] {
  const runs = readLastRecords<Stored>(recentPath(conversation), WINDOW_BYTES)
    .filter(({ version, time }) => version === 1 && Date.now() - time < WINDOW_MS)
    .filter(({ hash, source, label, name = '', text = '' }) =>
      [hash, source, label, name, text].every((one) => typeof one === 'string'),
    );
  return latestOf(runs);
}

/** Notes a run whose output the compressor does not see. Where nothing is remembered, nothing can be pointed to. */
export function noteRun(conversation: Conversation, result: ToolResult): void {
  if (result.kind === 'read' || result.kind === 'edit' || !existsSync(recentPath(conversation))) return;
  attempt(conversation, () => remember(conversation, bareRun(result)));
}

export function remember(conversation: Conversation, seen: Seen): void {
  const path = recentPath(conversation);
  appendRecord(path, { version: 1, time: Date.now(), ...seen } satisfies Stored);
  if (statSync(path).size < 3 * WINDOW_BYTES) return;
  // A parallel hook's line can be lost here. That costs a pointer, never a fact.
  const kept = readLastRecords<Stored>(path, WINDOW_BYTES);
  writeAtomic(path, kept.map((record) => `${JSON.stringify(record)}\n`).join(''));
}

/** Forgets for every agent of the conversation, since a client does not always say whose context went. */
export function forgetRecent(conversation: Conversation): void {
  const folder = conversationFolder(conversation);
  for (const name of listFolder(folder)) if (name.startsWith('recent')) rmSync(join(folder, name), { force: true });
}
