import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addTokens, contextOf, NO_TOKENS } from '../../../hooks/billing/request.ts';
import type { Entry } from '../../../hooks/history/model.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { abandonCalls, finishCall, type Pending, startCall, takeCall } from '../../shared/transcripts/calls.ts';
import {
  attached,
  pasted,
  readAddedContext,
  readCompaction,
  readSummary,
  said,
  UNDONE_CARRY,
} from '../../shared/transcripts/messages.ts';
import {
  contentText,
  findFiles,
  lastRowOf,
  logThinking,
  type Source,
  type TranscriptReader,
} from '../../shared/transcripts/reader.ts';
import { TOOL_SEARCH } from '../deferrable.ts';
import { claudeHome } from '../home.ts';
import { RESTORED_START, TEXT_KINDS, UNDRAWN } from '../marks.ts';
import { TOOLS } from '../tools.ts';
import { findRecentCalls } from './recent-calls.ts';
import { conversationRows, findUnwanted } from './tree.ts';
import { isHeadless, readBilled, readOpening, requestIn, subagents } from './usage.ts';
import {
  followQueue,
  noteLogged,
  planNote,
  type Queue,
  readMessage,
  takeUnlogged,
  taskOf,
  withDialog,
} from './user.ts';

function subagentOf(path: string, row: Row): Pick<Entry, 'subagent'> {
  const id = asText(asFields(row.toolUseResult).agentId);
  const file = join(path.replace(/\.jsonl$/, ''), 'subagents', `agent-${id}.jsonl`);
  if (!/^[\w-]+$/.test(id) || !existsSync(file)) return {};
  const requests = readBilled(file);
  const total = { ...NO_TOKENS };
  for (const { tokens } of requests) addTokens(total, tokens);
  return { subagent: { requests: requests.length, context: contextOf(total), output: total.output } };
}

const SKILL = /^\s*Base directory for this skill/;

/** What is known of the conversation so far. */
interface Reading extends Source {
  pending: Pending;
  /** The index of each request, by the id of its message. */
  requests: Map<unknown, number>;
  /** The commands that were left running, by their task's id. */
  background: Map<string, string>;
  /** The last message was a slash command, whose body comes next. */
  commanded: boolean;
  queue: Queue;
}

function readResult({ path, pending, background }: Reading, row: Row, block: Row): Entry[] {
  const output = contentText(block.content);
  const isError = block.is_error === true;
  const call = takeCall(TOOLS, pending, block.tool_use_id);
  const outcome = asFields(row.toolUseResult);
  const task = taskOf({ ...call, output, isError }, outcome);
  if (task && call.command) background.set(task.id, call.command);
  const polled = /Output$/.test(asText(call.tool)) ? background.get(task?.id ?? '') : undefined;
  const stated = (polled ? /<exit_code>(\d+)</ : /^Exit code (\d+)/).exec(output)?.[1];
  const exitCode = isError || polled || task ? stated : 0;
  const declined = isError && (!!row.toolDenialKind || asFields(row.permissionDecision).decision === 'reject');
  const started: Entry = polled ? { ...call, kind: 'shell', command: polled } : call;
  const entry = { ...finishCall(started, { output, isError, exitCode, declined }), ...subagentOf(path, row) };
  return withDialog({ ...entry, ...(task && { task }) }, outcome);
}

function* readUser(reading: Reading, row: Row): Generator<Entry> {
  const { content } = asFields(row.message);
  const results = asRows(content).filter(({ type }) => type === 'tool_result');
  for (const block of results) yield* readResult(reading, row, block);
  const text = contentText(content);
  const isSkill = (SKILL.test(text) && !row.promptSource) || (row.isMeta && (row.sourceToolUseID || reading.commanded));
  reading.commanded = text.startsWith('<command-message>');
  if (results.length === 0 && !row.isMeta) yield* [...abandonCalls(reading.pending), ...takeUnlogged(reading.queue)];
  yield* isSkill ? attached('skill', text) : readMessage(content, row, results.length > 0);
}

/** Listings, reminders and hooks' context are left out, since the client or the hook sends them again. */
function readAttachment(attachment: Row): Entry[] {
  const content = asFields(attachment.content);
  switch (attachment.type) {
    // What the user types during a turn is stored only as an attachment.
    case 'queued_command':
      return readMessage(attachment.prompt, attachment, true);
    case 'plan_file_reference':
      return [planNote(asText(attachment.planContent), attachment.planFilePath)];
    // The plan's file is named before there is a plan in it.
    case 'plan_mode':
      return attachment.isSubAgent ? [] : [planNote('', attachment.planFilePath)];
    case 'nested_memory':
      return attached(asText(attachment.path), asText(content.content));
    case 'file': {
      const { content: text, base64, type = 'application/pdf' } = asFields(content.file);
      return [...attached(asText(attachment.filename), asText(text)), ...pasted(type, base64)];
    }
    case 'directory':
    case 'selected_lines_in_ide':
      return attached(asText(attachment.path ?? attachment.filename), asText(attachment.content));
    case 'invoked_skills':
      return asRows(attachment.skills).flatMap((skill) => attached('skill', asText(skill.content)));
    case 'hook_additional_context':
      return readAddedContext([attachment.content].flat().map(asText).join('\n'));
    default:
      return [];
  }
}

