import { contextOf, countTokens, type ModelRequest, modelRequest } from '../../hooks/billing/request.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { queryDatabase } from '../../hooks/platform/sqlite.ts';
import { asFields, asText } from '../../hooks/values.ts';
import { type Found, parsedIfJson, sum } from '../shared/transcripts/reader.ts';

/** The same file holds credentials. The queries here are all that is ever asked of it. */

/** For the sessions of each major version, the table that holds their content. */
const CONTENT = { session: 'part', session_v2: 'session_message' };
type Table = keyof typeof CONTENT;

const TABLES = `SELECT name FROM sqlite_master WHERE name IN ('session', 'session_v2') ORDER BY name`;
const PARTS = `SELECT message.id, message.data AS info, part.id AS partId, part.data AS part FROM message
  JOIN part ON part.message_id = message.id WHERE message.session_id = ?
  ORDER BY message.time_created, message.id, part.id`;
const MESSAGES = 'SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq';

/**
 * Version 2 copies each session of version 1 under the same id, and either version can go on with its own copy.
 * The one that changed last counts.
 */
function latestCopies(machine: Machine, path: string, read: (table: Table) => Iterable<Row>): Row[] {
  const latest = new Map<unknown, Row>();
  for (const { name } of [...queryDatabase(machine, path, TABLES)]) {
    for (const session of read(name as Table)) {
      const isLater = sum(session.time_updated) >= sum(latest.get(session.id)?.time_updated);
      if (isLater) latest.set(session.id, { ...session, table: name });
    }
  }
  return [...latest.values()];
}

/** The calls and prompts of every session since a time, those of subagents too. Their results stay in the database. */
const ACTIONS = {
  session: `SELECT part.time_created AS time, json_extract(part.data, '$.tool') AS tool,
    json_extract(part.data, '$.state.input') AS input, json_extract(part.data, '$.text') AS text
    FROM part JOIN message ON message.id = part.message_id WHERE part.time_created > CAST(? AS INTEGER)
    AND (json_extract(part.data, '$.type') = 'tool' OR json_extract(message.data, '$.role') = 'user')`,
  session_v2: `SELECT time_created AS time, json_extract(block.value, '$.name') AS tool,
    json_extract(block.value, '$.state.input') AS input, json_extract(data, '$.text') AS text,
    json_extract(block.value, '$.state.metadata.toolCalls') AS scripted
    FROM session_message LEFT JOIN json_each(data, '$.content') AS block ON block.type = 'object'
    WHERE time_created > CAST(? AS INTEGER) AND session_message.type != 'system'`,
};

export function* actionsSince(machine: Machine, path: string, since: number): Generator<Row> {
  for (const { name } of [...queryDatabase(machine, path, TABLES)])
    yield* queryDatabase(machine, path, ACTIONS[name as Table], String(since));
}

/** Whether the session that changed last is one of version 2. */
export function isVersion2InUse(machine: Machine, path: string): boolean {
  const newest = latestCopies(machine, path, (table) =>
    queryDatabase(machine, path, `SELECT 'newest' AS id, max(time_updated) AS time_updated FROM ${table}`),
  );
  return newest[0]?.table === 'session_v2';
}

export function listSessions(machine: Machine, path: string): Omit<Found, 'client'>[] {
  const sessions = latestCopies(machine, path, (table) => {
    const bytes = `SELECT sum(length(data)) FROM ${CONTENT[table]} WHERE session_id = ${table}.id`;
    const query = `SELECT id, directory, time_updated, (${bytes}) AS bytes FROM ${table} WHERE parent_id IS NULL`;
    return queryDatabase(machine, path, query);
  });
  return sessions.map(({ id, directory, time_updated, bytes }) => {
    return { id: asText(id), path, cwd: asText(directory) || undefined, time: sum(time_updated), bytes: sum(bytes) };
  });
}

function findSession(machine: Machine, path: string, id: string): Row {
  const read = (table: Table) => queryDatabase(machine, path, `SELECT * FROM ${table} WHERE id = ?`, id);
  return latestCopies(machine, path, read)[0] ?? {};
}

/** A session has a placeholder until the model has named it. */
export function readTitle(machine: Machine, path: string, id: string): string {
  return asText(findSession(machine, path, id).title).replace(/^New session - .*/, '');
}

/** Every message that has usage, of the session and of the subagents below it. A compaction is such a message. */
export function readBilled(machine: Machine, path: string, sessionId: string): ModelRequest[] {
  const { table = 'session' } = findSession(machine, path, sessionId);
  const query = `WITH RECURSIVE family(id) AS (SELECT ? UNION
    SELECT child.id FROM ${table} AS child JOIN family ON child.parent_id = family.id)
    SELECT id, session_id, data FROM ${table === 'session' ? 'message' : 'session_message'}
    WHERE session_id IN family ORDER BY time_created, id`;
  const requests = Array.from(queryDatabase(machine, path, query, sessionId), ({ id, session_id, data }) => ({
    ...requestIn({ ...asFields(parsedIfJson(data)), id }),
    agent: session_id === sessionId ? undefined : asText(session_id),
  }));
  return requests.filter(({ tokens }) => contextOf(tokens) > 0);
}

/** In the shape of that version's export, one part or one message at a time. */
export function* sessionRows(machine: Machine, path: string, sessionId: string): Generator<Row> {
  const session = findSession(machine, path, sessionId);
  const revert = parsedIfJson(session.revert);
  if (session.table === 'session_v2') {
    yield { info: { revert, location: { directory: session.directory } } };
    for (const { id, type, data } of queryDatabase(machine, path, MESSAGES, sessionId))
      yield { messages: [{ ...asFields(parsedIfJson(data)), id, type }] };
    return;
  }
  yield { info: { revert } };
  for (const { id, info, partId, part } of queryDatabase(machine, path, PARTS, sessionId)) {
    const parts = [{ ...asFields(parsedIfJson(part)), id: partId }];
    yield { messages: [{ info: { ...asFields(parsedIfJson(info)), id }, parts }] };
  }
}

/** From an assistant's message of either version. */
export function requestIn(message: Row): ModelRequest {
  const { input, output, reasoning, cache } = asFields(message.tokens);
  const { read, write } = asFields(cache);
  return modelRequest({
    id: message.id,
    model: message.modelID ?? asFields(message.model).id,
    time: asFields(message.time).created,
    tokens: countTokens({ input, cacheRead: read, cacheWrite: write, output: sum(output, reasoning) }),
  });
}
