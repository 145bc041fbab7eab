import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Entry, Task } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { type Machine, xdgFolder } from '../../hooks/platform/machine.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { finishCall, startCall } from '../shared/transcripts/calls.ts';
import {
  answered,
  attached,
  pasted,
  readAddedContext,
  readCompaction,
  readFeedback,
  readSummary,
  said,
  typed,
  UNDONE_CARRY,
  withSkillNote,
} from '../shared/transcripts/messages.ts';
import { logThinking, parsedIfJson, type Source, sum, type TranscriptReader } from '../shared/transcripts/reader.ts';
import { listSessions, readBilled, readTitle, requestIn, sessionRows } from './database.ts';
import { TOOLS } from './tools.ts';
import { readAnswers, readSelection, storedMessages } from './transcript-parts.ts';
import { readMessages } from './v2/transcript.ts';

const FEEDBACK = /^The user rejected permission to use this specific tool call with the following feedback: ([\s\S]+)/;
const MENTION = /^Called the Read tool with the following input: (.*)/;
const RESOURCE = /^Reading MCP resource: (.*)/;
const TASK_END = /^<task id="([^"]+)" state="(\w+)">/;
const APPROVED_PLAN = /^The plan at (.+) has been approved/;
const WRITTEN_PLAN = /^A plan file exists at (.+)\. You should execute/m;
const USERS_COMMAND = 'The following tool was executed by the user';
const DATA_URL = /^data:(?!text\/plain)([^;,]+);base64,/;

function* partsOf(source: Source): Generator<{ info: Row; part: Row }> {
  for (const { message, revert } of storedMessages(source)) {
    const info = asFields(message.info);
    const isNamed = !!revert.messageID && info.id === revert.messageID;
    for (const part of asRows(message.parts)) {
      if (isNamed && (!revert.partID || part.id === revert.partID)) return;
      yield { info, part };
    }
  }
}

/** What the reader has to remember from one part to the next. */
interface Reading {
  /** The part before. */
  previous: Row;
  /** The last reply. */
  reply: Row;
  /** The file or MCP resource that `@name` brought in. One synthetic part names it, and the next ones are its text. */
  mentioned?: string;
  /** Kilo has asked about a plan. It stores the answer, even a typed one, as a synthetic prompt. */
  hasAsked?: boolean;
}

/** A subagent in the background, or one of Kilo's background processes. */
function taskOf({ tool, kind }: Entry, { background, sessionId, processID, status }: Row): Task | undefined {
  if (kind === 'agent' && background === true) return { id: asText(sessionId), status: 'running' };
  if (tool !== 'background_process' || !processID) return undefined;
  return { id: asText(processID), status: asText(status).replace(/^(?:starting|ready)$/, 'running') };
}

/** The client names a plan's file from the root of the repository. */
function planNote({ reply }: Reading, text: string, file: string): Entry {
  const path = resolve(asText(asFields(reply.path).root), file);
  return { role: 'note', source: 'plan', text, path, approved: APPROVED_PLAN.test(text) };
}

function readAssistant(reading: Reading, part: Row, req: number): Entry[] {
  if (part.type === 'text' && !part.synthetic) return said('assistant', asText(part.text), req);
  if (part.type !== 'tool') return [];
  const { input, output, error, status, metadata } = asFields(part.state);
  const { exit, plan } = asFields(metadata);
  const result = { output: asText(output ?? error), isError: status === 'error', exitCode: exit };
  const call = finishCall(startCall(TOOLS, { id: part.callID, name: part.tool, input, req }), result);
  if (call.tool === 'plan_exit' && asText(plan)) {
    reading.hasAsked = true;
    return [{ ...call, output: '' }, planNote(reading, result.output, asText(plan))];
  }
  const task = taskOf(call, asFields(metadata));
  const isUsers = reading.previous.synthetic && reading.previous.text === USERS_COMMAND;
  return [
    ...(isUsers ? typed(`!${asText(call.command)}`, { midTurn: true }) : []),
    ...withSkillNote(task ? { ...call, task } : call),
    ...readFeedback(call, FEEDBACK),
    ...readAnswers(call, metadata),
  ];
}

