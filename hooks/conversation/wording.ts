import { hashText } from '../compress/hash.ts';
import type { ShortText } from './capabilities.ts';

/** What follows the description in an entry of a listing. Anything else means that the entry says more than is known. */
const ENTRY_END = /^(?:$|\n- |\n\n| \(Tools: )/;

export function replaceWording(text: string, { kind, opening, length, hash, short }: ShortText): string {
  const at = text.indexOf(opening);
  if (at < 0 || hashText(text.slice(at, at + length)) !== hash) return text;
  const before = text.slice(0, at);
  const after = text.slice(at + length);
  // Below its first line a notice quotes the user's files and tasks.
  const isWhole = kind === 'notice' ? !before.includes('\n') : ENTRY_END.test(after);
  return isWhole ? before + short + after : text;
}
