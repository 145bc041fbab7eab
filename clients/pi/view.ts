import type { Draft, Edit, Entry, Message, ProjectedEntry } from './api.ts';

/**
 * A carry is a hidden message, and what came before it is left out. A compaction would do that too, but it clears the
 * screen, with the answer that the user is reading. An undo is another such message, which brings all that back. Pi lets
 * an extension edit its stored context only at the end of a request, so until then the change is made to each request.
 */

export const CARRIED = 'tersel-carry';

/** The type of the entry that says that another extension sent a message in the user's place. */
export const SENT_BY_EXTENSION = 'tersel-sender';

const PLACEHOLDER = '[tersel: the history changed here]';
const EDITABLE_ROLES = ['user', 'assistant', 'toolResult'];

/** A carry's text is not the content yet, or Pi would add it to the old history and might compact the two. */
export function pendingMark(details: Message['details']): Message {
  return { customType: CARRIED, content: PLACEHOLDER, display: false, details };
}

const isMark = ({ customType }: Message | Entry): boolean => customType === CARRIED;

const isPending = (message: Message | undefined): boolean => message?.content === PLACEHOLDER && isMark(message);

export const textOf = ({ details, content }: Entry): unknown => details?.text ?? content;

/** The marks that still count. A compaction takes the place of those before it. */
function marksOf(branch: Entry[]): Entry[] {
  return branch.slice(branch.findLastIndex(({ type }) => type === 'compaction') + 1).filter(isMark);
}

export function findCarry(branch: Entry[]): Entry | undefined {
  const carries: Entry[] = [];
  for (const mark of marksOf(branch)) {
    if (mark.details?.undone) carries.pop();
    else carries.push(mark);
  }
  return carries.at(-1);
}

/** The carry or the summary that the model's history starts from. */
export function findBase(branch: Entry[]): Entry | undefined {
  return findCarry(branch) ?? branch.findLast(({ type }) => type === 'compaction');
}

/** The edits that Pi and other extensions made, by their targets. Only tersel's own reach back across a mark. */
function editsByOthers(branch: Entry[]): Map<unknown, Edit | undefined> {
  const edits = new Map<unknown, Edit | undefined>();
  const sinceMark = new Set<unknown>();
  for (const entry of branch) {
    if (isMark(entry)) sinceMark.clear();
    else if (sinceMark.has(entry.targetId)) edits.set(entry.targetId, entry.replacement);
    else sinceMark.add(entry.id);
  }
  return edits;
}

function editableMessage(entry: Entry): Message | undefined {
  const { type, message, customType, content, details, timestamp } = entry;
  if (type !== 'custom_message') return EDITABLE_ROLES.includes(message?.role ?? '') ? message : undefined;
  return { role: 'custom', customType, content, details, timestamp: Date.parse(timestamp) };
}

/** For each entry, what the model is to be sent of it. */
function project(branch: Entry[], stored: ProjectedEntry[]): Message[][] {
  const carry = findCarry(branch);
  const start = stored.findIndex(({ sourceEntry }) => sourceEntry.id === carry?.id);
  const edits = editsByOthers(branch);
  return stored.map(({ sourceEntry, messages }, at) => {
    const message = editableMessage(sourceEntry);
    const edit = edits.get(sourceEntry.id);
    if (at === start) return [{ ...message, content: textOf(sourceEntry) }];
    if (at < start || isMark(sourceEntry) || edit === null) return [];
    return message ? [{ ...message, ...edit }] : messages.filter(({ role }) => role !== 'system');
  });
}

function findPendingMark(branch: Entry[], stored: ProjectedEntry[]): number {
  const last = marksOf(branch).at(-1);
  return stored.findIndex(({ sourceEntry, messages }) => sourceEntry.id === last?.id && isPending(messages[0]));
}

/** What a request is to hold. `messages` may have changes by other extensions, which stay where they can. */
export function applyMarks(messages: Message[], branch: Entry[], stored: ProjectedEntry[]): Message[] {
  const pending = findPendingMark(branch, stored);
  const markAt = messages.findLastIndex(isMark);
  if (pending >= 0)
    return [
      ...project(branch, stored)
        .slice(0, pending + 1)
        .flat(),
      ...messages.slice(markAt + 1),
    ];
  // Summaries and the user's shell commands cannot be edited out.
  return findCarry(branch) ? messages.slice(Math.max(0, markAt)) : messages.filter((one) => !isPending(one));
}

function editOf({ sourceEntry }: ProjectedEntry, [message]: Message[] = []): Draft {
  return { type: 'context_edit', targetId: sourceEntry.id, replacement: message ? { content: message.content } : null };
}

/** Makes this text all of the stored context. */
export function storeCarry(stored: ProjectedEntry[], text: string): Draft[] {
  const shown = stored.filter(({ sourceEntry, messages }) => messages.length > 0 && editableMessage(sourceEntry));
  const mark: Draft = { type: 'custom_message', customType: CARRIED, content: text, display: false };
  return [mark, ...shown.map((entry) => editOf(entry))];
}

/** Stores what `applyMarks` shows, so that Pi's own meter and compaction go by it. */
export function storePendingMark(branch: Entry[], stored: ProjectedEntry[]): Draft[] {
  const pending = findPendingMark(branch, stored);
  if (pending < 0) return [];
  const wanted = project(branch, stored);
  return stored.slice(0, pending + 1).flatMap((entry, at) => {
    const isStored = entry.messages.length === wanted[at]?.length && !isPending(entry.messages[0]);
    return isStored || !editableMessage(entry.sourceEntry) ? [] : editOf(entry, wanted[at]);
  });
}
