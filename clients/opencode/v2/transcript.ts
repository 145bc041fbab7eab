import type { Entry } from '../../../hooks/history/model.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { finishCall, startCall } from '../../shared/transcripts/calls.ts';
import {
  attached,
  carryLineIn,
  readCompaction,
  readPrompt,
  said,
  withSkillNote,
} from '../../shared/transcripts/messages.ts';
import { contentText, type Source } from '../../shared/transcripts/reader.ts';
import { requestIn } from '../database.ts';
import { TOOLS } from '../tools.ts';

/** An undo leaves its messages in the store until the next prompt. `revert` names the first of them. */
function* messagesOf({ facts, rows }: Source): Generator<Row> {
  let undone: unknown;
  for (const row of rows()) {
    const session = asFields(row.info);
    facts.id = asText(session.id) || facts.id;
    facts.cwd ??= asText(asFields(session.location).directory) || undefined;
    undone ??= asFields(session.revert).messageID;
    for (const message of asRows(row.messages)) {
      if (undone && message.id === undone) return;
      yield message;
    }
  }
}

function readFile({ mime, name, data }: Row): Entry[] {
  return mime === 'text/plain' ? attached(asText(name) || 'file', Buffer.from(asText(data), 'base64').toString()) : [];
}

function readUser({ text, files, skills, metadata }: Row): Entry[] {
  return [
    ...asRows(skills).flatMap((skill) => attached('skill', asText(skill.text))),
    ...readPrompt(asText(text)),
    ...asRows(files).flatMap(readFile),
    ...carryLineIn(asText(asFields(metadata).terselContext)),
  ];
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
  return withSkillNote(call);
}

/** The result of a command or a subagent that ran in the background comes later, as a message of its own. */
function readSynthetic({ text, metadata }: Row): Entry[] {
  const { source } = asFields(metadata);
  if (source === 'subagent') return attached('agent', asText(text));
  return source === 'shell' ? attached('shell', asText(text)) : [];
}

function readSummary({ status, summary, metadata }: Row): Entry[] {
  const { terselCarry, recent } = asFields(metadata);
  return status === 'completed' ? readCompaction(asText(terselCarry ? recent : summary)) : [];
}

/** Reads a conversation of OpenCode 2, in which each message is one flat object. */
export function* readMessages(source: Source): Generator<Entry> {
  let req = 0;
  for (const message of messagesOf(source)) {
    const { type } = message;
    if (type === 'user') yield* readUser(message);
    if (type === 'skill') yield* attached('skill', asText(message.text));
    if (type === 'synthetic') yield* readSynthetic(message);
    if (type === 'compaction') yield* readSummary(message);
    if (type !== 'assistant') continue;
    source.facts.requests[req] = requestIn(message);
    for (const part of asRows(message.content)) yield* readPart(part, req);
    req++;
  }
}
