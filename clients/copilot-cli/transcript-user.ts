import type { Entry } from '../../hooks/history/model.ts';
import { noteOf } from '../../hooks/history/user-text.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { answered, attached, pasted, readPrompt, readTypedPrompt, typed } from '../shared/transcripts/messages.ts';

/** Reads what the user typed, chose, approved or pasted. */

/** The bytes of a picture are logged once, in an event of their own. `assets` holds those events by id. */
function readAttachment(attachment: Row, assets: ReadonlyMap<unknown, Row>): Entry[] {
  const { mimeType, data } = assets.get(attachment.assetId) ?? attachment;
  const { type, text, url, path } = attachment;
  return data ? pasted(mimeType, data) : attached(asText(type), asText(text ?? url ?? path));
}

export function readUser(message: Row, assets: ReadonlyMap<unknown, Row>): Entry[] {
  const content = asText(message.content);
  const source = asText(message.source);
  // A skill's body is logged by `skill.invoked` as well.
  if (message.isAutopilotContinuation || source.startsWith('skill-')) return [];
  if (source.startsWith('agent-')) return attached('agent', content);
  // The versions that log how a message was delivered have another event for their notices.
  const words = message.delivery && !source ? readTypedPrompt(content) : readPrompt(content);
  const midTurn = message.delivery === 'steering';
  return [
    ...words.map((entry) => (midTurn ? { ...entry, midTurn } : entry)),
    ...asRows(message.attachments).flatMap((attachment) => readAttachment(attachment, assets)),
  ];
}

function readForm({ message, content, requestedSchema }: Row): Entry[] {
  return Object.entries(asFields(content)).flatMap(([name, value]) => {
    const { title, description } = asFields(asFields(asFields(requestedSchema).properties)[name]);
    const question = [message, title ?? name, description].map(asText).filter(Boolean).join(' ');
    return answered(question, [value].flat().join(', '));
  });
}

/** The client records who answered a dialog, since a program that drives it can do so too. */
export function readResponse({ actor, response }: Row): Entry[] {
  const given = asFields(response);
  if (actor !== 'human_response') return [];
  if (given.responseKind === 'ask_user') return readForm(given);
  if (given.responseKind !== 'exit_plan_mode') return answered(asText(given.question), asText(given.answer));
  const plan = noteOf('plan', asText(given.planContent) || asText(given.summary));
  return [given.approved ? { ...plan, approved: true } : plan, ...typed(asText(given.feedback), { midTurn: true })];
}

/** What the user said to do instead of a call. */
export function readRefusal({ result }: Row): Entry[] {
  const { kind, feedback } = asFields(result);
  return kind === 'denied-interactively-by-user' ? typed(asText(feedback), { midTurn: true }) : [];
}
