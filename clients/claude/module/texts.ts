import { TEXT_KINDS } from '../marks.ts';
import type { On } from './api.ts';
import { ask } from './ask.ts';

/** Lets the program shorten what the client adds to a request by itself. */

const LABEL = /^UserPromptSubmit hook additional context: (?=tersel: .*$)/;

export function registerTexts(on: On): void {
  const own = { type: Object.keys(TEXT_KINDS), origin: { kind: 'engine' } };
  on('prompt.attachment', own, async ($, event, next) => {
    const { type, text, agentId } = event;
    const answer = await ask($, 'tersel.text', { type, text, agent_id: agentId });
    return next({ ...event, text: answer?.text ?? text });
  });

  // The reminder names its sender already. Where another hook has added a line, the label is that one's too, and stays.
  on('prompt.attachment', { type: 'hook_additional_context', text: LABEL }, async (_$, event, next) =>
    next({ ...event, text: event.text.replace(LABEL, '') }),
  );
}
