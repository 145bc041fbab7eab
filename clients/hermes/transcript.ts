import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { modelRequest } from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { queryDatabase } from '../../hooks/platform/sqlite.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { abandonCalls, finishCall, type Pending, startCall, takeCall } from '../shared/transcripts/calls.ts';
import { attached, carryLineIn, readCompaction, readPrompt, said } from '../shared/transcripts/messages.ts';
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

/** Hermes writes its own notices in the user's role, and gives them a `display_kind`. A "steer" is typed during a turn. */
function readUserRow({ display_kind: kind, api_content: sent }: Row, text: string): Entry[] {
  const isNotice = (kind && kind !== 'steer') || text.startsWith('[IMPORTANT: Background process ');
  if (isNotice) return attached('notice', text);
  // What was sent is the user's text, followed by the context that hooks added.
  return [...carryLineIn(asText(sent).slice(text.length)), ...readPrompt(text)];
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
    } else if (row.role === 'tool') {
      const { exit_code: exitCode, error } = asFields(parsedIfJson(text));
      yield finishCall(takeCall(TOOLS, pending, row.tool_call_id, row.tool_name), {
        output: text,
        isError: !!error,
        exitCode,
      });
    }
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
  database: { table: 'messages', list, rows: (machine, path, id) => queryDatabase(machine, path, MESSAGES, id) },
};