/** The client records the tools that it lists, so as to send the same ones after a resume. */
function readListedTools({ type, tools }: Row): string[] | undefined {
  const names = type === 'prompt_snapshot' ? asRows(tools).map(({ name }) => asText(name)) : [];
  return names.includes(TOOL_SEARCH) ? names : undefined;
}

function logClientText({ facts, requests }: Reading, { attachment, rendered }: Row): void {
  const kind = TEXT_KINDS[asText(asFields(attachment).type)];
  const text = asText(asRows(rendered)[0]?.content).replace(/^<system-reminder>\n|\n<\/system-reminder>$/g, '');
  if (!kind || !text) return;
  facts.clientTexts ??= [];
  facts.clientTexts.push({ kind, text, req: requests.size });
}

function* readAssistant({ facts, pending, requests, queue }: Reading, row: Row): Generator<Entry> {
  const message = asFields(row.message);
  const calls = asRows(message.content).filter(({ type }) => type === 'tool_use');
  // The client writes its own notices, such as an API error, as messages of this model.
  if (message.model === '<synthetic>' && calls.length === 0) return;
  if (!requests.has(message.id)) yield* takeUnlogged(queue);
  const req = requests.get(message.id) ?? requests.size;
  requests.set(message.id ?? req, req);
  facts.requests[req] = requestIn(row, facts.requests[req]);
  logThinking(facts, req, ...asRows(message.content).map(({ thinking }) => thinking));
  yield* said('assistant', contentText(message.content), req);
  for (const { id, name, input } of calls) pending.set(id, startCall(TOOLS, { id, name, input, req }));
}

/** The text that took the history's place, if the row after a compaction's boundary holds one. */
function summaryIn(row: Row, afterBoundary: boolean): string | undefined {
  if (row.type !== 'user' || !(afterBoundary || row.isCompactSummary)) return undefined;
  const text = contentText(asFields(row.message).content);
  return row.isCompactSummary || text.startsWith('[tersel: ') ? text.replace(UNDRAWN, '') : undefined;
}

/** `marks` gets the number of records before each row, by the row's id. */
function* readRows(source: Source, marks: Map<unknown, number>, count: () => number): Generator<Entry> {
  const { facts, rows } = source;
  const reading: Reading = {
    ...source,
    pending: new Map(),
    requests: new Map(),
    background: new Map(),
    commanded: false,
    queue: { waiting: [], taken: [] },
  };
  const unwanted = findUnwanted(rows());
  let place = 0;
  let afterBoundary = false;
  let isOnBranch = true;
  let firstKept: number | undefined;
  for (const row of conversationRows(rows())) {
    facts.cwd ??= asText(row.cwd) || undefined;
    if (row.entrypoint) facts.isHeadless = isHeadless(row);
    facts.listedTools ??= readListedTools(asFields(row.attachment));
    if (!row.isSidechain) facts.id = asText(row.sessionId) || facts.id;
    const isUnwanted = unwanted.has(place++);
    if (row.type === 'queue-operation') followQueue(reading.queue, row, isOnBranch);
    if (row.type === 'user' || row.type === 'assistant') isOnBranch = !isUnwanted;
    if (row.type !== 'assistant')
      noteLogged(reading.queue, asFields(row.message).content ?? asFields(row.attachment).prompt);
    const summary = summaryIn(row, afterBoundary);
    if (isUnwanted && !(afterBoundary && summary)) continue;
    marks.set(row.uuid, count());
    logClientText(reading, row);
    if (row.subtype === 'compact_boundary')
      firstKept = marks.get(asFields(asFields(row.compactMetadata).preservedSegment).headUuid);
    const isMessage = row.type === 'user' || row.type === 'assistant' || row.subtype === 'compact_boundary';
    if (summary?.startsWith(RESTORED_START)) yield UNDONE_CARRY;
    else if (row.isCompactSummary && firstKept !== undefined && !summary?.startsWith('[tersel: '))
      yield* readSummary(summary ?? '', count() - firstKept);
    else if (summary !== undefined || (afterBoundary && isMessage)) yield* readCompaction(summary ?? '');
    if (isMessage) afterBoundary = row.subtype === 'compact_boundary';
    if (summary !== undefined) continue;
    if (row.type === 'user') yield* readUser(reading, row);
    else if (row.type === 'assistant') yield* readAssistant(reading, row);
    else yield* readAttachment(asFields(row.attachment));
  }
  if (afterBoundary) yield* readCompaction('');
  yield* [...abandonCalls(reading.pending), ...takeUnlogged(reading.queue)];
}

function* read(source: Source): Generator<Entry> {
  let count = 0;
  for (const entry of readRows(source, new Map(), () => count)) {
    count++;
    yield entry;
  }
}

export const transcripts: TranscriptReader = {
  client: 'claude',
  recognises: ({ type, message }) =>
    (type === 'user' || type === 'assistant') && asFields(message).content !== undefined,
  read,
  readBilled,
  readOpening,
  readTitle: (_machine, { path }) =>
    lastRowOf(path, '"custom-title"', (row) => row.customTitle)?.customTitle ??
    lastRowOf(path, '"ai-title"', (row) => row.aiTitle)?.aiTitle,
  windowStepMs: 3_600_000,
  subagents,
  findRecentCalls: (machine) => findRecentCalls(machine, claudeHome(machine)),
  find: (machine) => findFiles(join(claudeHome(machine), 'projects'), 1, /\/(?!agent-)([^/]+)\.jsonl$/),
};
