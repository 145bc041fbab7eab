import { hashText } from '../../compress/hash.ts';
import { estimateTokens } from '../../compress/tokens.ts';
import type { ShortText } from '../../conversation/capabilities.ts';
import type { ClientText } from '../../history/model.ts';
import type { Decision, Setup } from '../lever.ts';

/** Replaces wordings of the client's own with shorter ones, before they are first cached. */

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

/** The state is the first lines of the listings that have been taken from the prefix, since a compaction repeats them. */
export function shorten({ kind, text }: ClientText, setup: Setup, counted: string[] = []): Decision<string[]> {
  const { capabilities, recentlyUsed = [] } = setup;
  const wordings = capabilities.shortTexts.filter((one) => one.kind === kind && !recentlyUsed.includes(one.use ?? ''));
  const short = wordings.reduce(replaceWording, text);
  if (short === text) return {};
  const tokensBefore = estimateTokens(text);
  const tokensAfter = estimateTokens(short);
  const decision: Decision<string[]> = {
    effects: [{ type: 'replace-text', text: short }],
    records: [{ event: kind, charsBefore: text.length, charsAfter: short.length, tokensBefore, tokensAfter }],
  };
  if (kind === 'notice') return { ...decision, change: { historyTokens: tokensAfter - tokensBefore } };
  const [title = ''] = text.split('\n', 1);
  if (counted.includes(title)) return decision;
  return { ...decision, state: [...counted, title], change: { prefixTokens: tokensAfter - tokensBefore } };
}
