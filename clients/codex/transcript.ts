import { join } from 'node:path';
import { modelRequest, NO_TOKENS } from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asCount, asFields, asText } from '../../hooks/values.ts';
import { abandonCalls, type Pending, startCall, takeCall } from '../shared/transcripts/calls.ts';
import { attached, readAddedContext, readCompaction, said } from '../shared/transcripts/messages.ts';
import {
  contentText,
  findFiles,
  lastRowOf,
  logThinking,
  parsedIfJson,
  type Source,
  sum,
  type TranscriptReader,
} from '../shared/transcripts/reader.ts';
import { codexHome } from './home.ts';
import { TOOLS } from './tools.ts';
import { finish, type Running, readExit, withTasks } from './transcript-calls.ts';
import { APPROVAL, looksTyped, readAnswers, readPlan, readReview, readUser } from './transcript-user.ts';
import { readBilled, readOpening, trackRequests } from './usage.ts';

const PROPOSED_PLAN = /^<proposed_plan>$[\s\S]*?^<\/proposed_plan>$/m;

interface Survey {
  /** The messages that were typed, although they look like the client's. */
  typed: Set<string>;
  /** The places of the rows whose turns were rolled back, and of the plans that were approved. */
  undone: [from: number, to: number][];
  approved: Set<number>;
}

function survey(rows: Iterable<Row>): Survey {
  const typed = new Set<string>();
  const undone: [number, number][] = [];
  const turns: number[] = [];
  // The place of each plan, by the place of the message that approved it.
  const approvals = new Map<number, number>();
  let plan = -1;
  let place = 0;
  for (const row of rows) {
    const payload = asFields(row.payload);
    if (payload.type === 'user_message' && !looksTyped(asText(payload.message))) typed.add(asText(payload.message));
    if (asFields(payload.item).type === 'Plan') plan = place;
    const prompt = payload.role === 'user' && readUser(payload, typed).find(({ role }) => role === 'user');
    if (prompt) turns.push(place);
    if (prompt && prompt.text === APPROVAL) approvals.set(place, plan);
    const count = payload.type === 'thread_rolled_back' ? sum(payload.num_turns) : 0;
    if (count > 0) undone.push([turns.splice(-count)[0] ?? place, place]);
    place++;
  }
  return { typed, undone, approved: new Set(turns.flatMap((turn) => approvals.get(turn) ?? [])) };
}

function callOf(payload: Row, req: number): Entry {
  const free = payload.name === 'apply_patch' ? { patch: payload.input } : { input: payload.input };
  const input = parsedIfJson(payload.arguments) ?? payload.action ?? free;
  const parts = [payload.namespace, payload.name].map(asText).filter((part, at) => at || part.startsWith('mcp'));
  const name = parts.join('__') || asText(payload.type).replace(/_call$/, '');
  return startCall(TOOLS, { id: payload.call_id, name, input, req });
}

/** With `hasPlan`, the plan in a reply has a record of its own already. */
function readMessage(payload: Row, req: number, typed: ReadonlySet<string>, hasPlan: boolean): Entry[] {
  if (payload.role === 'user') return readUser(payload, typed);
  const text = contentText(payload.content);
  if (payload.role === 'assistant') return said('assistant', hasPlan ? text.replace(PROPOSED_PLAN, '') : text, req);
  if (payload.role === 'developer') return readAddedContext(text);
  return payload.type === 'agent_message' ? attached('agent', text) : [];
}

function* read({ facts, rows }: Source): Generator<Entry> {
  const { typed, undone, approved } = survey(rows());
  const pending: Pending = new Map();
  const running: Running = new Map();
  const sessions = new Set<string>();
  const requestIn = trackRequests();
  let events: Row[] = [];
  let hasPlan = false;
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
    const item = asFields(payload.item);
    if (type === 'item_completed' && pending.size > 0) events.push(item);
    if (type === 'entered_review_mode') yield* readReview(payload);
    if (item.type === 'EnteredReviewMode') yield* readReview(item);
    if (item.type === 'CommandExecution') yield* readExit(item, sessions);
    if (item.type === 'Plan') yield readPlan(item, approved.has(place));
    hasPlan ||= item.type === 'Plan';
    if (type === 'patch_apply_end') events.push(payload);
    if (row.type !== 'response_item') continue;
    const isCall = type.endsWith('_call');
    const fromModel = isCall || type === 'reasoning' || payload.role === 'assistant';
    if (fromModel && !answering) facts.requests[++req] = modelRequest({ model, time: row.timestamp });
    answering = fromModel;
    if (type === 'reasoning') logThinking(facts, req, contentText(payload.summary));
    if (isCall && payload.call_id) pending.set(payload.call_id, callOf(payload, req));
    else if (isCall) yield callOf(payload, req);
    else if (type.endsWith('_output')) {
      const call = finish(takeCall(TOOLS, pending, payload.call_id), payload.output, events, running);
      yield* [...withTasks(call, sessions, running), ...readAnswers(call)];
      events = [];
    } else {
      const entries = readMessage(payload, req, typed, hasPlan);
      if (payload.role === 'assistant') hasPlan = false;
      if (entries.some(({ role }) => role === 'user')) yield* abandonCalls(pending);
      yield* entries;
    }
  }
  yield* abandonCalls(pending);
}

function findRollouts(ending: string): TranscriptReader['find'] {
  const name = new RegExp(String.raw`/rollout-[\d-]+T\d\d-\d\d-\d\d-([^/]+)\.${ending}$`);
  return (machine) =>
    ['sessions', 'archived_sessions'].flatMap((folder) => findFiles(join(codexHome(machine), folder), 3, name));
}

export const transcripts: TranscriptReader = {
  client: 'codex',
  recognises: ({ type }) => type === 'session_meta' || type === 'response_item',
  read,
  readBilled,
  readOpening,
  readTitle: (machine, { id }) =>
    lastRowOf(join(codexHome(machine), 'session_index.jsonl'), id, (row) => row.id === id)?.thread_name,
  find: findRollouts('jsonl'),
  findCompressed: findRollouts('jsonl.zst'),
};
