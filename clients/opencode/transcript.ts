import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Entry } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { type Machine, xdgFolder } from '../../hooks/platform/machine.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { finishCall, startCall } from '../shared/transcripts/calls.ts';
import {
  attached,
  carryLineIn,
  readCompaction,
  readFeedback,
  readPrompt,
  said,
  withSkillNote,
} from '../shared/transcripts/messages.ts';
import { parsedIfJson, type Source, type TranscriptReader } from '../shared/transcripts/reader.ts';
import { listSessions, requestIn, sessionRows } from './database.ts';
import { TOOLS } from './tools.ts';
import { readMessages } from './v2/transcript.ts';

const FEEDBACK = /^The user rejected permission to use this specific tool call with the following feedback: ([\s\S]+)/;
const MENTION = /^Called the Read tool with the following input: (.*)/;

/** An undo leaves its messages in the store until the next prompt. `revert` names the first of them. */
function* partsOf({ facts, rows }: Source): Generator<{ info: Row; part: Row }> {
  let revert: Row = {};
  for (const row of rows()) {
    const session = asFields(row.info);
    facts.id = asText(session.id) || facts.id;
    facts.cwd ??= asText(session.directory) || undefined;
    if (session.revert) revert = asFields(session.revert);
    for (const message of asRows(row.messages)) {
      const info = asFields(message.info);
      for (const part of asRows(message.parts)) {
        const isNamed = !!revert.messageID && info.id === revert.messageID;
        if (isNamed && (!revert.partID || part.id === revert.partID)) return;
        yield { info, part };
      }
    }
  }
}

function readAssistant(part: Row, req: number): Entry[] {
  if (part.type === 'text' && !part.synthetic) return said('assistant', asText(part.text), req);
  if (part.type !== 'tool') return [];
  const { input, output, error, status, metadata } = asFields(part.state);
  const result = { output: asText(output ?? error), isError: status === 'error', exitCode: asFields(metadata).exit };
  const call = finishCall(startCall(TOOLS, { id: part.callID, name: part.tool, input, req }), result);
  return [...withSkillNote(call), ...readFeedback(call, FEEDBACK)];
}

/** A file that `@name` brought in is two synthetic parts: one that names it, and then its text. */
function readUser(part: Row, previous: Row): Entry[] {
  if (part.type !== 'text' || part.ignored) return [];
  const text = asText(part.text);
  if (!part.synthetic) return readPrompt(text);
  const mention = previous.synthetic ? MENTION.exec(asText(previous.text))?.[1] : undefined;
  const file = asText(asFields(parsedIfJson(mention)).filePath);
  return file && !MENTION.test(text) ? attached(file, text) : carryLineIn(text);
}

function* readParts(source: Source): Generator<Entry> {
  const requests = new Map<unknown, number>();
  let previous: Row = {};
  // The texts of a compaction's summary, which is a message of its own after the one that asks for it.
  let summary: string[] | undefined;
  for (const { info, part } of partsOf(source)) {
    if (summary && info.summary !== true) {
      yield* readCompaction(summary.join('\n'));
      summary = undefined;
    }
    if (part.type === 'compaction') summary = [];
    else if (info.summary === true && part.type === 'text') summary?.push(asText(part.text));
    else if (info.role !== 'assistant') yield* readUser(part, previous);
    else if (info.summary !== true) {
      const req = requests.get(info.id) ?? requests.size;
      requests.set(info.id, req);
      source.facts.requests[req] = requestIn(info);
      yield* readAssistant(part, req);
    }
    previous = part;
  }
  // A compaction that is still under way has no record yet, so that a later reading starts with this one.
  if (summary?.length) yield* readCompaction(summary.join('\n'));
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
    database: {
      table: ['part', 'session_v2'],
      owns: (machine, path) => path === databaseOf(machine) || basename(path).startsWith(client),
      list: listSessions,
      rows: sessionRows,
    },
  };
}

export const transcripts = makeTranscripts('opencode', (machine) =>
  resolve(xdgFolder(machine, 'data'), 'opencode', machine.env.OPENCODE_DB || 'opencode.db'),
);
