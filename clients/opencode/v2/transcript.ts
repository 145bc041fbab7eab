import { CARRY_OPENING } from '../../../hooks/history/carry/opening.ts';
import type { Entry, Task } from '../../../hooks/history/model.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { finishCall, startCall } from '../../shared/transcripts/calls.ts';
import {
  attached,
  pasted,
  readAddedContext,
  readCompaction,
  readSummary,
  said,
  typed,
  UNDONE_CARRY,
  withSkillNote,
} from '../../shared/transcripts/messages.ts';
import { contentText, logThinking, type Source } from '../../shared/transcripts/reader.ts';
import { requestIn } from '../database.ts';
import { TOOLS } from '../tools.ts';
import { readAnswers, readSelection, storedMessages } from '../transcript-parts.ts';

function readFile({ mime, name, data }: Row): Entry[] {
  const isText = mime === 'text/plain' || mime === 'application/x-directory';
  return isText ? attached(asText(name) || 'file', Buffer.from(asText(data), 'base64').toString()) : pasted(mime, data);
}

function readUser({ text, files, skills, metadata }: Row, midTurn: boolean): Entry[] {
  return [
    ...asRows(skills).flatMap((skill) => attached('skill', asText(skill.text))),
    ...typed(asText(text), midTurn ? { midTurn } : {}),
    ...asRows(files).flatMap(readFile),
    ...readAddedContext(asText(asFields(metadata).terselContext)),
  ];
}

/** The command or the subagent that a call left running in the background. */
function taskOf({ kind, output = '' }: Entry, { status, shellID, sessionID }: Row): Task | undefined {
  const id = asText(shellID ?? sessionID);
  const outputFile = /^Output is streaming to: (.+)/m.exec(output)?.[1];
  return (kind === 'shell' || kind === 'agent') && status === 'running' && id ? { id, status, outputFile } : undefined;
}

function readPart({ type, text, id, name, state }: Row, req: number): Entry[] {
  if (type === 'text') return said('assistant', asText(text), req);
  if (type !== 'tool') return [];
  const { input, content, error, status, metadata } = asFields(state);
  const call = finishCall(startCall(TOOLS, { id, name, input, req }), {
    output: [asText(asFields(error).message), contentText(content)].filter(Boolean).join('\n'),
    isError: status === 'error' || asFields(metadata).error === true,
    exitCode: asFields(metadata).exit,
    // Its message is the user's reason or a rule's. Nothing tells which, so it never counts as the user's word.
    declined: asFields(error).type === 'permission.rejected',
  });
  const task = taskOf(call, asFields(metadata));
  return [...withSkillNote(task ? { ...call, task } : call), ...readAnswers(call, metadata)];
}

/** The result of a command or a subagent that ran in the background comes later, as a message of its own. */
function readSynthetic({ text, metadata }: Row): Entry[] {
  const { source, shellID, childID, state, exit } = asFields(metadata);
  if (source !== 'subagent' && source !== 'shell') return readSelection(asText(text));
  const exitCode = typeof exit === 'number' ? exit : undefined;
  const task = { id: asText(shellID ?? childID), status: asText(state), exitCode };
  return attached(source === 'shell' ? source : 'agent', asText(text)).map((note) => ({ ...note, task }));
}

/** `kept` is the number of records from `keepID` on. Without that, any turns that were kept are in `recent`. */
function readReplacement({ summary, metadata }: Row, kept: number): Entry[] {
  const { terselCarry, terselUndo, recent } = asFields(metadata);
  if (terselUndo) return [UNDONE_CARRY];
  if (terselCarry) return readCompaction(asText(recent), true);
  if (asText(summary).startsWith(CARRY_OPENING)) return readCompaction(asText(summary), true);
  return readSummary([summary, kept === 0 && recent].map(asText).filter(Boolean).join('\n\n'), kept);
}

/** Reads a conversation of OpenCode 2, in which each message is one flat object. */
export function* readMessages(source: Source): Generator<Entry> {
  /** For each message, the number of records before it. */
  const places = new Map<unknown, number>();
  let count = 0;
  let requests = 0;
  let isMidTurn = false;

  function readMessage(message: Row): Entry[] {
    const { type } = message;
    if (type === 'user') return readUser(message, isMidTurn);
    if (type === 'shell') return typed(`!${asText(message.command)}`, { midTurn: true });
    if (type === 'skill') return attached('skill', asText(message.text));
    if (type === 'synthetic') return readSynthetic(message);
    if (type === 'compaction' && message.status === 'completed')
      return readReplacement(message, count - (places.get(asFields(message.metadata).keepID) ?? count));
    if (type === 'idle') isMidTurn = false;
    if (type !== 'assistant') return [];
    const req = requests++;
    isMidTurn = message.finish === 'tool-calls';
    source.facts.requests[req] = requestIn(message);
    const parts = asRows(message.content);
    logThinking(source.facts, req, ...parts.map((part) => part.type === 'reasoning' && part.text));
    return parts.flatMap((part) => readPart(part, req));
  }

  for (const { message, revert } of storedMessages(source)) {
    if (revert.messageID && message.id === revert.messageID) return;
    if (message.id) places.set(message.id, count);
    const entries = readMessage(message);
    count += entries.length;
    yield* entries;
  }
}
