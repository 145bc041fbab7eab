import { join } from 'node:path';
import {
  countTokens,
  type ModelRequest,
  modelRequest,
  splitContext,
  type Tokens,
} from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { readJsonLines } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { abandonCalls, finishCall, type Pending, startCall, takeCall } from '../shared/transcripts/calls.ts';
import { attached, readAddedContext, readCompaction, said } from '../shared/transcripts/messages.ts';
import { findFiles, parsedIfJson, type Source, type TranscriptReader } from '../shared/transcripts/reader.ts';
import { copilotHome } from './home.ts';
import { TOOLS } from './tools.ts';
import { withTodos } from './transcript-todos.ts';
import { readRefusal, readResponse, readUser } from './transcript-user.ts';

/** A rewind removes the event that it names and all that came after. */
function findRewound(rows: Iterable<Row>): Set<unknown> {
  const ids: unknown[] = [];
  const rewound = new Set<unknown>();
  for (const { type, id, data } of rows) {
    const from = type === 'session.snapshot_rewind' ? ids.indexOf(asFields(data).upToEventId) : -1;
    if (from >= 0) for (const undone of ids.splice(from)) rewound.add(undone);
    if (id) ids.push(id);
  }
  return rewound;
}

const STILL_RUNNING =
  /<command (?:with shellId: (\S+) is still running|started in .{0,20}background with shellId: ([^\s>]+))/;
const ENDED = /<(?:shellId: (\S+) completed|command with id: (\S+) stopped)[^<]*>$/;

/** A notice of a task names it by one of two fields. */
function readNotice({ content, kind }: Row): Entry[] {
  const { type, shellId, agentId, status = 'completed', exitCode } = asFields(kind);
  const task = {
    id: asText(shellId ?? agentId),
    status: asText(status),
    ...(typeof exitCode === 'number' && { exitCode }),
  };
  const hasEnded = task.id && asText(type).endsWith('_completed');
  return attached('agent', asText(content)).map((note) => (hasEnded ? { ...note, task } : note));
}

/** `running` holds the commands that outlasted their calls, by the id with which a later call reads on. */
function readResult(call: Entry, data: Row, running: Map<string, string>): Entry {
  const error = asFields(data.error);
  const output = asText(asFields(data.result).content ?? error.message);
  const command = call.command || running.get(asText(asFields(call.input).shellId));
  const idIn = (pattern: RegExp): string => pattern.exec(output.slice(-500))?.slice(1).join('') ?? '';
  const shell = command && idIn(STILL_RUNNING);
  if (shell) running.set(shell, command);
  const ended = running.has(idIn(ENDED)) && { id: idIn(ENDED), status: 'ended' };
  const task = shell ? { id: shell, status: 'running' } : ended;
  return finishCall(
    { ...call, ...(command && { command }), ...(task && { task }) },
    {
      output,
      isError: data.success === false,
      exitCode: asFields(data.shellExecution).exitCode ?? /exit code (\d+)>$/.exec(output.slice(-40))?.[1],
      declined: error.code === 'denied' || error.code === 'rejected',
    },
  );
}

const USAGE_RECORD = 'session.usage_record';

function requestIn(row: Row): ModelRequest {
  const data = asFields(row.data);
  const usage = asFields(data.usage);
  const tokens = splitContext({
    context: usage.inputTokens,
    cacheRead: usage.cacheReadTokens,
    cacheWrite: usage.cacheWriteTokens,
    output: usage.outputTokens,
  });
  const agent = asText(row.agentId ?? data.parentToolCallId) || undefined;
  return modelRequest({ id: row.id, model: usage.model, time: row.timestamp, agent, tokens });
}

function readBilled(path: string, skipped: number[]): ModelRequest[] {
  const rows = [...readJsonLines(path, skipped, [`"${USAGE_RECORD}"`])];
  return rows.flatMap(([row]) => (row.type === USAGE_RECORD ? requestIn(row) : []));
}

function* read({ facts, rows }: Source): Generator<Entry> {
  const pending: Pending = new Map();
  const running = new Map<string, string>();
  const rewound = findRewound(rows());
  const assets = new Map<unknown, Row>();
  const todos = new Map<unknown, Row>();
  // What the user gave in a call's dialog is logged before the call's result, and belongs after it.
  const given: Entry[] = [];
  let req = -1;
  // A request's usage is logged just before its message.
  let tokens: Tokens | undefined;
  for (const row of rows()) {
    const data = asFields(row.data);
    if (row.type === 'session.binary_asset') assets.set(data.assetId, data);
    // A subagent's events are in the same file, but were never in this context.
    if (data.parentToolCallId || row.agentId || rewound.has(row.id)) continue;
    if (row.type === 'session.start') {
      facts.id = asText(data.sessionId) || facts.id;
      facts.cwd = asText(asFields(data.context).cwd) || undefined;
    } else if (row.type === 'session.compaction_complete' && data.success !== false)
      yield* readCompaction(asText(data.summaryContent));
    else if (row.type === 'user.message')
      yield* [...abandonCalls(pending), ...given.splice(0), ...readUser(data, assets)];
    else if (row.type === 'human_response.recorded') given.push(...readResponse(data));
    else if (row.type === 'permission.completed') given.push(...readRefusal(data));
    else if (row.type === 'skill.invoked') yield* attached('skill', asText(data.content));
    else if (row.type === 'system.notification') yield* readNotice(data);
    else if (row.type === 'hook.end') yield* readAddedContext(asText(asFields(data.output).additionalContext));
    else if (row.type === USAGE_RECORD) tokens = requestIn(row).tokens;
    else if (row.type === 'assistant.message') {
      // Older versions log only the output of each request, so its context stays unknown.
      tokens ??= countTokens({ output: data.outputTokens });
      facts.requests[++req] = modelRequest({ id: data.apiCallId, model: data.model, time: row.timestamp, tokens });
      tokens = undefined;
      yield* said('assistant', asText(data.content), req);
      for (const { toolCallId: id, name, arguments: input } of asRows(data.toolRequests))
        pending.set(id, startCall(TOOLS, { id, name, input: parsedIfJson(input), req }));
    } else if (row.type === 'tool.execution_complete')
      yield* [
        withTodos(readResult(takeCall(TOOLS, pending, data.toolCallId), data, running), todos),
        ...given.splice(0),
      ];
  }
  yield* [...abandonCalls(pending), ...given];
}

/** A conversation's name in its `workspace.yaml`, if that is one line. */
const NAME = /^name: (?![|>])(['"]?)(.*)\1$/m;

export const transcripts: TranscriptReader = {
  client: 'copilot-cli',
  recognises: ({ type }) => type === 'session.start' || type === 'user.message',
  read,
  readBilled,
  readOpening: (_path, [first]) => ({ id: asText(asFields(first?.data).sessionId) }),
  readTitle: (_machine, { path }) => NAME.exec(readText(join(path, '../workspace.yaml')) ?? '')?.[2],
  find: (machine) => findFiles(join(copilotHome(machine), 'session-state'), 1, /\/([^/]+)\/events\.jsonl$/),
};
