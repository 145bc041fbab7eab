import { basename, dirname, join } from 'node:path';
import { type ModelRequest, modelRequest, splitContext } from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import { wordsOf } from '../../hooks/history/user-text.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { parseRecord } from '../../hooks/platform/files.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { finishCall, startCall } from '../shared/transcripts/calls.ts';
import { carryLineIn, readCompaction, readPrompt, said, withSkillNote } from '../shared/transcripts/messages.ts';
import { contentText, findFiles, type Source, sum, type TranscriptReader } from '../shared/transcripts/reader.ts';
import { geminiHome } from './home.ts';
import { TOOLS } from './tools.ts';

/** The client escapes angle brackets inside it. */
const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>/g;
const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!';

interface Message {
  entries: Entry[];
  /** Present for the model's messages. */
  request?: ModelRequest;
}

/** A transcript is in `<home>/tmp/<project>/chats/`, and `<home>/projects.json` says which folder that project is. */
function projectOf(path: string): string | undefined {
  const folder = dirname(dirname(path));
  if (basename(dirname(path)) !== 'chats') return undefined;
  const known = parseRecord<Row>(readText(join(folder, '..', '..', 'projects.json')));
  return Object.entries(asFields(known?.projects ?? known)).find(([, name]) => name === basename(folder))?.[0];
}

function callOf({ id, name, args, status, result }: Row): Entry[] {
  const responses = asRows(result).map((part) => asFields(asFields(part.functionResponse).response));
  const output = responses.map((response) => asText(response.output ?? response.error)).join('\n');
  // The status is "success" even after a failing command, and the line with the code is absent for 0.
  const stated = [...output.slice(-300).matchAll(/^Exit Code: (\d+)/gm)].at(-1)?.[1];
  const exitCode = stated ?? (status === 'success' ? 0 : undefined);
  const outcome = { output, isError: status === 'error', exitCode, declined: status === 'cancelled' };
  return withSkillNote(finishCall(startCall(TOOLS, { id, name, input: args }), outcome));
}

function readUser(text: string): Entry[] {
  const hooked = text.match(HOOK_CONTEXT) ?? [];
  const own = readPrompt(text.replace(HOOK_CONTEXT, ''));
  const entries = own.flatMap((entry) => (entry.role === 'user' ? said('user', wordsOf(entry)) : entry));
  return [...hooked.flatMap((block) => carryLineIn(block.replace(/<\/?hook_context>/g, ''))), ...entries];
}

function messageOf(row: Row): Message {
  const text = contentText(
    Array.isArray(row.content) ? asRows(row.content).filter((part) => !part.thought) : row.content,
  );
  if (row.type === 'user') return { entries: readUser(text) };
  const { input, output, thoughts, cached } = asFields(row.tokens);
  const tokens = splitContext({ context: input, cacheRead: cached, output: sum(output, thoughts) });
  const request = modelRequest({ id: row.id, model: row.model, time: row.timestamp, tokens });
  return { entries: [...said('assistant', text), ...asRows(row.toolCalls).flatMap(callOf)], request };
}

const unpack = (held: Buffer | undefined): Message => JSON.parse(held?.toString() ?? '{"entries":[]}');

/** A compression writes its summary, a stock reply, and copies of the turns that it keeps. This takes them all out. */
function takeSummary(messages: Map<unknown, Buffer>): string {
  const ids = [...messages.keys()];
  const reply = ids.findLastIndex((id) => {
    const held = messages.get(id);
    return held?.includes(ACKNOWLEDGEMENT) && unpack(held).entries[0]?.text === ACKNOWLEDGEMENT;
  });
  if (reply < 1) return '';
  const summary = asText(unpack(messages.get(ids[reply - 1])).entries[0]?.text);
  for (const id of ids.slice(reply - 1)) messages.delete(id);
  return summary;
}

/** A message is written again whenever it changes, so the last version of each is held until the end. */
function* read({ path, facts, rows }: Source): Generator<Entry> {
  const messages = new Map<unknown, Buffer>();
  // As UTF-8 they take half the memory that strings with any wide character do.
  const hold = (id: unknown, message: Message): unknown => messages.set(id ?? {}, Buffer.from(JSON.stringify(message)));
  facts.cwd = projectOf(path);
  for (const row of rows()) {
    facts.id = asText(row.sessionId) || facts.id;
    if (asRows(asFields(row.$patch).removeIds).length > 0)
      hold(undefined, { entries: readCompaction(takeSummary(messages)) });
    if (messages.has(row.$rewindTo)) {
      const ids = [...messages.keys()];
      for (const id of ids.slice(ids.indexOf(row.$rewindTo))) messages.delete(id);
    }
    for (const one of [row, ...asRows(row.messages ?? asFields(row.$set).messages)])
      if (one.type === 'user' || one.type === 'gemini') hold(one.id, messageOf(one));
  }
  let req = 0;
  for (const [id, held] of messages) {
    const { entries, request } = unpack(held);
    messages.delete(id);
    yield* request ? entries.map((entry) => ({ ...entry, req })) : entries;
    if (request) facts.requests[req++] = request;
  }
}

export const transcripts: TranscriptReader = {
  client: 'gemini',
  recognises: (row) => row.type === 'gemini' || (row.sessionId !== undefined && row.projectHash !== undefined),
  read,
  // The name of a file has only the start of the id.
  readOpening: (_path, [first]) => ({ id: asText(first?.sessionId) }),
  find: (machine) => {
    const folder = join(geminiHome(machine), 'tmp');
    const files = findFiles(folder, 2, /\/chats\/session-[^/]*-(\w+)\.jsonl?$/);
    return files.map((file) => ({ ...file, cwd: projectOf(file.path) }));
  },
};