/** A text that the client or a plugin put among the user's. */
function readSynthetic(reading: Reading, text: string): Entry[] {
  const { mentioned } = reading;
  const file = asText(asFields(parsedIfJson(MENTION.exec(text)?.[1])).filePath);
  reading.mentioned = file || RESOURCE.exec(text)?.[1];
  if (reading.mentioned) return [];
  if (mentioned) return attached(mentioned, text);
  const [, id, status] = TASK_END.exec(text) ?? [];
  if (id && status) return attached('agent', text).map((note) => ({ ...note, task: { id, status } }));
  const plan = (APPROVED_PLAN.exec(text) ?? WRITTEN_PLAN.exec(text))?.[1];
  if (plan) return [planNote(reading, text, plan)];
  const isAnswer = reading.hasAsked && text !== USERS_COMMAND && !text.startsWith('<system-reminder>');
  return isAnswer ? answered('Ready to implement?', text) : [...readSelection(text), ...readAddedContext(text)];
}

function readUser(reading: Reading, info: Row, part: Row): Entry[] {
  if (part.ignored) return [];
  if (part.type === 'text' && part.synthetic) return readSynthetic(reading, asText(part.text));
  reading.mentioned = undefined;
  const [start, type] = DATA_URL.exec(asText(part.url)) ?? [];
  if (start) return pasted(type, asText(part.url).slice(start.length));
  const midTurn = createdAt(info) < sum(asFields(reading.reply.time).completed);
  // A command that runs in a subagent has a `prompt` in place of a text.
  return typed(asText(part.text ?? part.prompt), midTurn ? { midTurn } : {});
}

const createdAt = ({ time }: Row): number => sum(asFields(time).created);

const readMark = ({ text }: Row): Entry[] => (text ? readCompaction(asText(text), true) : [UNDONE_CARRY]);

function* readParts(source: Source): Generator<Entry> {
  const reading: Reading = { previous: {}, reply: {} };
  const requests = new Map<unknown, number>();
  /** For each message, the number of records before it. */
  const places = new Map<unknown, number>();
  let count = 0;
  // A carry is stored with a prompt, but comes after the replies to that.
  const marks: Row[] = [];
  // A summary is a message of its own, after the one that asks for it and names the first message to keep.
  let summary: string[] = [];
  let firstKept: unknown;

  /** The records that wait for a later message, or for the end. A compaction that failed or is under way has none. */
  function takeReplacements(next?: Row): Entry[] {
    if (next?.summary === true) return [];
    const kept = count - (places.get(firstKept) ?? count);
    const entries = summary.length > 0 ? readSummary(summary.join('\n'), kept) : [];
    summary = [];
    const due = marks.filter(({ through }) => !next || createdAt(next) > sum(through));
    return [...entries, ...marks.splice(0, due.length).flatMap(readMark)];
  }

  function readPart(info: Row, part: Row): Entry[] {
    const { tersel: mark } = asFields(part.metadata);
    if (mark) marks.push(asFields(mark));
    if (part.type === 'compaction') firstKept = part.tail_start_id;
    if (info.role !== 'assistant') {
      const entries = readUser(reading, info, part);
      reading.hasAsked = false;
      return entries;
    }
    if (info.summary === true) {
      if (part.type === 'text' && !info.error) summary.push(asText(part.text));
      return [];
    }
    const req = requests.get(info.id) ?? requests.size;
    requests.set(info.id, req);
    source.facts.requests[req] = requestIn(info);
    if (part.type === 'reasoning') logThinking(source.facts, req, part.text);
    reading.reply = info;
    return readAssistant(reading, part, req);
  }

  for (const { info, part } of partsOf(source)) {
    const replacements = takeReplacements(info);
    if (info.id && !places.has(info.id)) places.set(info.id, count + replacements.length);
    const entries = [...replacements, ...readPart(info, part)];
    count += entries.length;
    reading.previous = part;
    yield* entries;
  }
  yield* takeReplacements();
}

/** Only version 2 gives a session a `location`. */
function read(source: Source): Iterable<Entry> {
  const [first] = source.rows();
  return asFields(first?.info).location ? readMessages(source) : readParts(source);
}

/** For OpenCode or a fork of it. `databaseOf` is where that keeps its conversations. */
export function makeTranscripts(client: string, databaseOf: (machine: Machine) => string): TranscriptReader {
  return {
    client,
    recognises: ({ info, messages }) => info !== undefined && Array.isArray(messages),
    read,
    find: (machine) => (existsSync(databaseOf(machine)) ? listSessions(machine, databaseOf(machine)) : []),
    readTitle: (machine, { path, id }) => path === databaseOf(machine) && readTitle(machine, path, id),
    database: {
      table: ['part', 'session_v2'],
      owns: (machine, path) => path === databaseOf(machine) || basename(path).startsWith(client),
      list: listSessions,
      rows: sessionRows,
      readBilled,
    },
  };
}

export const transcripts = makeTranscripts('opencode', (machine) =>
  resolve(xdgFolder(machine, 'data'), 'opencode', machine.env.OPENCODE_DB || 'opencode.db'),
);
