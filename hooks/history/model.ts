import type { ModelRequest } from '../billing/request.ts';
import type { ToolKind } from '../compress/types.ts';

/** Marks a record whose line must be stored as written, because parsing may round its numbers. */
export const LINE: unique symbol = Symbol('line');

/** Holds the whole text of a carry, on the record that has its first line. It is never stored. */
export const CARRY_TEXT: unique symbol = Symbol('carry');

/** The `source` of a note that holds another conversation, which the user brought into this one. */
export const OTHER_SOURCE = 'another conversation';

/** A command or an agent that runs in the background. */
export interface Task {
  /** The id that the model knows it by. */
  id: string;
  /** `running`, or the client's word for how it ended. */
  status: string;
  exitCode?: number;
  outputFile?: string;
}

/** One record of the neutral format. A neutral file's other roles and fields are carried along untouched. */
export interface Entry {
  /** A `note` is text that the client attached, such as a memory file or a skill. It is never the user's own word. */
  role: 'user' | 'assistant' | 'tool' | 'note' | 'compact';
  /** Of a `compact` record, the summary that took the history's place. */
  text?: string;
  /** The transcript shows that all of this text is the user's, whatever it looks like. */
  typed?: boolean;
  /** The user gave this during a turn, so it did not start one. */
  midTurn?: boolean;
  /** What a dialog asked, where the text is the user's answer. */
  question?: string;
  /** What a note is: the path of a file, or a word such as `skill`, `plan`, `picture`, or `agent` for a report. */
  source?: string;
  /** Of a plan: the file that the client keeps it in, and whether the user approved this text. */
  path?: string;
  approved?: boolean;
  /** A picture or a document that the user gave, with its media type and its bytes in base 64. */
  media?: { type: string; data: string };
  /** The task that this call started, or that this record tells the end of. */
  task?: Task;
  /** Of a client's own compaction: how many of the records before it stay in context, word for word. */
  kept?: number;
  /** The `compact` record marks a carry, and not a compaction of the client's own. */
  carried?: boolean;
  /** With `carried`, it marks the place where the user undid the last carry. */
  undone?: boolean;
  tool?: string;
  kind?: ToolKind;
  /** The client's own id for the call, by which its result is found in the live history. */
  callId?: string;
  input?: unknown;
  command?: string;
  exitCode?: number | null;
  isError?: boolean;
  /** The client says that the call was not allowed to run. */
  declined?: boolean;
  /** What the model saw. */
  output?: string;
  /** The index of the model request that made this record. */
  req?: number;
  /** What the subagent that this call started used, where the client logs it. */
  subagent?: { requests: number; context: number; output: number };
  [LINE]?: string;
  [CARRY_TEXT]?: string;
}

/** A conversation being read. All but `records` is complete only once `records` has been read to its end. */
export interface Transcript {
  client: string;
  id: string;
  cwd?: string;
  /** Of the last change, in milliseconds. */
  time: number;
  /** By `req`. A request that left no trace is a hole. */
  requests: (ModelRequest | undefined)[];
  /** By `req`, where the client logs the model's thinking as text. No pack holds it. */
  thinking?: string[];
  /** Nobody was at the prompt, where the client logs that. */
  isHeadless?: boolean;
  /** The most that the model's context holds, where the client logs that. */
  window?: number;
  /** The tools that each request defined in full beside a tool search, where the client logs that. */
  listedTools?: string[];
  /** The listings and notices that the client added, each with the request that first held it. No pack holds them. */
  clientTexts?: (ClientText & { req: number })[];
  /** The numbers, from 1, of lines that were not JSON objects. */
  skipped: number[];
  /** Can be read once. */
  records: Iterable<Entry>;
}

/** A text that the client adds by itself: a listing of skills or agents, or a notice. */
export interface ClientText {
  kind: 'listing' | 'notice';
  text: string;
}

export type Numbered = [index: number, entry: Entry];

export function* numbered(records: Iterable<Entry>): Generator<Numbered> {
  let index = 0;
  for (const entry of records) yield [index++, entry];
}

export function hasFailed({ isError, exitCode }: Entry): boolean {
  return isError === true || (typeof exitCode === 'number' && exitCode !== 0);
}

/** The numbers of the lines that could not be read, for a message. Empty if there are none. */
export function listSkippedLines({ skipped }: Transcript): string {
  return skipped.slice(0, 5).join(', ') + (skipped.length > 5 ? ` and ${skipped.length - 5} more` : '');
}
