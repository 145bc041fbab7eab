import { modelRequest, splitContext } from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import { parseRecord, readBytes } from '../../hooks/platform/files.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import type { Machine } from '../../hooks/platform/machine.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { abandonCalls, finishCall, type Pending, startCall, takeCall } from '../shared/transcripts/calls.ts';
import { answered, attached, pasted, readTypedPrompt, said, withSkillNote } from '../shared/transcripts/messages.ts';
import {
  contentText,
  type Found,
  findFiles,
  parsedIfJson,
  type Source,
  type TranscriptReader,
} from '../shared/transcripts/reader.ts';
import { sessionsFolder } from './home.ts';
import { asSent, USUAL_LIMIT } from './limits.ts';
import { exitOf, isItem, queryOf, typedIn } from './messages.ts';
import { TOOLS } from './tools.ts';

/** A transcript is one JSON object. It keeps every message through a compaction, and each result before Cline's cut. */

/** Without a terminal, the model gives its answer by calling this tool. */
const FINISH = 'submit_and_exit';

/** A small file beside the messages says where the conversation was held, and in which of Cline's programs. */
function manifestOf(path: string): { cwd?: string; source: string } {
  const manifest = path.replace(/\.messages\.json$/, '.json');
  const { cwd, source } = (manifest !== path && parseRecord<Row>(readBytes(manifest)?.toString())) || {};
  return { cwd: asText(cwd) || undefined, source: asText(source) };
}

/** Only the CLI's own, since tersel never hears of the editor's. A subagent's file is not named like its folder. */
function find(machine: Machine): Omit<Found, 'client'>[] {
  return findFiles(sessionsFolder(machine), 1, /\/([^/]+)\/\1\.messages\.json$/).flatMap((found) => {
    const { cwd, source } = manifestOf(found.path);
    return source === '' || source === 'cli' ? [{ ...found, cwd }] : [];
  });
}

function textOf(content: unknown): string {
  return contentText(asFields(parsedIfJson(content)).content) || contentText(content) || JSON.stringify(content ?? '');
}

/** A call with several commands or files becomes a record for each. */
function readResult(call: Entry, { content, is_error }: Row): Entry[] {
  const sent = (text: string): string => (call.kind === 'read' ? text : asSent(text, USUAL_LIMIT));
  const value = parsedIfJson(content);
  const items = [value].flat();
  if (items.length === 0 || !items.every(isItem)) {
    const isError = is_error === true || asFields(value).isError === true;
    const finished = finishCall(call, { output: sent(textOf(content)), isError });
    if (call.tool !== 'ask_question' || isError) return withSkillNote(finished);
    return [finished, ...answered(asText(asFields(call.input).question), contentText(content))];
  }
  return items.map((item) => {
    const query = queryOf(item, call.input);
    const asked = { shell: { command: query }, read: { path: query } }[call.kind as string] ?? call.input;
    const one = startCall(TOOLS, { id: call.callId, name: call.tool, input: asked, req: call.req });
    const output = sent(item.result || asText(item.error));
    return finishCall(one, { output, isError: !item.success, exitCode: exitOf(item).exitCode });
  });
}

/** Whatever is not wrapped as the user's input is a notice of Cline's, or a hook's context. */
function readUserBlock(block: Row, pending: Pending): Entry[] {
  if (block.name === FINISH) return [];
  if (block.type === 'tool_result') return readResult(takeCall(TOOLS, pending, block.tool_use_id, block.name), block);
  if (block.type === 'image') return pasted(block.mediaType, block.data);
  if (block.type === 'file') return attached(asText(block.path) || 'file', asText(block.content));
  const typed = typedIn(asText(block.text));
  if (typed === undefined) return [];
  // A workflow or a skill is filled in where its command was typed.
  const [, name, body = ''] = /^<user_command slash="([^"]*)">([\s\S]*)<\/user_command>/.exec(typed) ?? [];
  const words = name === undefined ? readTypedPrompt(typed) : [...said('user', `/${name}`), ...attached('skill', body)];
  return [...abandonCalls(pending), ...words];
}

function* read({ path, facts, rows }: Source): Generator<Entry> {
  const [whole = {}] = rows();
  facts.id = asText(whole.sessionId) || facts.id;
  facts.cwd = manifestOf(path).cwd;
  const pending: Pending = new Map();
  let req = -1;
  for (const { role, content, metrics, modelInfo, id, ts } of asRows(whole.messages)) {
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : asRows(content);
    if (role === 'user') for (const block of blocks) yield* readUserBlock(block, pending);
    if (role !== 'assistant') continue;
    const { inputTokens, outputTokens, cacheReadTokens } = asFields(metrics);
    const tokens = splitContext({ context: inputTokens, cacheRead: cacheReadTokens, output: outputTokens });
    facts.requests[++req] = modelRequest({ id, model: asFields(modelInfo).id, time: ts, tokens });
    yield* said('assistant', contentText(content), req);
    for (const { type, id, name, input } of asRows(content)) {
      if (name === FINISH) yield* said('assistant', asText(asFields(input).summary), req);
      else if (type === 'tool_use') pending.set(id, startCall(TOOLS, { id, name, input, req }));
    }
  }
  yield* abandonCalls(pending);
}

export const transcripts: TranscriptReader = {
  client: 'cline',
  recognises: ({ sessionId, agent, messages }) => Array.isArray(messages) && sessionId !== undefined && !!agent,
  read,
  find,
};
