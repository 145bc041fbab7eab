import { join } from 'node:path';
import type { Entry } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { homeFolder } from '../shared/install/artifacts.ts';
import { abandonCalls, finishCall, type Pending, startCall, takeCall } from '../shared/transcripts/calls.ts';
import { attached, carryLineIn, readCompaction, readPrompt, said } from '../shared/transcripts/messages.ts';
import { contentText, findFiles, type Source, type TranscriptReader } from '../shared/transcripts/reader.ts';
import { piHome } from './home.ts';
import { TOOLS } from './tools.ts';
import { readBilled, requestIn } from './usage.ts';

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

/** How the extension marks a carry: in a compaction's details, or as the type of a message. */
const CARRIED = 'tersel-carry';

/** The entries besides messages that the model is given. */
function readContext({ type, summary, details, customType, content }: Row): Entry[] {
  if (type === 'compaction') return readCompaction(asText(summary), details === CARRIED || undefined);
  if (type === 'branch_summary') return attached('agent', asText(summary));
  if (type !== 'custom_message') return [];
  return customType === CARRIED ? readCompaction(contentText(content), true) : carryLineIn(contentText(content));
}

function* read({ facts, rows }: Source): Generator<Entry> {
  const abandoned = abandonedIds(rows());
  const pending: Pending = new Map();
  let req = -1;
  for (const row of rows()) {
    if (row.type === 'session') {
      facts.id = asText(row.id) || facts.id;
      facts.cwd = asText(row.cwd) || undefined;
    }
    if (abandoned.has(row.id)) continue;
    yield* readContext(row);
    const message = asFields(row.message);
    const text = contentText(message.content);
    if (message.role === 'user') yield* [...abandonCalls(pending), ...readPrompt(text)];
    else if (message.role === 'assistant') {
      facts.requests[++req] = requestIn(message, row);
      yield* said('assistant', text, req);
      for (const { type, id, name, arguments: input } of asRows(message.content))
        if (type === 'toolCall') pending.set(id, startCall(TOOLS, { id, name, input, req }));
    } else if (message.role === 'toolResult') {
      const isError = message.isError === true;
      const exitCode = isError ? /exited with code (\d+)\s*$/.exec(text.slice(-60))?.[1] : 0;
      yield finishCall(takeCall(TOOLS, pending, message.toolCallId, message.toolName), {
        output: text,
        isError,
        exitCode,
      });
    } else if (message.role === 'bashExecution' && !message.excludeFromContext) {
      const call = startCall(TOOLS, { name: 'bash', input: { command: message.command } });
      yield finishCall(call, { output: asText(message.output), exitCode: message.exitCode });
    }
  }
  yield* abandonCalls(pending);
}

export const transcripts: TranscriptReader = {
  client: 'pi',
  recognises: ({ type, cwd, message }) =>
    (type === 'session' && cwd !== undefined) || (type === 'message' && !!message),
  read,
  readBilled,
  readOpening: (_path, [first]) => ({ id: first?.type === 'session' ? asText(first.id) : undefined }),
  find: (machine) => {
    const folder = machine.env.PI_CODING_AGENT_SESSION_DIR
      ? homeFolder('PI_CODING_AGENT_SESSION_DIR')(machine)
      : join(piHome(machine), 'sessions');
    return findFiles(folder, 1, /_([^/_]+)\.jsonl$/);
  },
};
