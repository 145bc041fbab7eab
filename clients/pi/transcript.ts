import { join } from 'node:path';
import { countTokens, type ModelRequest, modelRequest } from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import { type Row, readJsonLines } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { homeFolder } from '../shared/install/artifacts.ts';
import { abandonCalls, finishCall, type Pending, startCall, takeCall } from '../shared/transcripts/calls.ts';
import {
  answered,
  attached,
  pasted,
  readAddedContext,
  readCompaction,
  readSummary,
  readTypedPrompt,
  said,
  typed,
  UNDONE_CARRY,
} from '../shared/transcripts/messages.ts';
import {
  contentText,
  type Facts,
  findFiles,
  lastRowOf,
  logThinking,
  type Source,
  type TranscriptReader,
} from '../shared/transcripts/reader.ts';
import { TOOLS } from './tools.ts';
import { CARRIED, SENT_BY_EXTENSION } from './view.ts';

export const piHome = homeFolder('PI_CODING_AGENT_DIR', '.pi', 'agent');

/** Takes a message, or a row that has its own usage. */
function requestIn(message: Row, row: Row): ModelRequest {
  const { toolCallId, responseId: id = toolCallId, model, timestamp: time = row.timestamp } = message;
  return modelRequest({ id, model, time, tokens: countTokens(asFields(message.usage)) });
}

/** As in Pi's own total, this has the branches that were left, summaries, cache warming, and what tools used. */
function readBilled(path: string, skipped: number[]): ModelRequest[] {
  const requests: ModelRequest[] = [];
  let model: unknown;
  for (const [row] of readJsonLines(path, skipped, ['"usage"'])) {
    // A summary does not name its model, which is that of the reply before it.
    const message: Row = row.type === 'message' ? asFields(row.message) : { model, ...row };
    if (!message.usage) continue;
    if (message.role === 'assistant') model = message.model;
    const isAside = message.role === 'toolResult' || (row.type === 'usage' && row.kind !== 'cache_warm');
    requests.push({ ...requestIn(message, row), agent: isAside ? asText(message.toolName ?? row.kind) : undefined });
  }
  return requests;
}

/** Entries form a tree. These are the ones off the path from the last entry to the root. */
function abandonedIds(rows: Iterable<Row>): Set<unknown> {
  const parents = new Map<unknown, unknown>();
  let leaf: unknown;
  for (const { id, parentId } of rows) {
    if (id === undefined || parentId === undefined) continue;
    // Where a damaged line took the parent with it, the entry before is the best guess.
    parents.set(id, parentId === null || parents.has(parentId) ? parentId : leaf);
    leaf = id;
  }
  const abandoned = new Set(parents.keys());
  while (abandoned.delete(leaf)) leaf = parents.get(leaf);
  return abandoned;
}

/** What the reader has to remember from one entry to the next. */
interface Reading {
  facts: Facts;
  pending: Pending;
  req: number;
  /** The texts that extensions have sent in the user's place, and that no message has shown yet. */
  sent: string[];
  /** The last message was a tool's result, so the model's turn is not over. */
  isMidTurn: boolean;
}

/** A message that an extension added under a type of its own. */
function readCustom({ customType, content, details }: Row): Entry[] {
  const text = contentText(content);
  if (customType === 'tersel') return readAddedContext(text);
  if (customType !== CARRIED) return attached('agent', text);
  const mark = asFields(details);
  return mark.undone ? [UNDONE_CARRY] : readCompaction(asText(mark.text) || text, true);
}

function readUser({ sent, isMidTurn }: Reading, content: unknown): Entry[] {
  const blocks = asRows(content);
  const text = asText(content) || contentText(blocks.filter(({ type }) => type === 'text'));
  const pictures = blocks.flatMap(({ mimeType, data }) => pasted(mimeType, data));
  // Pi may add a paragraph on a picture that it resized.
  const sentAt = sent.findIndex((one) => `${text}\n\n`.startsWith(`${one}\n\n`));
  if (sentAt >= 0) sent.splice(sentAt, 1);
  const entries = [...(sentAt < 0 ? readTypedPrompt(text) : attached('extension', text)), ...pictures];
  return isMidTurn ? entries.map((entry) => ({ ...entry, midTurn: true })) : entries;
}

function readAssistant(reading: Reading, message: Row, timestamp: unknown): Entry[] {
  const { facts, pending } = reading;
  const req = ++reading.req;
  facts.requests[req] = requestIn(message, { timestamp });
  logThinking(facts, req, ...asRows(message.content).map(({ thinking }) => thinking));
  for (const { type, id, name, arguments: input } of asRows(message.content))
    if (type === 'toolCall') pending.set(id, startCall(TOOLS, { id, name, input, req }));
  return said('assistant', contentText(message.content), req);
}

