import { estimateTokens } from '../../compress/tokens.ts';
import { asFields, asText } from '../../values.ts';
import { CARRY_TEXT, type Entry, type Numbered } from '../model.ts';
import { clip, labelOf } from '../text.ts';
import { splitUserText, wordsOf } from '../user-text.ts';
import { CARRY_OPENING, type Origin, originIn } from './opening.ts';

export function originOfCarry({ role, text, typed }: Entry): Origin | undefined {
  return role === 'tool' || role === 'assistant' || typed ? undefined : originIn(asText(text));
}

/** What a record is to a carry. */
export type Role = 'request' | 'picture' | 'plan' | 'reply' | 'call' | 'report' | 'attached' | 'summary' | 'nothing';

const SKILL = /^\s*(?:Base directory for this skill|<skill>)/;
const SUMMARY = /^\s*This session is being continued from/;

function roleOfNote({ source }: Entry): Role {
  if (source === 'agent') return 'report';
  return source === 'plan' ? 'plan' : 'attached';
}

/** Transcripts in the neutral format have the client's own additions as records of the user. */
function roleOfUserText(text: string): Role {
  if (SKILL.test(text)) return 'attached';
  if (SUMMARY.test(text)) return 'summary';
  const { words, notes } = splitUserText(text);
  if (words !== '') return 'request';
  return notes[0] ? roleOfNote(notes[0]) : 'nothing';
}

export function roleOf(entry: Entry): Role {
  const text = asText(entry.text);
  if (entry.role === 'tool') return 'call';
  if (entry.media) return 'picture';
  if (entry.role === 'compact' && entry[CARRY_TEXT]) return 'summary';
  if (entry.role === 'user' && entry.typed) return 'request';
  if (text.trim() === '' || text.startsWith('[tersel: ')) return 'nothing';
  if (entry.role === 'user') return roleOfUserText(text);
  if (entry.role === 'note') return roleOfNote(entry);
  if (entry.role === 'compact') return 'summary';
  return entry.role === 'assistant' ? 'reply' : 'nothing';
}

function findCompaction(entries: readonly Entry[]): number {
  return entries.findLastIndex((entry) => entry.role === 'compact' && !entry.carried);
}

/** Where the history that the model still holds begins: at what the client's last compaction of its own kept. */
export function startOfContext(entries: readonly Entry[]): number {
  const place = findCompaction(entries);
  const kept = entries[place]?.kept;
  return Math.max(0, place - (Number.isSafeInteger(kept) ? Number(kept) : 0));
}

/** The places of the carries that are in force, or that an undo would bring back into force, oldest first. */
export function standingCarries(entries: readonly Entry[]): number[] {
  const carries: number[] = [];
  for (let index = findCompaction(entries) + 1; index < entries.length; index++) {
    const { carried, undone } = entries[index] as Entry;
    if (undone) carries.pop();
    else if (carried) carries.push(index);
  }
  return carries;
}

/** What a model holds under the carry at this place, or under none: that carry's text, and the records since. */
export function heldUnder(entries: readonly Entry[], place: number | undefined): { carry?: string; from: number } {
  const carry = place === undefined ? undefined : entries[place + 1]?.[CARRY_TEXT];
  return place === undefined || carry === undefined ? { from: startOfContext(entries) } : { carry, from: place + 1 };
}

/** Arguments that only steer the client. */
const INCIDENTAL = /^(?:description|timeout\w*|yield_time_ms|max_output_tokens|run_in_background)$/;

function inputLines(entry: Entry): string[] {
  const command = asText(entry.command);
  if (command) return [`$ ${command}`];
  if (typeof entry.input === 'string') return [entry.input];
  return Object.entries(asFields(entry.input)).flatMap(([key, value]) => {
    if (INCIDENTAL.test(key) && entry.kind !== 'other') return [];
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return `${key}:${text?.includes('\n') ? '\n' : ' '}${text}`;
  });
}

const SUMMARY_TITLE = "the client's summary of what came before";
const ORPHAN_TITLE = 'an earlier carry, with titles of its own; the file that it names is gone';

export function titleOf(entry: Entry): string {
  const { question, source, approved, path } = entry;
  const titles: Record<Role, string> = {
    request: question ? `user, answering the assistant's question: ${clip(asText(question), 2000)}` : 'user',
    picture: 'picture or document from the user',
    plan: `plan${approved ? ' that the user approved' : ''}${path ? ` (${clip(asText(path), 1000)})` : ''}`,
    reply: 'assistant',
    call: `tool ${labelOf(entry)}`,
    report: "another agent's report",
    attached: `attached by the client${source ? ` (${clip(asText(source), 200)})` : ''}`,
    summary: entry[CARRY_TEXT] ? ORPHAN_TITLE : SUMMARY_TITLE,
    nothing: 'client notice',
  };
  return titles[roleOf(entry)];
}

/** All that a record said. Of a request, that is only what the user typed. */
export function bodyOf(entry: Entry): string {
  if (entry.role === 'tool') return [...inputLines(entry), 'result:', asText(entry.output).trimEnd()].join('\n');
  if (entry.role === 'compact' && entry[CARRY_TEXT]) return entry[CARRY_TEXT].trim();
  return roleOf(entry) === 'request' ? wordsOf(entry) : asText(entry.text).trim();
}

/** A picture is saved beside the history file, under that file's name and the number of its record. */
export function pictureFile(historyFile: string, [index, { media }]: Numbered): string {
  const extension = /^(?:image|application)\/([a-z]{1,5})$/.exec(asText(media?.type))?.[1] ?? 'png';
  return historyFile.replace(/(?:\.txt)?$/, `-${index}.${extension}`);
}

const sizes = new WeakMap<Entry, number>();
/** Of a longer record only a sample is priced. */
const SAMPLED_CHARS = 4096;

export function tokensOf(entry: Entry): number {
  const tokens = sizes.get(entry) ?? estimateTokens(bodyOf(entry), SAMPLED_CHARS);
  sizes.set(entry, tokens);
  return tokens;
}

/** A record as the history file has it. A carry's own text is left out, since it is made from other records. */
export function writeRecord(record: Numbered, historyFile = ''): string {
  const [index, entry] = record;
  const isCarry = entry[CARRY_TEXT] !== undefined || (!entry.typed && asText(entry.text).startsWith(CARRY_OPENING));
  const body = entry.media ? pictureFile(historyFile, record) : bodyOf(entry);
  return `§${index} ${titleOf(entry)}\n${isCarry ? '' : body}\n`;
}

const lineCounts = new WeakMap<Entry, number>();

/** How many lines the record takes in the history file. */
export function lineCountOf(record: Numbered): number {
  let count = lineCounts.get(record[1]) ?? 0;
  if (count > 0) return count;
  const text = writeRecord(record);
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  lineCounts.set(record[1], count);
  return count;
}
