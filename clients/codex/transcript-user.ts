import type { Entry } from '../../hooks/history/model.ts';
import { noteOf, splitUserText } from '../../hooks/history/user-text.ts';
import type { Row } from '../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../hooks/values.ts';
import { readChoice, readPictureUrl } from '../shared/transcripts/given.ts';
import { attached, readAddedContext, readPrompt, readTypedPrompt, typed } from '../shared/transcripts/messages.ts';
import { contentText, parsedIfJson } from '../shared/transcripts/reader.ts';

/** Reads what the user typed, chose, approved or pasted. */

/** The client adds context as parts of the user's message, each wrapped whole in a tag of its own. */
const WRAPPED = /^\s*<([a-z]+(?:_[a-z]+)+)[ >][\s\S]*<\/\1>\s*$/;
const EDITOR_CONTEXT = /^\s*(# (?:Context from my IDE|Files mentioned)[\s\S]*?)## My request(?: for Codex)?:\s*/;
/** The client puts a picture between two parts that hold only these tags. */
const PICTURE_FRAME = /^<\/?image(?: [^\n]*)?>$/;
const GOAL = /^User set the goal: (".*")$/m;
/** The message that the client sends for the user who approves a plan. */
export const APPROVAL = 'Implement the plan.';

export const looksTyped = (text: string): boolean => !WRAPPED.test(text) && splitUserText(text).words !== '';

const isPicture = (part: Row | undefined): boolean => part?.type === 'input_image';

/** The client words a message of this kind itself, and quotes the goal in it unless only the status changed. */
function readGoal(text: string): Entry[] {
  const quoted = GOAL.exec(text)?.[1];
  const { goal } = asFields(quoted && parsedIfJson(`{"goal":${quoted}}`));
  return goal ? typed(`/goal ${asText(goal)}`) : attached('goal', text);
}

/** `known` holds the messages that are known to be the user's, although they look like the client's. */
export function readUser(message: Row, known: ReadonlySet<string>): Entry[] {
  const kinds = asFields(message.internal_chat_message_metadata_passthrough).content_item_kinds;
  const parts = asRows(message.content);
  const words: string[] = [];
  const others: Entry[] = [];
  for (const [at, part] of parts.entries()) {
    const text = contentText([part]);
    const kind = Array.isArray(kinds) ? asText(kinds[at]) : '';
    if (PICTURE_FRAME.test(text) && (isPicture(parts[at - 1]) || isPicture(parts[at + 1]))) continue;
    if (isPicture(part) && part.image_url) others.push(...readPictureUrl(asText(part.image_url)));
    else if (kind === 'user.goal') others.push(...readGoal(text));
    else if (/^(?:unknown|$)/.test(kind) ? known.has(text) || looksTyped(text) : kind.startsWith('user.'))
      words.push(text);
    else if (text.startsWith('[tersel: ') || kind.startsWith('hooks.')) others.push(...readAddedContext(text));
    else others.push(...readPrompt(text).filter(({ role, source }) => role === 'note' && source !== 'message'));
  }
  const prompt = words.join('\n');
  const [context = '', editor = ''] = EDITOR_CONTEXT.exec(prompt) ?? [];
  return [...readTypedPrompt(prompt.slice(context.length)), ...attached('editor', editor), ...others];
}

/**
 * The user gives `/review` a target, or instructions of their own. The prompt that the client then logs goes to the
 * reviewer alone, and for a target the client writes it.
 */
export function readReview({ target, user_facing_hint: hint }: Row): Entry[] {
  return typed(`/review ${asText(asFields(target).instructions ?? hint)}`.trim());
}

export function readAnswers({ tool, input, output }: Entry): Entry[] {
  if (tool !== 'request_user_input') return [];
  const answers = asFields(asFields(parsedIfJson(output)).answers);
  return asRows(asFields(input).questions).flatMap((question) => {
    const given = [asFields(answers[asText(question.id)]).answers].flat();
    return readChoice(question, given.map((one) => asText(one).replace(/^user_note: /, '')).join('\n'));
  });
}

export function readPlan({ text }: Row, approved: boolean): Entry {
  return { ...noteOf('plan', asText(text)), ...(approved && { approved }) };
}
