import { CARRY_LINE } from '../../../hooks/history/carry/opening.ts';
import { NOT_NOW, OWN_COMPACTIONS, UNDRAWN } from '../marks.ts';
import type { On } from './api.ts';

/** Keeps a carry's text, and the `/compact` that the module ran for it, off the person's screen. */

/** No hook can draw a command's echo, but one can draw a plain message. A stored row cannot be left empty. */
const HIDDEN = `[tersel: carry]${UNDRAWN}`;

let awaitsOutput = false;

function isNoise(text: string): boolean {
  if (text.startsWith('<command-name>')) {
    awaitsOutput = OWN_COMPACTIONS.some((args) => text.includes(`<command-args>${args}</command-args>`));
    return awaitsOutput;
  }
  if (!awaitsOutput || !text.startsWith('<local-command-stdout>')) return false;
  awaitsOutput = false;
  // Why a carry was not made is worth showing.
  return !text.includes('Not compacted');
}

export function registerScreen(on: On): void {
  on('session.append', { door: ['command', 'compaction'] }, async (_$, event, next) => {
    if (!isNoise(event.message.content[0]?.text ?? '')) return next(event);
    return next({ ...event, message: { ...event.message, content: [{ type: 'text', text: HIDDEN }] } });
  });

  on('ui.render', { component: 'UserMessage' }, async ($, event, next) => {
    const { text } = event.props;
    const isOwn =
      CARRY_LINE.test(text) || text.endsWith(UNDRAWN) || OWN_COMPACTIONS.some((args) => text === `/compact ${args}`);
    return isOwn ? $.ui.resolve(event).Box({}) : next(event);
  });

  on('ui.render', { component: 'CommandOutput', props: { args: OWN_COMPACTIONS } }, async ($, event, next) =>
    event.props.text.endsWith(NOT_NOW) ? $.ui.resolve(event).Box({}) : next(event),
  );
}
