import { basename, dirname, join } from 'node:path';
import type { ModelRequest } from '../../hooks/billing/request.ts';
import type { Entry } from '../../hooks/history/model.ts';
import { noteOf, wordsOf } from '../../hooks/history/user-text.ts';
import { readText } from '../../hooks/platform/encoding.ts';
import { parseRecord, readStart } from '../../hooks/platform/files.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { finishCall, startCall } from '../shared/transcripts/calls.ts';
import { readChoice } from '../shared/transcripts/given.ts';
import {
  answered,
  attached,
  pasted,
  readAddedContext,
  readCompaction,
  readPrompt,
  readTypedPrompt,
  said,
  typed,
  withSkillNote,
} from '../shared/transcripts/messages.ts';
import {
  contentText,
  findFiles,
  lastRowOf,
  parsedIfJson,
  type Source,
  type TranscriptReader,
} from '../shared/transcripts/reader.ts';
import { geminiHome } from './home.ts';
import { TOOLS } from './tools.ts';
import { readBilled, readOpening, requestIn, subagents } from './usage.ts';

/** The client escapes angle brackets inside it. */
const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>/g;
const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!';
const IN_BACKGROUND = /^Command (?:moved to background \(|is running in background\. )PID: (\d+)/m;
const APPROVED_PLAN = /^The approved implementation plan is stored at: (.+)$/m;
const PLAN_FEEDBACK = /^Plan rejected\. User feedback: ([\s\S]+)\n\nThe plan is stored at: /;

interface Message {
  entries: Entry[];
  /** It is held as text, since JSON would drop the whole carry from its record. */
  carry?: string;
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

/** What the user gave in a call's dialog. A plan's text is in the file that its record names. */
function readDialog({ tool, input, output = '' }: Entry): Entry[] {
  if (tool === 'ask_user') {
    const answers = asFields(asFields(parsedIfJson(output)).answers);
    return asRows(asFields(input).questions).flatMap((question, at) => readChoice(question, asText(answers[at])));
  }
  if (tool !== 'exit_plan_mode') return [];
  const [line, path] = APPROVED_PLAN.exec(output) ?? [];
  if (line && !output.startsWith('Plan rejected')) return [{ ...noteOf('plan', line), path, approved: true }];
  return answered('Is the plan ready to be carried out?', PLAN_FEEDBACK.exec(output)?.[1] ?? '');
}

function callOf({ id, name, args, status, result }: Row): Entry[] {
  const responses = asRows(result).map((part) => asFields(asFields(part.functionResponse).response));
  const output = responses.map((response) => asText(response.output ?? response.error)).join('\n');
  // The status is "success" even after a failing command, and the line with the code is absent for 0.
  const stated = [...output.slice(-300).matchAll(/^Exit Code: (\d+)/gm)].at(-1)?.[1];
  const exitCode = stated ?? (status === 'success' ? 0 : undefined);
  const outcome = { output, isError: status === 'error', exitCode, declined: status === 'cancelled' };
  const call = startCall(TOOLS, { id, name, input: args });
  const pid = call.command && IN_BACKGROUND.exec(output.slice(0, 200))?.[1];
  if (pid) return [finishCall({ ...call, task: { id: pid, status: 'running' } }, { output })];
  const finished = finishCall(call, outcome);
  return [...withSkillNote(finished), ...readDialog(finished)];
}

/** `displayContent` is what the user typed, where the client sent more than that. */
function readUser({ content, displayContent }: Row, sent: string): Entry[] {
  const shown = contentText(displayContent).replace(HOOK_CONTEXT, '').trim();
  const parts = asRows(content).some((part) => part.functionResponse) ? [] : asRows(content);
  const media = parts.flatMap(({ inlineData }) => pasted(asFields(inlineData).mimeType, asFields(inlineData).data));
  if (!shown) {
    const own = readPrompt(sent).flatMap((entry) => (entry.role === 'user' ? said('user', wordsOf(entry)) : entry));
    return [...own, ...media];
  }
  const expanded = readTypedPrompt(sent).flatMap((entry) => {
    if (entry.role !== 'user') return entry;
    return entry.text === shown ? [] : attached('expanded prompt', asText(entry.text));
  });
  return [...typed(shown), ...expanded, ...media];
}

/** The context that hooks added, if a carry is in it. */
function carryIn(text: string): string | undefined {
  const blocks = (text.match(HOOK_CONTEXT) ?? []).map((block) => block.replace(/<\/?hook_context>/g, ''));
  return blocks
    .find((block) => readAddedContext(block).length > 0)
    ?.replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
}

function messageOf(row: Row): Message {
  const text = contentText(
    Array.isArray(row.content) ? asRows(row.content).filter((part) => !part.thought) : row.content,
  );
  if (row.type === 'user') return { entries: readUser(row, text.replace(HOOK_CONTEXT, '')), carry: carryIn(text) };
  return { entries: [...said('assistant', text), ...asRows(row.toolCalls).flatMap(callOf)], request: requestIn(row) };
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
    const { entries, carry = '', request } = unpack(held);
    messages.delete(id);
    yield* readAddedContext(carry);
    yield* request ? entries.map((entry) => ({ ...entry, req })) : entries;
    if (request) facts.requests[req++] = request;
  }
}

function idOf(path: string): string | undefined {
  return /"sessionId": ?"([\w-]+)"/.exec(String(readStart(path, 256)))?.[1];
}

export const transcripts: TranscriptReader = {
  client: 'gemini',
  recognises: (row) => row.type === 'gemini' || (row.sessionId !== undefined && row.projectHash !== undefined),
  read,
  readBilled,
  readOpening,
  readTitle: (_machine, { path }) => {
    const summaryIn = (row?: Row): unknown => asFields(row?.$set ?? row).summary;
    return summaryIn(lastRowOf(path, '"summary"', summaryIn));
  },
  subagents,
  find: (machine) => {
    const folder = join(geminiHome(machine), 'tmp');
    const files = findFiles(folder, 2, /\/chats\/session-[^/]*-(\w+)\.jsonl?$/);
    // The name of a file has only the start of its id.
    return files.map((file) => ({ ...file, id: idOf(file.path) || file.id, cwd: projectOf(file.path) }));
  },
};
