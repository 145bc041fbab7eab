import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { modelRequest } from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { queryDatabase } from '../../hooks/platform/sqlite.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { abandonCalls, finishCall, type Pending, startCall, takeCall } from '../shared/transcripts/calls.ts';
import { readPictureUrl } from '../shared/transcripts/given.ts';
import {
  answered,
  attached,
  readAddedContext,
  readCompaction,
  readPrompt,
  said,
} from '../shared/transcripts/messages.ts';
import { type Found, parsedIfJson, type Source, sum, type TranscriptReader } from '../shared/transcripts/reader.ts';
import { hermesHome } from './home.ts';
import { conversationRows } from './rows.ts';
import { TOOLS } from './tools.ts';

// Columns are added often, so none that may be missing is named.
const SESSIONS = `SELECT sessions.*, max(messages.timestamp) AS changed, sum(length(CAST(messages.content AS BLOB))) AS bytes
  FROM sessions JOIN messages ON messages.session_id = sessions.id GROUP BY sessions.id`;
// Content with a picture is a NUL, "json:" and its parts. Node's SQLite may end a text at a NUL, so SQL takes that off.
const MESSAGES = `SELECT *, CASE WHEN substr(CAST(content AS BLOB), 1, 6) = x'006a736f6e3a'
  THEN CAST(substr(CAST(content AS BLOB), 7) AS TEXT) END AS parts FROM messages WHERE session_id = ? ORDER BY id`;

function list(machine: Machine, path: string): Omit<Found, 'client'>[] {
  return [...queryDatabase(machine, path, SESSIONS)].map(({ id, cwd, changed, bytes }) => {
    return { id: asText(id), path, cwd: asText(cwd) || undefined, time: sum(changed) * 1000, bytes: sum(bytes) };
  });
}

const PROCESS_ENDED = /^\[IMPORTANT: Background process (\S+) (?!matched).*\(exit code (-?\d+)/;
const NO_RESPONSE = 'The user did not provide a response within the time limit.';

function readNotice(text: string): Entry[] {
  const [, id, code] = PROCESS_ENDED.exec(text) ?? [];
  const task = id && { id, status: 'exited', exitCode: Number(code) };
  return attached('notice', text).map((note) => (task ? { ...note, task } : note));
}

/** A call, with the task that it started or found ended, and with what the user answered in its dialog. */
function readResult(call: Entry, output: string): Entry[] {
  const result = asFields(parsedIfJson(output));
  const finished = finishCall(call, { output, isError: !!result.error, exitCode: result.exit_code });
  const id = asText(result.session_id ?? asFields(call.input).session_id);
  const status = asText(result.status);
  if (call.command && id && result.pid) return [{ ...finished, exitCode: null, task: { id, status: 'running' } }];
  if (id && /exited|killed/.test(status)) return [{ ...finished, task: { id, status } }];
  const responses = call.tool === 'clarify' ? asRows(result.responses ?? [result]) : [];
  const answers = responses.flatMap(({ question, user_response: given }) => {
    const answer = [given].flat().map(asText).join(', ');
    return answer.startsWith(NO_RESPONSE) ? [] : answered(asText(question), answer);
  });
  return [finished, ...answers];
}

/** Hermes writes its own notices in the user's role, and gives them a `display_kind`. A "steer" is typed during a turn. */
function readUserRow({ display_kind: kind, api_content: sent, parts }: Row, text: string): Entry[] {
  const isNotice = (kind && kind !== 'steer') || text.startsWith('[IMPORTANT: Background process ');
  if (isNotice) return readNotice(text);
  const pictures = asRows(parts).flatMap(({ image_url }) => readPictureUrl(asText(asFields(image_url).url)));
  // What was sent is the user's text, followed by the context that hooks added.
  return [...readAddedContext(asText(sent).slice(text.length)), ...readPrompt(text), ...pictures];
}

function* read({ facts, rows }: Source): Generator<Entry> {
  const pending: Pending = new Map();
  let req = -1;
  function* messages(): Generator<Row> {
    for (const row of rows()) {
      if (Array.isArray(row.messages)) facts.id = asText(row.id) || facts.id;
      yield* Array.isArray(row.messages) ? asRows(row.messages) : [row];
    }
  }
  for (const row of conversationRows(messages())) {
    const text = asText(row.content);
    if (row.role === 'compact') yield* readCompaction(text);
    else if (row.role === 'user') yield* [...abandonCalls(pending), ...readUserRow(row, text)];
    else if (row.role === 'assistant') {
      yield* said('assistant', text, ++req);
      facts.requests[req] = modelRequest({ time: sum(row.timestamp) * 1000 || undefined });
      for (const call of asRows(parsedIfJson(row.tool_calls))) {
        const { name, arguments: input } = asFields(call.function ?? call);
        pending.set(call.id, startCall(TOOLS, { id: call.id, name, input: parsedIfJson(input), req }));
      }
    } else if (row.role === 'tool') yield* readResult(takeCall(TOOLS, pending, row.tool_call_id, row.tool_name), text);
  }
  yield* abandonCalls(pending);
}

export const transcripts: TranscriptReader = {
  client: 'hermes',
  recognises: ({ started_at, messages }) => started_at !== undefined && Array.isArray(messages),
  read,
  find: (machine) => {
    const path = join(hermesHome(machine), 'state.db');
    return existsSync(path) ? list(machine, path) : [];
  },
  readTitle: (machine, { path, id }) =>
    path.endsWith('.db') && [...queryDatabase(machine, path, 'SELECT * FROM sessions WHERE id = ?', id)][0]?.title,
  database: { table: 'messages', list, rows: (machine, path, id) => queryDatabase(machine, path, MESSAGES, id) },
};
