import type { Entry } from '../../hooks/history/model.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { answered, attached } from '../shared/transcripts/messages.ts';

/** What the user gives beside a prompt, in either version. */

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