/** Pi has no dialog of its own. These are the two tools that come with it as examples. */
function readAnswers(tool: unknown, { question, answer, questions, answers, cancelled }: Row): Entry[] {
  if (tool === 'question') return answered(asText(question), asText(answer));
  if (tool !== 'questionnaire' || cancelled) return [];
  const promptOf = (id: unknown): string => asText(asRows(questions).find((one) => one.id === id)?.prompt);
  return asRows(answers).flatMap(({ id, label }) => answered(promptOf(id), asText(label)));
}

/** The to-do tool that comes with Pi as an example changes one item a call, and stores the whole list with each result. */
function withTodos(call: Entry, { todos: list }: Row): Entry {
  if (call.tool !== 'todo' || !Array.isArray(list)) return call;
  const todos = asRows(list).map(({ id, text, done }) => ({ id, content: text, status: done ? 'done' : 'pending' }));
  return { ...call, input: { ...asFields(call.input), todos } };
}

function readResult({ pending }: Reading, message: Row): Entry[] {
  const output = contentText(message.content);
  const isError = message.isError === true;
  const exitCode = isError ? /exited with code (\d+)\s*$/.exec(output.slice(-60))?.[1] : 0;
  const started = takeCall(TOOLS, pending, message.toolCallId, message.toolName);
  const call = finishCall(started, { output, isError, exitCode });
  // Pi tells the model to load a skill by reading its file.
  const isSkill = call.kind === 'read' && !isError && /(?:^|[\\/])SKILL\.md$/.test(asText(asFields(call.input).path));
  if (isSkill) return [started, ...attached('skill', output)];
  const details = asFields(message.details);
  return [withTodos(call, details), ...readAnswers(call.tool, details)];
}

/** A command that the user typed after `!`. */
function readShell({ command, output, exitCode }: Row): Entry[] {
  const call = startCall(TOOLS, { name: 'bash', input: { command } });
  return [...typed(`!${asText(command)}`, { midTurn: true }), finishCall(call, { output: asText(output), exitCode })];
}

function readEntry(reading: Reading, row: Row): Entry[] {
  const message = asFields(row.message);
  if (row.type === 'branch_summary') return attached('agent', asText(row.summary));
  if (row.type === 'custom_message') return readCustom(row);
  if (row.customType === SENT_BY_EXTENSION) reading.sent.push(asText(asFields(row.data).text));
  if (message.role === 'user') return [...abandonCalls(reading.pending), ...readUser(reading, message.content)];
  if (message.role === 'bashExecution') return message.excludeFromContext ? [] : readShell(message);
  if (message.role !== 'assistant' && message.role !== 'toolResult') return [];
  reading.isMidTurn = message.role === 'toolResult';
  return reading.isMidTurn ? readResult(reading, message) : readAssistant(reading, message, row.timestamp);
}

function* read({ facts, rows }: Source): Generator<Entry> {
  const abandoned = abandonedIds(rows());
  const reading: Reading = { facts, pending: new Map(), req: -1, sent: [], isMidTurn: false };
  const places = new Map<unknown, number>();
  let count = 0;
  let start = 0;
  let carriedAt = -1;

  function readOwnCompaction({ summary, details, firstKeptEntryId }: Row): Entry[] {
    // The first release stored a carry as a compaction.
    if (details === CARRIED) return readCompaction(asText(summary), true);
    const firstKept = places.get(firstKeptEntryId) ?? count;
    // A carry among the kept entries is not in the summary, so all that it stands for is still held.
    if (firstKept > carriedAt) start = firstKept;
    return readSummary(asText(summary), count - start);
  }

  for (const row of rows()) {
    if (row.type === 'session') {
      facts.id = asText(row.id) || facts.id;
      facts.cwd = asText(row.cwd) || undefined;
    }
    if (abandoned.has(row.id)) continue;
    if (row.id) places.set(row.id, count);
    if (row.customType === CARRIED && !asFields(row.details).undone) carriedAt = count;
    const entries = row.type === 'compaction' ? readOwnCompaction(row) : readEntry(reading, row);
    count += entries.length;
    yield* entries;
  }
  yield* abandonCalls(reading.pending);
}

export const transcripts: TranscriptReader = {
  client: 'pi',
  recognises: ({ type, cwd, message }) =>
    (type === 'session' && cwd !== undefined) || (type === 'message' && !!message),
  read,
  readBilled,
  readOpening: (_path, [first]) => ({ id: first?.type === 'session' ? asText(first.id) : undefined }),
  readTitle: (_machine, { path }) => lastRowOf(path, '"session_info"', ({ type }) => type === 'session_info')?.name,
  find: (machine) => {
    const folder = machine.env.PI_CODING_AGENT_SESSION_DIR
      ? homeFolder('PI_CODING_AGENT_SESSION_DIR')(machine)
      : join(piHome(machine), 'sessions');
    return findFiles(folder, 1, /_([^/_]+)\.jsonl$/);
  },
};
