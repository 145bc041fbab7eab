import { replaceWording } from '../../conversation/wording.ts';
import type { ClientText } from '../../history/model.ts';
import { changeOf, type Decision, type Setup } from '../lever.ts';

/** Replaces wordings of the client's own with shorter ones, before they are first cached. */

/** The state is the first lines of the listings that have been taken from the prefix, since a compaction repeats them. */
export function shorten({ kind, text }: ClientText, setup: Setup, counted: string[] = []): Decision<string[]> {
  const { capabilities, recentlyUsed = [] } = setup;
  const wordings = capabilities.shortTexts.filter((one) => one.kind === kind && !recentlyUsed.includes(one.use ?? ''));
  const short = wordings.reduce(replaceWording, text);
  if (short === text) return {};
  const record = changeOf(kind, text, short);
  const growth = record.tokensAfter - record.tokensBefore;
  const decision: Decision<string[]> = { effects: [{ type: 'replace-text', text: short }], records: [record] };
  if (kind === 'notice') return { ...decision, change: { historyTokens: growth } };
  const [title = ''] = text.split('\n', 1);
  if (counted.includes(title)) return decision;
  return { ...decision, state: [...counted, title], change: { prefixTokens: growth } };
}
