import { CARRY_LINE } from '../../../hooks/history/carry/opening.ts';
import { OTHER_CONVERSATION } from '../../../hooks/history/carry/other.ts';
import { CARRY_TEXT, type Entry, OTHER_SOURCE } from '../../../hooks/history/model.ts';
import { noteOf, quotesMarker, splitTypedText, splitUserText } from '../../../hooks/history/user-text.ts';
import { asText } from '../../../hooks/values.ts';

/** Turns what stands in the user's place in a transcript into records that say whose words they are. */

const OWN_RULES = /<!-- tersel:start -->[\s\S]*?(?:<!-- tersel:end -->|$)/g;

const isOwnText = (text: string): boolean => text.startsWith('[tersel: ');

export function said(role: 'user' | 'assistant', text: string, req?: number): Entry[] {
  return text.trim() ? [{ role, text, ...(req !== undefined && { req }) }] : [];
}

/** Text that is known to be the user's own, from its first character to its last. */
export function typed(text: string, more: Pick<Entry, 'midTurn' | 'question'> = {}): Entry[] {
  return text.trim() ? [{ role: 'user', text, typed: true, ...more }] : [];
}

/** What the user chose or typed in a dialog. */
export function answered(question: string, answer: string): Entry[] {
  return typed(answer, { midTurn: true, question });
}

/** Text that the client attached. tersel sends its rules again by itself, so they are left out. */
export function attached(source: string, text: string): Entry[] {
  const rest = text.replace(OWN_RULES, '');
  return rest.trim() ? [noteOf(source, rest)] : [];
}

/** A picture or a document that the user gave. `data` is in base 64. */
export function pasted(type: unknown, data: unknown): Entry[] {
  return asText(data) ? [{ ...noteOf('picture', ''), media: { type: asText(type), data: asText(data) } }] : [];
}

/**
 * Of the context that a hook added, a carry's first line is stored, since it names the pack that came before, and all
 * of another conversation that the user brought in.
 */
export function readAddedContext(context: string): Entry[] {
  const others = [...context.matchAll(OTHER_CONVERSATION)];
  const notes = others.map(([, about, text]) => noteOf(OTHER_SOURCE, `${about}\n${text}`));
  const found = new RegExp(`${CARRY_LINE.source}.*`, 'm').exec(context);
  if (!found || found.index > (others[0]?.index ?? context.length)) return notes;
  const entry: Entry = { role: 'user', text: found[0] };
  return [Object.defineProperty(entry, CARRY_TEXT, { value: context.slice(found.index) }), ...notes];
}

const allAttached = (notes: Entry[]): Entry[] => notes.flatMap((note) => attached(note.source ?? '', note.text ?? ''));

/** For a message of which the transcript does not say who wrote it. */
export function readPrompt(text: string): Entry[] {
  if (quotesMarker(text)) return typed(text);
  if (isOwnText(text)) return readAddedContext(text);
  const { rest, notes } = splitUserText(text);
  return [...said('user', rest), ...allAttached(notes)];
}

/** For a message of the user's, in a client that stores its own messages apart. */
export function readTypedPrompt(text: string): Entry[] {
  const { words, notes } = splitTypedText(text);
  return [...typed(words), ...allAttached(notes)];
}

/** `summary` is what took the history's place: the client's own, or a carry. */
export function readCompaction(summary: string, carried = isOwnText(summary)): Entry[] {
  if (carried) return [{ role: 'compact', carried }, ...readAddedContext(summary)];
  return [{ role: 'compact', ...(summary.trim() && { text: summary }) }];
}

/** For a client whose own compaction leaves the last `kept` records in context, after its summary. */
export function readSummary(summary: string, kept: number): Entry[] {
  return readCompaction(summary, false).map((entry) => (kept > 0 ? { ...entry, kept } : entry));
}

export const UNDONE_CARRY: Entry = { role: 'compact', carried: true, undone: true };

/** The reason that a user typed when declining a call, which the client puts into the call's result. */
export function readFeedback(call: Entry, pattern: RegExp): Entry[] {
  const reason = call.declined || call.isError ? (pattern.exec(call.output ?? '')?.[1] ?? '') : '';
  // A server writes its own errors, so it could put words into the user's mouth. They are kept, but not as the user's.
  const isTrusted = call.declined || call.kind !== 'mcp';
  return isTrusted
    ? typed(reason, { midTurn: true })
    : attached("an MCP tool's error, which claims to quote the user", reason);
}

/** Where a skill's body comes as a tool's result, it becomes a note like any other skill's. */
export function withSkillNote(call: Entry): Entry[] {
  if (call.kind !== 'skill' || call.isError) return [call];
  return [{ ...call, output: '' }, ...attached('skill', call.output ?? '')];
}
