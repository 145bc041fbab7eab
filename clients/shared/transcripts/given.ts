import type { Entry, Task } from '../../../hooks/history/model.ts';
import { noteOf } from '../../../hooks/history/user-text.ts';
import type { Row } from '../../../hooks/platform/json-lines.ts';
import { asRows, asText } from '../../../hooks/values.ts';
import { answered, attached, pasted } from './messages.ts';

/** Records for what several clients log in the same form: a choice, a picture in a URL, a task's state. */

/** The description of a chosen option is part of what the user chose. */
export function readChoice({ question, options }: Row, answer: string): Entry[] {
  // Several choices are joined by a line break or a comma, which a label may hold too.
  const listed = `, ${answer.replaceAll('\n', ', ')}, `;
  const isChosen = (label: unknown): boolean => listed.includes(`, ${asText(label)}, `);
  const chosen = asRows(options).filter(({ label, description }) => description && isChosen(label));
  const described = chosen.map(({ label, description }) => `(${asText(label)}: ${asText(description)})`);
  return answered([asText(question), ...described].join(' '), answer);
}

export function readPictureUrl(url: string): Entry[] {
  const [start = '', type] = /^data:([^;,]{0,100});base64,/.exec(url) ?? [];
  if (start) return pasted(type, url.slice(start.length));
  return url.startsWith('data:') ? [] : attached('picture', url);
}

/** For news of a task that no other record can hold. It has no text, since the model was sent none. */
export function taskRecord(task: Task, command?: string): Entry {
  return { ...noteOf('task', ''), task, ...(command && { command }) };
}
