/**
 * The frame around another conversation that the user has brought into this one. What is inside stays an attachment:
 * its records never become this conversation's own, so a later carry cannot show what was masked.
 */

const INTRODUCTION = 'the user has brought in another conversation';
const END = '[tersel: end of the other conversation]';

/** Its groups are the introduction and the text, whose end a client may have cut off. */
export const OTHER_CONVERSATION =
  /^\[tersel: (the user has brought in another conversation.*)\]\n([\s\S]*?)(?:\n\[tersel: end of the other conversation\]$|(?![\s\S]))/gm;

export function frameOther(text: string, client: string, day: string): string {
  const about = `${INTRODUCTION}, held in ${client} on ${day}. Its tools may differ from yours, and its files may have changed since.`;
  return [`[tersel: ${about}]`, text.replaceAll(`\n${END}`, `\n ${END}`), END].join('\n');
}
