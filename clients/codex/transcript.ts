import { join } from 'node:path';
import { modelRequest, NO_TOKENS } from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import { splitUserText } from '../../hooks/history/user-text.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asCount, asFields, asRows, asText } from '../../hooks/values.ts';
import { abandonCalls, type Pending, startCall, takeCall } from '../shared/transcripts/calls.ts';
import {
  attached,
  carryLineIn,
  readCompaction,
  readPrompt,
  readTypedPrompt,
  said,
} from '../shared/transcripts/messages.ts';
import {
  contentText,
  findFiles,
  parsedIfJson,
  type Source,
  sum,
  type TranscriptReader,
} from '../shared/transcripts/reader.ts';
import { codexHome } from './home.ts';
import { TOOLS } from './tools.ts';
import { finish, type Running } from './transcript-calls.ts';
import { readBilled, readOpening, trackRequests } from './usage.ts';

/** The client adds context as parts of the user's message, each wrapped whole in a tag of its own. */
const WRAPPED = /^\s*<([a-z]+(?:_[a-z]+)+)[ >][\s\S]*<\/\1>\s*$/;
const EDITOR_CONTEXT = /^\s*(# (?:Context from my IDE|Files mentioned)[\s\S]*?)## My request(?: for Codex)?:\s*/;

/** `typed` holds the messages that are known to be the user's, although they look like the client's. */
function readUser(message: Row, typed: ReadonlySet<string>): Entry[] {
  const kinds = asFields(message.internal_chat_message_metadata_passthrough).content_item_kinds;
  const words: string[] = [];
  const notes: Entry[] = [];
  for (const [at, part] of asRows(message.content).entries()) {
    const text = contentText([part]);
    const kind = Array.isArray(kinds) ? asText(kinds[at]) : '';
    const looksTyped = typed.has(text) || (!WRAPPED.test(text) && splitUserText(text).words !== '');
    if (/^(?:unknown|$)/.test(kind) ? looksTyped : kind.startsWith('user.')) words.push(text);
    else if (text.startsWith('[tersel: ') || kind.startsWith('hooks.')) notes.push(...carryLineIn(text));
    else notes.push(...readPrompt(text).filter(({ role, source }) => role === 'note' && source !== 'message'));
  }
  const prompt = words.join('\n');
  const [context = '', editor = ''] = EDITOR_CONTEXT.exec(prompt) ?? [];
  return [...readTypedPrompt(prompt.slice(context.length)), ...attached('editor', editor), ...notes];
}

/** Finds the messages that were typed, and the places of the rows whose turns were rolled back. */
function survey(rows: Iterable<Row>): { typed: Set<string>; undone: [from: number, to: number][] } {
  const typed = new Set<string>();
  const undone: [number, number][] = [];
  const turns: number[] = [];
  let place = 0;
  for (const row of rows) {
    const payload = asFields(row.payload);
    if (payload.type === 'user_message' && WRAPPED.test(asText(payload.message))) typed.add(asText(payload.message));
    if (payload.role === 'user' && readUser(payload, typed).some(({ role }) => role === 'user')) turns.push(place);
    const count = payload.type === 'thread_rolled_back' ? sum(payload.num_turns) : 0;
    if (count > 0) undone.push([turns.splice(-count)[0] ?? place, place]);
    place++;
  }
  return { typed, undone };
}

function callOf(payload: Row, req: number): Entry {
  const free = payload.name === 'apply_patch' ? { patch: payload.input } : { input: payload.input };
  const input = parsedIfJson(payload.arguments) ?? payload.action ?? free;
  const parts = [payload.namespace, payload.name].map(asText).filter((part, at) => at || part.startsWith('mcp'));
  const name = parts.join('__') || asText(payload.type).replace(/_call$/, '');
  return startCall(TOOLS, { id: payload.call_id, name, input, req });
}

function readMessage(payload: Row, req: number, typed: ReadonlySet<string>): Entry[] {
  if (payload.role === 'user') return readUser(payload, typed);
  const text = contentText(payload.content);
  if (payload.role === 'assistant') return said('assistant', text, req);
  if (payload.role === 'developer') return carryLineIn(text);
  return payload.type === 'agent_message' ? attached('agent', text) : [];
}

function* read({ facts, rows }: Source): Generator<Entry> {
  const { typed, undone } = survey(rows());
  const pending: Pending = new Map();
  const running: Running = new Map();
  const requestIn = trackRequests();
  let events: Row[] = [];
  let place = -1;
  let req = -1;
  // A request's items follow one another, so the first after a prompt or a result starts a new one.
  let answering = false;
  let model: unknown;
  for (const row of rows()) {
    place++;
    const payload = asFields(row.payload);
    const type = asText(payload.type);
    if (row.type === 'turn_context') model = payload.model;
    const isUndone = undone.some(([from, to]) => place >= from && place < to);
    const logged = requestIn(row);
    if (isUndone) continue;
    const latest = facts.requests[req];
    if (logged && latest?.tokens === NO_TOKENS) facts.requests[req] = { ...logged, time: latest.time };
    facts.window = asCount(asFields(payload.info).model_context_window) || facts.window;
    if (row.type === 'session_meta' && !facts.cwd) {
      facts.id = asText(payload.id) || facts.id;
      facts.cwd = asText(payload.cwd) || undefined;
    }
    if (row.type === 'compacted') yield* readCompaction(asText(payload.message));
    if (type === 'item_completed' && pending.size > 0) events.push(asFields(payload.item));
    if (type === 'patch_apply_end') events.push(payload);
    if (row.type !== 'response_item') continue;
    const isCall = type.endsWith('_call');
    const fromModel = isCall || type === 'reasoning' || payload.role === 'assistant';
    if (fromModel && !answering) facts.requests[++req] = modelRequest({ model, time: row.timestamp });
    answering = fromModel;
    if (isCall && payload.call_id) pending.set(payload.call_id, callOf(payload, req));
    else if (isCall) yield callOf(payload, req);
    else if (type.endsWith('_output')) {
      yield finish(takeCall(TOOLS, pending, payload.call_id), payload.output, events, running);
      events = [];
    } else {
      const entries = readMessage(payload, req, typed);
      if (entries.some(({ role }) => role === 'user')) yield* abandonCalls(pending);
      yield* entries;
    }
  }
  yield* abandonCalls(pending);
}

export const transcripts: TranscriptReader = {
  client: 'codex',
  recognises: ({ type }) => type === 'session_meta' || type === 'response_item',
  read,
  readBilled,
  readOpening,
  find: (machine) =>
    ['sessions', 'archived_sessions'].flatMap((name) =>
      findFiles(join(codexHome(machine), name), 3, /\/rollout-[\d-]+T\d\d-\d\d-\d\d-([^/]+)\.jsonl$/),
    ),
};
