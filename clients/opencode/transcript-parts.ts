import type { Entry } from '../../hooks/history/model.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { answered, attached } from '../shared/transcripts/messages.ts';
import type { Source } from '../shared/transcripts/reader.ts';

/** What the readers of both versions share. */

/** Each message, with the `revert` that names the first undone one. An undo leaves them in the store until the next prompt. */
export function* storedMessages({ facts, rows }: Source): Generator<{ message: Row; revert: Row }> {
  let revert: Row = {};
  for (const row of rows()) {
    const session = asFields(row.info);
    facts.id = asText(session.id) || facts.id;
    facts.cwd ??= asText(asFields(session.location).directory ?? session.directory) || undefined;
    if (session.revert) revert = asFields(session.revert);
    for (const message of asRows(row.messages)) yield { message, revert };
  }
}

/** The lines that were selected in the editor come as a notice of the client's. */
export function readSelection(text: string): Entry[] {
  return text.startsWith('<system-reminder>Note: The user selected ') ? attached('editor', text) : [];
}

/** The answers in the question dialog. A chosen option's description is part of the choice. */
export function readAnswers({ tool, input }: Entry, metadata: unknown): Entry[] {
  const { answers } = asFields(metadata);
  if (tool !== 'question' || !Array.isArray(answers)) return [];
  return asRows(asFields(input).questions).flatMap(({ question, options }, at) => {
    const labels = [answers[at]].flat().map(asText);
    const chosen = asRows(options).filter(({ label, description }) => description && labels.includes(asText(label)));
    const asked = [asText(question), ...chosen.map(({ label, description }) => `(${label}: ${description})`)];
    return answered(asked.join(' '), labels.join(', '));
  });
}
