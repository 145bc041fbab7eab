import type { Digest, Note } from './digest.ts';
import { asText, type Entry } from './model.ts';
import { ownWords } from './text.ts';

/** The map shows about this much of either side already. */
const SHOWN_CHARS = 300;
/** With the map, this stays under the 10,000 characters at which clients cut a hook's text. */
const MAX_CHARS = 1400;

/** The end of a message is where the question or the plan is, and the map has its start. */
function ending(text: string): string {
  return text.length > MAX_CHARS ? `…${text.slice(-MAX_CHARS).replace(/^[\udc00-\udfff]/, '')}` : text;
}

/** The last request and reply as they were written, where the map has only their start. */
export function renderLastExchange({ asked, reply }: Digest, entryAt: (index: number) => Entry | undefined): string {
  const sides: [string, Note | undefined, (text: string) => string][] = [
    ['request', asked.at(-1), ownWords],
    ['reply', reply, (text) => text.trim()],
  ];
  return sides
    .flatMap(([name, note, clean]) => {
      const text = note ? clean(asText(entryAt(note.index)?.text)) : '';
      return text.length > SHOWN_CHARS ? `The last ${name} as written (#${note?.index}):\n${ending(text)}` : [];
    })
    .join('\n\n');
}
