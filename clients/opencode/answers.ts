import { asFields, asRows, asText, type Entry } from '../../hooks/history/model.ts';
import { answered } from '../shared/transcripts/messages.ts';

/** What the user gave in the question dialog of either version. A chosen option's description is part of the choice. */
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
