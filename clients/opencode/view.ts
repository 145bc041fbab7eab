import type { Mark, Message, Part } from './api.ts';

/**
 * OpenCode's history cannot be replaced, so a carry is a view of it, applied to each request. Its text is kept in a
 * part of the last prompt that it covers, which neither the screen nor the model is shown. So it is there after a
 * restart, is copied by a fork, and goes when that prompt is undone. `/carry undo` adds another such part.
 */

interface Found extends Mark {
  prompt: Message;
  part: Part;
}

const createdAt = ({ info }: Message): number => info.time.created;

const isSummary = ({ info }: Message): boolean =>
  info.role === 'assistant' && Boolean(info.summary && info.finish && !info.error);

const summarisedAt = (messages: Message[]): number => messages.findLast(isSummary)?.info.time.created ?? 0;

/** The marks that still count, oldest first. One ends when a summary takes its place, or some of what it covers is undone. */
function marksOf(messages: Message[]): Found[] {
  const times = new Set(messages.map(createdAt));
  const since = summarisedAt(messages);
  return messages
    .flatMap((prompt) =>
      prompt.parts.flatMap((part) => (part.metadata?.tersel ? { ...part.metadata.tersel, prompt, part } : [])),
    )
    .filter(({ through }) => times.has(through) && through >= since)
    .sort((a, b) => a.through - b.through);
}

export function findCarry(messages: Message[]): Found | undefined {
  const carries: Found[] = [];
  for (const mark of marksOf(messages)) {
    if (mark.text) carries.push(mark);
    else carries.pop();
  }
  return carries.at(-1);
}

/** When a carry, its undoing or a summary last replaced the history. */
export const replacedAt = (messages: Message[]): number => marksOf(messages).at(-1)?.through ?? summarisedAt(messages);

/** Identifies the carry or the summary that the model's history starts from. */
export const baseOf = (messages: Message[]): unknown => findCarry(messages)?.part.id ?? summarisedAt(messages);

/** Undone messages stay in the store until the next prompt. `undone` is the id of the first of them. */
export function withoutUndone(messages: Message[], undone: string | undefined): Message[] {
  const end = messages.findIndex(({ info }) => info.id === undone);
  return end < 0 ? messages : messages.slice(0, end);
}

/** The part that makes `text` stand for all of these messages. Without a text, it undoes the last carry. */
export function markPart(messages: Message[], text?: string): Part | undefined {
  // After a compaction OpenCode lists the summary before the older messages that it kept.
  const ordered = [...messages].sort((a, b) => createdAt(a) - createdAt(b));
  const last = ordered.at(-1);
  const before = ordered.findLast(({ info }) => info.role === 'user')?.parts.at(-1);
  if (!last || !before) return undefined;
  const metadata = { tersel: { text, through: createdAt(last) } };
  const { id, sessionID, messageID } = before;
  return { id: `${id}z`, sessionID, messageID, type: 'text', text: '', synthetic: true, ignored: true, metadata };
}

/** OpenCode adds these to the last prompt for each request, for instance in plan mode. */
const isReminder = ({ synthetic, text }: Part): boolean => Boolean(synthetic && text?.startsWith('<system-reminder>'));

/** Changes `messages` in place, which is how OpenCode takes the change. */
export function applyCarry(messages: Message[], carry: Found | undefined): void {
  if (!carry) return;
  const later = messages.filter((message) => createdAt(message) > carry.through);
  const isSameTurn = !later.some(({ info }) => info.role === 'user');
  const text: Part = { ...carry.part, text: carry.text, ignored: false, metadata: undefined };
  const parts = [text, ...(isSameTurn ? carry.prompt.parts.filter(isReminder) : [])];
  messages.splice(0, messages.length, { info: carry.prompt.info, parts }, ...later);
}
