import { TEXT_KINDS } from '../marks.ts';
import type { ClassicAnswer, Engine, On } from './api.ts';
import { ask } from './ask.ts';

/** Lets the program shorten what the client adds to a request by itself, and keeps it from cutting what tersel adds. */

const LABEL = /^UserPromptSubmit hook additional context: (?=tersel: .*$)/;

/** The client moves a script's text of over 10,000 characters to a file. What a module adds has no such limit. */
const MOVED = /^<persisted-output>\n.* saved to: (.+)\n\nPreview .*\n\[tersel: /;

async function withWholeTexts($: Engine, answer: ClassicAnswer): Promise<ClassicAnswer> {
  if (!answer.additionalContext) return answer;
  const texts = answer.additionalContext.map((text) => {
    const path = MOVED.exec(text)?.[1];
    return path ? $.fs.read(path).catch(() => text) : text;
  });
  return { ...answer, additionalContext: await Promise.all(texts) };
}

export function registerTexts(on: On): void {
  on('classic.UserPromptSubmit', {}, async ($, event, next) => withWholeTexts($, (await next(event)) as ClassicAnswer));
  on('classic.SessionStart', { source: 'compact' }, async ($, event, next) =>
    withWholeTexts($, (await next(event)) as ClassicAnswer),
  );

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
